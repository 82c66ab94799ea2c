/* Looks over a model file's text for what one JSON parser would take and another refuse. It follows
 * only strings and brackets, and leaves the grammar to the parser. */
#include "store/scan.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "store/nodes.h"

/* Parsers recurse once a level. A model needs four, and the rest is for other programs' fields. */
enum { DEEPEST = 200 };

bool gk_is_utf8(const char *bytes, size_t length) {
  static const uint32_t least[] = {1, 0x80, 0x800, 0x10000};
  for (size_t i = 0; i < length;) {
    uint32_t code = (unsigned char)bytes[i++];
    if ((code >= 0x80 && code < 0xC0) || code >= 0xF8) return false;
    const size_t more = (size_t)(code >= 0xC0) + (size_t)(code >= 0xE0) + (size_t)(code >= 0xF0);
    if (more > 0) code &= 0x3FU >> more;
    for (size_t j = 0; j < more; j++, i++) {
      if (i == length || ((unsigned char)bytes[i] & 0xC0U) != 0x80U) return false;
      code = code << 6U | ((unsigned char)bytes[i] & 0x3FU);
    }
    if (code < least[more] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) return false;
  }
  return true;
}

typedef struct {
  const char *text; /* with its quotes */
  size_t length;
} key;

typedef struct {
  gk_source file;
  key last;  /* the latest string */
  key *keys; /* of the objects that are open */
  size_t count, depth, line;
  size_t first_key[DEEPEST];
} scanner;

static int by_text(const void *first, const void *second) {
  const key *a = first, *b = second;
  if (a->length != b->length) return a->length < b->length ? -1 : 1;
  return memcmp(a->text, b->text, a->length);
}

static gmmkl_status close_level(scanner *s) {
  const size_t first = s->first_key[--s->depth];
  qsort(s->keys + first, s->count - first, sizeof(key), by_text);
  for (const key *at = s->keys + first + 1; at < s->keys + s->count; at++)
    if (by_text(at - 1, at) == 0)
      return gk_fail_source(&s->file, "it holds the key %.*s twice in one object", (int)at->length,
                            at->text);
  s->count = first;
  return GMMKL_OK;
}

/* Takes a character that stands outside the strings. */
static gmmkl_status step(scanner *s, char c) {
  if (c == '\n') s->line++;
  if (strchr(" \t\r\n", c)) return GMMKL_OK;
  if (s->depth == 0 && c != '{')
    return gk_fail_source(&s->file, "it is not a gmmkl model file, which holds one JSON object");
  if (c == '{' || c == '[') {
    if (s->depth == DEEPEST)
      return gk_fail_source(&s->file, "it is nested far more deeply than a model file");
    s->first_key[s->depth++] = s->count;
  } else if (c == '}' || c == ']') {
    return close_level(s);
  } else if (c == ':' && s->last.text) {
    s->keys[s->count++] = s->last;
    s->last.text = NULL;
  } else if (!strchr("\",0123456789+-.eE"
                     "truefalsenull",
                     c)) {
    return gk_fail_source(&s->file,
                          "line %zu is not JSON, which has no comments, NaN or "
                          "Infinity, and puts text in straight double quotes",
                          s->line);
  }
  return GMMKL_OK;
}

static gmmkl_status scan(scanner *s, const char *text, size_t length) {
  bool blank = true;
  for (size_t i = 0; i < length; i++) {
    GK_TRY(step(s, text[i]));
    GK_TRY(gk_poll(s->file.ctx, 20));
    blank = blank && s->depth == 0;
    if (text[i] != '"') continue;
    const size_t from = i++;
    while (i < length && text[i] != '"') i += text[i] == '\\' ? 2 : 1;
    s->last = (key){text + from, i + 1 - from};
  }
  if (blank) return gk_fail_source(&s->file, "it is empty");
  return s->depth > 0 ? gk_fail_source(&s->file, "it is cut short") : GMMKL_OK;
}

gmmkl_status gmmkl_check_file_text(gmmkl_context *ctx, const char *path, const char *bytes,
                                   size_t length, size_t *start) {
  gk_begin(ctx);
  scanner s = {.file = {ctx, path, true}, .line = 1};
  if (length > GMMKL_MAX_FILE_BYTES)
    return gk_fail(ctx, GMMKL_TOO_LARGE, "%s is too long for a model file; the limit is %d bytes",
                   gk_quote(path).text, GMMKL_MAX_FILE_BYTES);
  if (!gk_is_utf8(bytes, length)) return gk_fail_source(&s.file, "it is not JSON in UTF-8");
  *start = length >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0; /* a byte order mark */
  size_t colons = 0;
  for (size_t i = 0; i < length; i++) colons += bytes[i] == ':';
  const gk_mark mark = gk_mark_now(ctx);
  s.keys = GK_NEW(ctx, key, colons + 1);
  GK_TRY(ctx->status);
  GK_TRY(scan(&s, length ? bytes + *start : "", length - *start));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

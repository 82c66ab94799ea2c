/* A table's column of text: categories, or numbers that a reader left as text. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "bridge/bridge.h"

static const char *const BLANKS = " \t\r\n";

static const char *trimmed(gmmkl_context *ctx, const char *text) {
  text += strspn(text, BLANKS);
  size_t length = strlen(text);
  while (length > 0 && strchr(BLANKS, text[length - 1])) length--;
  if (text[length] == '\0') return text;
  char *copy = GK_NEW(ctx, char, length + 1);
  if (copy) (void)snprintf(copy, length + 1, "%s", text);
  return copy ? copy : "";
}

static int by_text(const void *a, const void *b) {
  const char *const *first = *(const char *const *const *)a, *const *second =
                                                                 *(const char *const *const *)b;
  const int order = strcmp(*first, *second);
  return order ? order : (first > second) - (first < second);
}

/* Each row's entry of `values`, which has one for each level. */
static const double *look_up(gmmkl_context *ctx, const gmmkl_categories *text, size_t rows,
                             const double *values) {
  double *cells = GK_NEW(ctx, double, rows);
  for (size_t i = 0; cells && i < rows; i++) {
    const double code = text->codes[i];
    cells[i] = code >= 1 && code <= (double)text->count ? values[(size_t)code - 1] : NAN;
  }
  return cells;
}

/* Joins levels that differ only by the blanks around them, and makes empty ones missing. A factor
 * keeps its order, and other text is sorted. */
static gmmkl_status tidy_levels(gmmkl_context *ctx, bool factor, size_t rows,
                                gmmkl_categories *text) {
  const size_t count = text->count;
  const char **words = GK_NEW(ctx, const char *, count), **kept = GK_NEW(ctx, const char *, count);
  const char ***sorted = GK_NEW(ctx, const char **, count);
  size_t *first_alike = GK_NEW(ctx, size_t, count), distinct = 0;
  double *codes = GK_NEW(ctx, double, count);
  GK_TRY(ctx->status);
  for (size_t l = 0; l < count; l++) {
    words[l] = trimmed(ctx, text->levels[l]);
    sorted[l] = words + l;
  }
  qsort((void *)sorted, count, sizeof *sorted, by_text);
  for (size_t at = 0, first = 0; at < count; at++) {
    if (strcmp(*sorted[at], *sorted[first]) != 0) first = at;
    first_alike[sorted[at] - words] = (size_t)(sorted[first] - words);
  }
  for (size_t at = 0; at < count; at++) {
    const size_t l = factor ? at : (size_t)(sorted[at] - words);
    if (*words[l] && first_alike[l] == l) kept[distinct++] = words[l];
    codes[l] = !*words[l] ? NAN : first_alike[l] == l ? (double)distinct : codes[first_alike[l]];
  }
  *text = (gmmkl_categories){distinct, kept, look_up(ctx, text, rows, codes)};
  return text->codes ? GMMKL_OK : GMMKL_NO_MEMORY;
}

typedef enum { WORD, NUMBER, NUMBER_WITH_COMMA } cell_kind;

static cell_kind parse(const char *word, double *number) {
  char *end = NULL;
  *number = strtod(word, &end);
  if (*end == '\0') return NUMBER;
  const bool comma = end > word && *end == ',' && end[strspn(end, "0123456789,.")] == '\0';
  return comma ? NUMBER_WITH_COMMA : WORD;
}

static const char *odd_cell(gmmkl_context *ctx, const char *word, cell_kind kind, size_t row,
                            bool above_all) {
  const char *cause = kind == NUMBER_WITH_COMMA ? " (a decimal comma, or one between thousands)"
                      : above_all && isalpha((unsigned char)*word)
                          ? " (perhaps the true header, beneath a title)"
                          : "";
  return gk_keep_text(
      ctx, gk_print("text, because of %s in row %zu%s", gk_quote(word).text, row + 1, cause).text);
}

gmmkl_status gk_read_text(gmmkl_context *ctx, bool factor, size_t rows, gk_table_column *column) {
  gmmkl_categories *text = &column->text;
  GK_TRY(tidy_levels(ctx, factor, rows, text));
  if (factor) return GMMKL_OK;
  double *numbers = GK_NEW(ctx, double, text->count);
  cell_kind *kinds = GK_NEW(ctx, cell_kind, text->count);
  GK_TRY(ctx->status);
  for (size_t l = 0; l < text->count; l++) kinds[l] = parse(text->levels[l], numbers + l);
  size_t counts[3] = {0}, odd = rows, numbers_above = 0;
  for (size_t i = 0; i < rows; i++) {
    if (isnan(text->codes[i])) continue;
    const cell_kind kind = kinds[(size_t)text->codes[i] - 1];
    if (kind != NUMBER && odd == rows) odd = i;
    numbers_above += odd == rows;
    counts[kind]++;
  }
  if (odd == rows) {
    *column = (gk_table_column){column->object, .numbers = look_up(ctx, text, rows, numbers)};
  } else if (counts[NUMBER] + counts[NUMBER_WITH_COMMA] > counts[WORD]) {
    const size_t l = (size_t)text->codes[odd] - 1;
    column->misread = true;
    column->type = odd_cell(ctx, text->levels[l], kinds[l], odd, numbers_above == 0);
  }
  return ctx->status;
}

#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"

enum { LONGEST_QUOTE = 300 };

static size_t character_start(const char *text, size_t at) {
  while (at > 0 && ((unsigned char)text[at] & 0xC0U) == 0x80U) at--;
  return at;
}

void gk_format(char *buffer, size_t size, const char *format, va_list arguments) {
  const int length = vsnprintf(buffer, size, format, arguments);
  if (length >= 0 && (size_t)length >= size)
    memcpy(buffer + character_start(buffer, size - sizeof "..."), "...", sizeof "...");
}

gk_text gk_print(const char *format, ...) {
  gk_text result;
  va_list arguments;
  va_start(arguments, format);
  gk_format(result.text, sizeof result.text, format, arguments);
  va_end(arguments);
  return result;
}

const char *gk_keep_text(gmmkl_context *ctx, const char *text) {
  const char *copy = gk_clone(ctx, text, strlen(text) + 1, 1);
  return copy ? copy : "";
}

gk_text gk_quote(const char *word) {
  if (!word) word = "";
  const size_t length = strlen(word);
  if (length <= LONGEST_QUOTE) return gk_print("\"%s\"", word);
  /* The end of a long path says more than its beginning. */
  return gk_print("\"...%s\"", word + character_start(word, length - LONGEST_QUOTE));
}

gk_text gk_label(const char *label, const char *otherwise) {
  return label ? gk_quote(label) : gk_print("%s", otherwise);
}

gk_text gk_number(double number) {
  if (isnan(number)) return gk_print("NaN");
  if (isinf(number)) return gk_print(number > 0 ? "Inf" : "-Inf");
  return gk_print("%.13g", number);
}

gk_text gk_variable(const char *const *names, size_t j) {
  return names && names[j] && names[j][0] ? gk_quote(names[j]) : gk_print("%zu", j + 1);
}

static gk_text describe_numbers(const gmmkl_value *value) {
  const size_t *dims = value->dims;
  if (value->count == 1) return gk_number(value->numbers[0]);
  if (value->rank == 2) return gk_print("a %zu x %zu matrix", dims[0], dims[1]);
  if (value->rank == 3) return gk_print("a %zu x %zu x %zu array", dims[0], dims[1], dims[2]);
  if (value->rank > 3) return gk_print("an array of %zu dimensions", value->rank);
  return value->count ? gk_print("%zu numbers", value->count) : gk_print("an empty vector");
}

gk_text gk_describe(const gmmkl_value *value) {
  switch (value->kind) {
  case GMMKL_NUMBERS: return describe_numbers(value);
  case GMMKL_WORDS:
    return value->count == 1 ? gk_quote(value->words[0]) : gk_print("%zu strings", value->count);
  case GMMKL_MODEL: return gk_print("a model");
  case GMMKL_OTHER: return gk_print("%s", value->type ? value->type : "something else");
  default: return gk_print("absent");
  }
}

void gk_list_add(gk_text *list, const char *item, size_t index, size_t count, const char *last) {
  if (index == 0)
    *list = gk_print("%s", item);
  else if (index + 1 < count)
    *list = gk_print("%s, %s", list->text, item);
  else
    *list = gk_print("%s %s %s", list->text, last, item);
}

/* Not tolower(), which follows the host's locale. */
static int lower(char letter) { return letter >= 'A' && letter <= 'Z' ? letter + 32 : letter; }

bool gk_same_ignoring_case(const char *a, const char *b) {
  for (; *a && lower(*a) == lower(*b); a++) b++;
  return lower(*a) == lower(*b);
}

/* Pieces of messages. They are returned by value: write gk_quote(name).text among the arguments. */
#ifndef GK_TEXT_H
#define GK_TEXT_H

#include <stdarg.h>

#include "base/context.h"

typedef struct {
  char text[400];
} gk_text;

/* vsnprintf, but a cut ends in "..." and never splits a UTF-8 character. */
void gk_format(char *buffer, size_t size, const char *format, va_list arguments);

gk_text gk_print(const char *format, ...) GK_PRINTF(1);

/* A copy that lasts as long as the context, or "" if memory is short. */
const char *gk_keep_text(gmmkl_context *ctx, const char *text);

/* A user's text, in double quotes. */
gk_text gk_quote(const char *word);

/* A label in quotes or, without one, `otherwise`. */
gk_text gk_label(const char *label, const char *otherwise);

/* A number as a user would type it: 2.5, 100000, Inf, NaN. */
gk_text gk_number(double number);

/* Variable j by its name if it has one, and otherwise by its number from 1. */
gk_text gk_variable(const char *const *names, size_t j);

/* What a value is: `2.5`, `"abc"`, `a 3 x 2 matrix`, `a function`. */
gk_text gk_describe(const gmmkl_value *value);

/* Adds item `index` of `count` to a list such as `a, b and c`, where `last` is "and" or "or". */
void gk_list_add(gk_text *list, const char *item, size_t index, size_t count, const char *last);

bool gk_same_ignoring_case(const char *a, const char *b);

static inline const char *gk_plural(size_t count) { return count == 1 ? "" : "s"; }

#endif

#include "samples/stack.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "fit/data/identifiers.h"

#define NOWHERE SIZE_MAX

static size_t find_word(const char *const *words, size_t count, const char *word) {
  for (size_t i = 0; word && i < count; i++)
    if (words[i] && strcmp(words[i], word) == 0) return i;
  return NOWHERE;
}

static size_t count_common(const gmmkl_data *x, const gmmkl_data *y) {
  size_t common = 0;
  for (size_t j = 0; j < x->d; j++) common += find_word(y->names, y->d, x->names[j]) != NOWHERE;
  return common;
}

static void note_lacking(gmmkl_context *ctx, const gmmkl_data *has, const gmmkl_data *lacks) {
  for (size_t j = 0; j < has->d; j++)
    if (find_word(lacks->names, lacks->d, has->names[j]) == NOWHERE)
      gk_warn(ctx, "note", "column %s was left out, because %s lacks it",
              gk_variable(has->names, j).text, gk_data_name(lacks).text);
}

/* Where y has each of x's columns. */
static gmmkl_status match(gmmkl_context *ctx, const gmmkl_data *x, const gmmkl_data *y,
                          size_t *places) {
  const size_t common = x->names && y->names ? count_common(x, y) : 0, *positions = NULL;
  if (common == 0 || (common == x->d && common == y->d)) {
    GK_TRY(gk_match_variables(ctx, gk_columns_of(x), gk_columns_of(y), false, &positions));
    for (size_t j = 0; j < x->d; j++) places[j] = positions ? positions[j] : j;
    return GMMKL_OK;
  }
  note_lacking(ctx, x, y);
  note_lacking(ctx, y, x);
  for (size_t j = 0; j < x->d; j++) places[j] = find_word(y->names, y->d, x->names[j]);
  return GMMKL_OK;
}

static bool has_numbers(const gmmkl_data *data, size_t j) {
  for (size_t i = 0; data->columns[j] && i < data->rows; i++)
    if (!isnan(data->columns[j][gk_position(data, i)])) return true;
  return false;
}

static int by_text(const void *a, const void *b) {
  return strcmp(**(const char *const *const *)a, **(const char *const *const *)b);
}

/* Gives y's codes, which begin at `codes`, the levels of x and then those that x lacks. */
static gmmkl_status join_levels(gmmkl_context *ctx, const gmmkl_categories *own, size_t rows,
                                double *codes, gmmkl_categories *both) {
  const size_t first = both->count;
  const char **levels = GK_NEW(ctx, const char *, first + own->count);
  const char ***sorted = GK_NEW(ctx, const char **, first);
  double *recoded = GK_NEW(ctx, double, own->count);
  GK_TRY(ctx->status);
  for (size_t l = 0; l < first; l++) {
    levels[l] = both->levels[l];
    sorted[l] = levels + l;
  }
  qsort(sorted, first, sizeof *sorted, by_text);
  for (size_t l = 0; l < own->count; l++) {
    const char *const *key = own->levels + l;
    const char ***found = bsearch(&key, sorted, first, sizeof *sorted, by_text);
    if (!found) levels[both->count++] = *key;
    recoded[l] = found ? (double)(*found - levels + 1) : (double)both->count;
  }
  for (size_t i = 0; i < rows; i++)
    if (!isnan(codes[i])) codes[i] = recoded[(size_t)codes[i] - 1];
  both->levels = levels;
  return GMMKL_OK;
}

static gmmkl_status stack_column(gmmkl_context *ctx, const gmmkl_data *parts, const size_t *places,
                                 const double **numbers, gmmkl_categories *text) {
  double *cells = GK_NEW(ctx, double, parts[0].rows + parts[1].rows), *next = cells;
  GK_TRY(gk_poll(ctx, 4 * (double)(parts[0].rows + parts[1].rows)));
  GK_TRY(ctx->status);
  for (size_t s = 0; s < 2; s++) {
    const gmmkl_data *own = &parts[s], *other = &parts[1 - s];
    const double *from = gk_cells_of(own, places[s]);
    if (!from) return GMMKL_OK;
    if (gk_text_of(own, places[s]) && has_numbers(other, places[1 - s]))
      return gk_fail(ctx, GMMKL_MISMATCH, "column %s is text in %s but numbers in %s",
                     gk_variable(own->names, places[s]).text, gk_data_name(own).text,
                     gk_data_name(other).text);
    for (size_t i = 0; i < own->rows; i++) {
      *next = from[gk_position(own, i)];
      if (isinf(*next++)) return gk_refuse_infinite(ctx, own, i, places[s]);
    }
  }
  const gmmkl_categories *first = gk_text_of(parts, places[0]),
                         *second = gk_text_of(parts + 1, places[1]);
  if (first) *text = *first;
  if (second) GK_TRY(join_levels(ctx, second, parts[1].rows, cells + parts[0].rows, text));
  *(first || second ? &text->codes : numbers) = cells;
  return GMMKL_OK;
}

gmmkl_status gk_stack(gmmkl_context *ctx, gmmkl_data x, gmmkl_data y, gmmkl_data *stacked) {
  GK_TRY(gk_leave_out_row_numbers(ctx, &x));
  GK_TRY(gk_leave_out_row_numbers(ctx, &y));
  size_t *places = GK_NEW(ctx, size_t, x.d), d = 0;
  const double **columns = GK_NEW(ctx, const double *, x.d);
  const char **names = GK_NEW(ctx, const char *, x.d), **types = GK_NEW(ctx, const char *, x.d);
  gmmkl_categories *categories = GK_NEW(ctx, gmmkl_categories, x.d);
  GK_TRY(ctx->status);
  GK_TRY(match(ctx, &x, &y, places));
  for (size_t j = 0; j < x.d; j++) {
    if (places[j] == NOWHERE) continue;
    GK_TRY(stack_column(ctx, (const gmmkl_data[]){x, y}, (const size_t[]){j, places[j]},
                        columns + d, categories + d));
    if (x.names || y.names) names[d] = x.names ? x.names[j] : y.names[j];
    if (y.types) types[d] = y.types[places[j]];
    if (x.types && x.types[j]) types[d] = x.types[j];
    d++;
  }
  *stacked = (gmmkl_data){.rows = x.rows + y.rows,
                          .d = d,
                          .columns = columns,
                          .types = types,
                          .categories = categories,
                          .names = x.names || y.names ? names : NULL,
                          .label = "x and y"};
  return GMMKL_OK;
}

static const void *without(gmmkl_context *ctx, const void *array, size_t count, size_t size,
                           size_t j) {
  char *copy = array ? gk_clone(ctx, array, count, size) : NULL;
  if (copy) memmove(copy + j * size, copy + (j + 1) * size, (count - j - 1) * size);
  return copy;
}

gmmkl_status gk_without_column(gmmkl_context *ctx, size_t j, gmmkl_data *data) {
  data->columns = without(ctx, data->columns, data->d, sizeof *data->columns, j);
  data->types = without(ctx, data->types, data->d, sizeof *data->types, j);
  data->names = without(ctx, data->names, data->d, sizeof *data->names, j);
  data->categories = without(ctx, data->categories, data->d--, sizeof *data->categories, j);
  return ctx->status;
}

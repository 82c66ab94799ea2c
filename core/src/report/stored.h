/* Reading a result as a host stores it. The hosts' forms differ, and older releases stored less, so
 * whatever is absent or of another type reads as NULL, NaN or "". */
#ifndef GK_STORED_H
#define GK_STORED_H

#include "base/context.h"
#include "gmmkl/file.h"

/* The fields of a result that are read here. The others can be large. NULL ends the list. */
extern const char *const gk_stored_fields[];

/* A "." in a host's name matches a "_" in `name`. */
const gmmkl_node *gk_part_of(const gmmkl_node *record, const char *name);

size_t gk_count_of(const gmmkl_node *list);
const gmmkl_node *gk_item_of(const gmmkl_node *list, size_t i);
double gk_number_of(const gmmkl_node *node);
const char *gk_word_of(const gmmkl_node *node);

/* A table is a list of rows, or a record of columns. */
size_t gk_row_count(const gmmkl_node *table);
const gmmkl_node *gk_cell(const gmmkl_node *table, const char *column, size_t row);

static inline double gk_cell_number(const gmmkl_node *table, const char *column, size_t row) {
  return gk_number_of(gk_cell(table, column, row));
}

static inline const char *gk_cell_word(const gmmkl_node *table, const char *column, size_t row) {
  return gk_word_of(gk_cell(table, column, row));
}

/* The rows in descending order of a column's size, with gaps last. */
gmmkl_status gk_rank_rows(gmmkl_context *ctx, const gmmkl_node *table, const char *column,
                          size_t **order);

typedef struct {
  double estimate, low, high;
} gk_interval;

gk_interval gk_interval_at(const gmmkl_node *table, size_t row);

typedef enum { GK_ROW_KL, GK_ROW_KL_REVERSE, GK_ROW_JEFFREYS, GK_ROW_JS } gk_estimate_row;

typedef struct {
  const gmmkl_node *estimates, *variables, *components;
  double level, p_value, permutations, sizes[2];
  const char *symbols[2]; /* "x" and "y", in the host's case */
  const char *names[2];   /* what the user called the samples, or else the symbols */
} gk_stored_comparison;

gmmkl_status gk_read_comparison(gmmkl_context *ctx, const gmmkl_node *result,
                                gk_stored_comparison *comparison);

/* Says that the argument is not all that a comparison returned. */
gmmkl_status gk_refuse_comparison(gmmkl_context *ctx);

/* Whether a row's adjusted p-value is at most one minus the level. */
bool gk_differs(const gmmkl_node *table, size_t row, double level);

typedef struct {
  const gmmkl_node *null;
  const char *measure;
  double statistic, p_value;
} gk_stored_test;

gmmkl_status gk_read_test(gmmkl_context *ctx, const gmmkl_node *result, gk_stored_test *test);

#endif

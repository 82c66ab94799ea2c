/* Reading a result as a host stores it. The hosts' forms differ, and older releases stored less, so
 * whatever is absent or of another type reads as NULL, NaN or "". */
#ifndef GK_STORED_H
#define GK_STORED_H

#include "base/context.h"
#include "gmmkl/file.h"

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

/* The first row of that "variable", or the number of rows. */
size_t gk_row_named(const gmmkl_node *table, const char *variable);

/* The rows that differ at `level` come first, and `differing` counts them. Within each part, the
 * rows are in descending order of a column's size or, without one, by their p-values. */
gmmkl_status gk_rank_rows(gmmkl_context *ctx, const gmmkl_node *table, const char *column,
                          double level, size_t **order, size_t *differing);

typedef struct {
  double estimate, low, high;
} gk_interval;

gk_interval gk_interval_at(const gmmkl_node *table, size_t row);

typedef enum {
  GK_ROW_KL,
  GK_ROW_KL_REVERSE,
  GK_ROW_JEFFREYS,
  GK_ROW_JS,
  GK_ROW_TV
} gk_estimate_row;

typedef struct {
  const gmmkl_node *estimates, *variables, *levels, *pairs, *design, *ratios[2];
  /* Results of 0.2.0 have no clusters, and each component then stands for one. */
  const gmmkl_node *components, *clusters;
  const char *cluster_word;
  double level, p_value, sizes[2];
  const char *symbols[2]; /* "x" and "y", in the host's case */
  const char *names[2];   /* what the user called the samples, or else the symbols */
  bool grouped;           /* the names are those of groups, and no expressions */
  /* The rows of `variables`: the `differing` ones first, and then by their divergence. */
  size_t variable_count, differing, *ranking;
} gk_stored_comparison;

gmmkl_status gk_read_comparison(gmmkl_context *ctx, const gmmkl_node *result,
                                gk_stored_comparison *comparison);

typedef struct {
  size_t count, differing;
  gk_stored_comparison *each;
  bool unbounded; /* some group's KL has no upper limit */
} gk_stored_groups;

gmmkl_status gk_read_groups(gmmkl_context *ctx, const gmmkl_node *result, gk_stored_groups *groups);

/* Says that the argument is not all that a comparison returned. */
gmmkl_status gk_refuse_comparison(gmmkl_context *ctx);

static inline bool gk_significant_at(double p_value, double level) {
  return p_value <= 1 - level + 1e-12;
}

static inline bool gk_differs(const gmmkl_node *table, size_t row, double level) {
  return gk_significant_at(gk_cell_number(table, "p_adjusted", row), level);
}

typedef struct {
  const gmmkl_node *null, *aspects, *variables, *design;
  const char *measure;
  double statistic, p_value;
} gk_stored_test;

gmmkl_status gk_read_test(gmmkl_context *ctx, const gmmkl_node *result, gk_stored_test *test);

#endif

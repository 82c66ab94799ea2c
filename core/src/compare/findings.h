/* All the numbers of one comparison. They lie in one array, which can travel between processes. */
#ifndef GK_FINDINGS_H
#define GK_FINDINGS_H

#include "compare/score_test.h"
#include "gmmkl/compare.h"
#include "ratio/divergences.h"

/* What all the comparisons with one reference share. */
typedef struct {
  gk_pool pool;
  gk_features features, tested; /* of the rows as completed for estimates, and for tests */
  const gk_features *given;     /* or NULL */
  size_t reference, permutations;
  size_t variable_count, *variables; /* the columns that are not given */
  size_t level_count;                /* of all those that are not measured */
  size_t cluster_count, *clusters;   /* each sub-population's, from 0 */
  double level;
} gk_setting;

/* The columns of the tables. */
enum { GK_ESTIMATE, GK_LOW, GK_HIGH, GK_INTERVAL_COLUMNS };
enum {
  GK_VARIABLE_P = GK_INTERVAL_COLUMNS,
  GK_VARIABLE_JS,
  GK_VARIABLE_JEFFREYS,
  GK_MISSING_X,
  GK_MISSING_Y,
  GK_MISSING_P,
  GK_VARIABLE_SHIFT,
  GK_VARIABLE_COLUMNS
};
enum {
  GK_SHARE_X,
  GK_SHARE_Y,
  GK_LOG_RATIO,
  GK_PART_P,
  GK_RATIO_LOW,
  GK_RATIO_HIGH,
  GK_SHARE_P,
  GK_PART_COLUMNS
};
enum { GK_FIRST, GK_SECOND, GK_PAIR_P, GK_COR_X, GK_COR_Y, GK_PAIR_COLUMNS };
enum {
  GK_P_VALUE,
  GK_PERMUTED,
  GK_ENUMERATED,
  GK_WAYS,
  GK_OVERLAP,
  GK_CRITICAL_P, /* 1 if the test was denied the permutations that the level needs */
  GK_PAIRS_LISTED,
  GK_SUMMARY_SIZE
};

enum { GK_REPORTED_MEASURES = GK_TV + 1, GK_MOST_PAIRS = 20 };

/* Tables go column after column. */
typedef struct {
  size_t groups[2]; /* x and y among the pool's */
  size_t size, visits;
  gk_pool_rows shown[2]; /* the rows whose log ratio is wanted: the points, and then all if due */
  size_t points[2];
  double *summary, *estimates, *aspects, *variables, *levels, *pairs, *components, *clusters;
  double *fits[2], *shares, *log_ratios[2];
} gk_findings;

/* Sets all but the arrays, for comparison number `number`. */
gmmkl_status gk_plan_findings(gmmkl_context *ctx, const gk_setting *setting, size_t number,
                              gk_findings *findings);

/* Points the arrays into `size` numbers. */
void gk_lay_out_findings(const gk_setting *setting, double *numbers, gk_findings *findings);

/* Fills the estimates and the table of variables, whose tests must be there. `balanced` is the
 * contrast with weights that even out the given columns. */
gmmkl_status gk_estimate_variables(gmmkl_context *ctx, const gk_setting *setting,
                                   const gk_contrast *contrast, const gk_contrast *balanced,
                                   const gk_ratio *whole, gk_findings *findings);

/* Fills the fits, the subjects' shares, and the tables of components and clusters but for their
 * tests. */
gmmkl_status gk_describe_populations(gmmkl_context *ctx, const gk_setting *setting,
                                     const gk_contrast *balanced, gk_findings *findings);

gmmkl_status gk_publish_findings(gmmkl_context *ctx, const gk_setting *setting,
                                 const gk_findings *findings, gmmkl_comparison *result);

#endif

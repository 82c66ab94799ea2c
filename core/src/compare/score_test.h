/* The score test that all of a log ratio's coefficients are 0. */
#ifndef GK_SCORE_TEST_H
#define GK_SCORE_TEST_H

#include "compare/permutations.h"

enum { GK_SCORE_PERMUTATIONS = 999, GK_ASPECTS = 9 };

/* A test has the first two, and a comparison all. Variables and gaps go by the pool's columns. */
typedef enum {
  GK_BY_ASPECT,
  GK_BY_VARIABLE,
  GK_BY_COMPONENT,
  GK_BY_CLUSTER,
  GK_BY_GAPS,
  GK_BY_PAIR,
  GK_FAMILIES
} gk_test_family;

typedef struct {
  size_t permutations;
  bool enumerated;
  double ways, overlap; /* of the units, and gk_overlap_of() them */
  gk_hypotheses families[GK_FAMILIES];
  gk_extra_lines extra;
  double *correlations; /* of each pair, in the two groups */
} gk_score_result;

/* `clusters` has each component's. With NULL there are only the families of a test. */
gmmkl_status gk_score_test(gmmkl_context *ctx, const gk_features *features, gk_grouped_rows grouped,
                           const size_t *clusters, size_t permutations, gk_score_result *result);

/* The aspects that the features have: aspect, statistic and p.adjusted. The numbers are the
 * family's, one for each of GK_ASPECTS. */
gmmkl_status gk_tabulate_aspects(gmmkl_context *ctx, const gk_features *features,
                                 const double *statistics, const double *p_adjusted,
                                 gmmkl_table *table);

#endif

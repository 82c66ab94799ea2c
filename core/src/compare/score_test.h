/* The score test: only labels move, so it is exact and needs no refit. */
#ifndef GK_SCORE_TEST_H
#define GK_SCORE_TEST_H

#include "samples/pool.h"

enum { GK_SCORE_PERMUTATIONS = 999 };

/* The parts that a test tells apart. */
typedef enum {
  GK_BY_ASPECT,    /* gk_aspect_name(): the public test */
  GK_BY_COMPONENT, /* each one's weight, mean and covariance */
  GK_BY_VARIABLE   /* each one's own distribution; the mixture is not used */
} gk_score_parts;

const char *gk_aspect_name(size_t aspect);

typedef struct {
  double statistic, p_value; /* of all the parts together */
  const double *null;        /* that statistic in each permutation */
  size_t parts;
  double *statistics; /* in standard deviations above the mean of the permutations */
  double *p_adjusted; /* against `null`, and so adjusted for the number of parts */
} gk_score_result;

/* `m` is a fit of the pool's rows that saw no labels. This calls gk_share(). */
gmmkl_status gk_score_test(gmmkl_context *ctx, const gk_pool *pool, const gk_mixture *m,
                           gk_score_parts parts, size_t permutations, gk_score_result *result);

/* (1 + the null values that reach the statistic, less `tie`) / (1 + count). */
double gk_p_value(double statistic, double tie, const double *null, size_t count);

#endif

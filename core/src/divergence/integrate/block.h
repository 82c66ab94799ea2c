/* Both densities at a block of points. */
#ifndef GK_BLOCK_H
#define GK_BLOCK_H

#include "divergence/integrate/near_terms.h"
#include "divergence/pair/pair.h"

typedef struct {
  const gk_pair *pair;
  gk_points_about at;
  double *weights; /* of the points, where they have any */
  gk_near_terms f, g, rest;
  double *z;      /* d columns, for standard normal numbers */
  double *picked; /* d columns, for the points that need the pair's `rest` */
  double *shares; /* see gk_block_posteriors() */
  double *delta;  /* log f - log g */
  double *y, *zeros, *scratch;
} gk_block_space;

/* One per slot of a parallel loop with that many tasks. */
gmmkl_status gk_block_spaces(gmmkl_context *ctx, const gk_pair *pair, size_t tasks,
                             gk_block_space **spaces);

/* Fills in the terms and the log density of f at origin + x, and then those of g, and delta. */
gmmkl_status gk_evaluate_f(gmmkl_context *ctx, gk_block_space *space, const double *origin,
                           size_t rows);
gmmkl_status gk_evaluate_g(gmmkl_context *ctx, gk_block_space *space, size_t rows);

/* For each of the columns, its component's posterior times `weights`, or times 1 for NULL. The next
 * call overwrites them. */
double *gk_block_posteriors(gk_block_space *space, const gk_near_terms *terms,
                            const double *weights, size_t rows);

/* Turns the uniform numbers in z into draws from the source, in standard form in z and about its
 * mean in x, with the spread multiplied by `widening`. Then evaluates f. */
gmmkl_status gk_draw(gmmkl_context *ctx, gk_block_space *space, const gk_draw_source *source,
                     double widening, size_t rows);

/* The operations that so many blocks take. */
double gk_block_cost(const gk_pair *pair, size_t blocks);

/* gk_term() for the components of f and then of g, counted together. */
const double *gk_term_column(gk_block_space *space, size_t term, size_t rows, double *spare);

#endif

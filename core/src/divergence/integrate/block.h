/* Both densities at a block of points. Points are held relative to an origin, such as the mean of
 * the component that they came from, so that a large offset costs no digits. */
#ifndef GK_BLOCK_H
#define GK_BLOCK_H

#include "divergence/pair/pair.h"

typedef struct {
  const gk_mixture *mixture;
  size_t component;
  double weight;
} gk_source;

/* What depends on f and the points alone, and so can serve against any g. */
typedef struct {
  double *x;     /* d columns */
  double *terms; /* log(p_a f_a), a column per component */
  double *log_f;
  double *weights; /* of the points, where they have any */
} gk_block_points;

typedef struct {
  const gk_mixture *f, *g;
  gk_block_points points; /* `own`, or in the memo */
  gk_block_points own;
  double *z; /* d columns, for standard normal numbers */
  double *g_terms, *log_g, *y;
  double *delta; /* log f - log g */
  double *shift, *zeros, *scratch;
  gk_memo *memo;
} gk_block_space;

/* One per slot of a parallel loop with that many tasks. */
gmmkl_status gk_block_spaces(gmmkl_context *ctx, const gk_pair *pair, size_t tasks,
                             gk_block_space **spaces);

/* Fills in the terms and the log density of f, or of g and then delta, at origin + x. */
gmmkl_status gk_evaluate_f(gmmkl_context *ctx, gk_block_space *space, const double *origin,
                           size_t rows);
gmmkl_status gk_evaluate_g(gmmkl_context *ctx, gk_block_space *space, const double *origin,
                           size_t rows);

/* Turns the uniform numbers in z into draws from the source, in standard form in z and about its
 * mean in x, with the spread multiplied by `widening`. Then evaluates f. */
gmmkl_status gk_draw(gmmkl_context *ctx, gk_block_space *space, const gk_source *source,
                     double widening, size_t rows);

/* The operations that so many blocks take. */
double gk_block_cost(const gk_pair *pair, size_t blocks);

/* Keeps blocks of draws from one f, with f's density there, for comparisons with many g. */
gmmkl_status gk_memo_new(gmmkl_context *ctx, gk_memo **memo);

/* Forgets all that it holds, and gets ready for f. */
void gk_memo_reset(gk_memo *memo, const gk_mixture *f);

/* Points the space at the block of this source that `key` names. True if it is filled in already;
 * otherwise the caller must draw it. */
bool gk_recall(gk_block_space *space, const gk_source *source, uint64_t key);

static inline const double *gk_source_mean(const gk_source *source) {
  return gk_mean(source->mixture, source->component);
}

/* The terms of f's components and then of g's, counted together. */
static inline const double *gk_term_column(const gk_block_space *space, size_t term) {
  const size_t k = space->f->k;
  return term < k ? space->points.terms + term * GK_BLOCK : space->g_terms + (term - k) * GK_BLOCK;
}

#endif

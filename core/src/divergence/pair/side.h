/* A mixture as one side of a comparison: what is worth working out once per model. */
#ifndef GK_SIDE_H
#define GK_SIDE_H

#include "kernels/kernels.h"
#include "model/mixture.h"

/* What it costs to go from one component to another. */
typedef enum {
  GK_COST_KL,       /* K(a,b) = KL(f_a || g_b) */
  GK_COST_OVERLAP,  /* -log z(a,b), where z is the integral of f_a g_b */
  GK_COST_AFFINITY, /* -log of the integral of sqrt(f_a g_b) */
  GK_COST_COUNT
} gk_cost;

typedef struct {
  gk_mixture mixture; /* with no component of weight 0 */
  const double *log_weights;
  const double *precisions;                /* laid out as the covariances */
  const double *panels;                    /* if diagonal: see diagonal_kl in kernels.h */
  const double *own_blends[GK_COST_COUNT]; /* gk_blend() with itself, if remembered */
  const bool *collapsed;                   /* NULL if no component is */
} gk_side;

/* No components, and a log density of 0 everywhere. */
static const gk_side gk_no_side = {.mixture = {.diagonal = true}};

/* Borrows the mixture's arrays, and leaves them as they are. */
gmmkl_status gk_side_new(gmmkl_context *ctx, const gk_mixture *mixture, const gk_side **side);

/* Checks a model, and keeps its marks of collapse. */
gmmkl_status gk_side_of(gmmkl_context *ctx, const gmmkl_model *model, const gk_side **side);

/* Puts two sides into one storage: full, unless both are diagonal. */
gmmkl_status gk_in_common_storage(gmmkl_context *ctx, const gk_side **f, const gk_side **g);

static inline size_t gk_panel_size(size_t d) { return (2 * d + 1) * GK_PANEL; }

#endif

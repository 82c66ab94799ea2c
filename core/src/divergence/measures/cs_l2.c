/* The two measures that are functions of Z(f,g), the integral of f g. */
#include "base/memory.h"
#include "divergence/measures/measures.h"
#include "divergence/pair/costs.h"

/* log Z(f,f), log Z(f,g) and log Z(g,g). */
typedef struct {
  double ff, fg, gg;
} overlaps;

static gmmkl_status log_overlap(gmmkl_context *ctx, const gk_side *f, const gk_side *g,
                                double *result) {
  const double *blend = NULL;
  GK_TRY(gk_blend(ctx, GK_COST_OVERLAP, f, g, &blend));
  double *terms = GK_NEW(ctx, double, f->mixture.k);
  GK_TRY(ctx->status);
  for (size_t a = 0; a < f->mixture.k; a++) terms[a] = f->log_weights[a] + blend[a];
  *result = gk_log_total(terms, f->mixture.k);
  return GMMKL_OK;
}

static gmmkl_status find_overlaps(gmmkl_context *ctx, const gk_pair *pair, overlaps *z) {
  GK_TRY(log_overlap(ctx, pair->f, pair->f, &z->ff));
  GK_TRY(log_overlap(ctx, pair->g, pair->g, &z->gg));
  return log_overlap(ctx, pair->f, pair->g, &z->fg);
}

static double angle(overlaps z) { return fmax(0, 0.5 * (z.ff + z.gg) - z.fg); }

/* -log Z(f,g) + log Z(f,f) / 2 + log Z(g,g) / 2. */
gmmkl_status gk_cauchy_schwarz(gmmkl_context *ctx, const gk_pair *pair, gk_outcome *out) {
  overlaps z;
  GK_TRY(find_overlaps(ctx, pair, &z));
  out->estimate = angle(z);
  return GMMKL_OK;
}

/* sqrt(Z(f,f) - 2 Z(f,g) + Z(g,g)), in units of the larger norm, since Z itself may overflow. */
gmmkl_status gk_l2(gmmkl_context *ctx, const gk_pair *pair, gk_outcome *out) {
  overlaps z;
  GK_TRY(find_overlaps(ctx, pair, &z));
  const double log_ratio = -0.5 * fabs(z.ff - z.gg), gap = expm1(log_ratio);
  const double square = gap * gap - 2 * exp(log_ratio) * expm1(-angle(z));
  out->estimate = exp(0.5 * (fmax(z.ff, z.gg) + log(square)));
  return GMMKL_OK;
}

/* The default KL: a closed form where there is one, and otherwise an integral, kept within the
 * guaranteed bounds. */
#include "divergence/kl/estimators.h"
#include "divergence/kl/forms.h"
#include "divergence/kl/light.h"
#include "divergence/pair/simplify.h"

/* The part of the allowed error that light components may take. With the integrator's aim of 0.9,
 * their root sum of squares stays below 1. */
static const double LIGHT_SHARE = 0.25;
static const double ROUGH = 0.05;      /* a tolerance that the fewest draws mostly meet */
static const double QUADRATURE = 1e-8; /* what stands for the tolerance in one variable */

/* How light is light depends on the answer. So if anything is light against a KL of 1, a rough
 * pass finds the scale. Should that prove too high, a last pass takes every component. */
static gmmkl_status integrate(gmmkl_context *ctx, const gk_pair *pair, gk_pair *part,
                              gk_outcome *out) {
  const bool sampled = pair->f->mixture.d > 1;
  const double tol = sampled ? pair->tol : QUADRATURE;
  double scale = 1, draws = 0, bias = 0;
  for (bool rough = true;; rough = false) {
    *part = *pair;
    GK_TRY(gk_lighten(ctx, LIGHT_SHARE * tol * scale, part, &bias));
    part->draws = gk_max(1, bias > 0 ? pair->draws / (rough ? 4 : 2) : pair->draws - (size_t)draws);
    if (bias > 0 && rough) part->tol = fmax(tol, ROUGH);
    GK_TRY(gk_integrate_kl(ctx, part, out));
    out->draws = draws += out->draws;
    const double allowed = tol * out->estimate;
    if (bias == 0 || (bias <= 2 * LIGHT_SHARE * allowed && hypot(out->se, bias) <= allowed)) break;
    scale = rough ? fmax(0, out->estimate - 2 * out->se) : 0;
  }
  if (sampled) out->se = hypot(out->se, bias);
  return GMMKL_OK;
}

gmmkl_status gk_kl_auto(gmmkl_context *ctx, const gk_pair *pair, gk_outcome *out) {
  gk_pair simple = *pair, part;
  GK_TRY(gk_simplify(ctx, &simple));
  if (gk_both_gaussian(&simple)) return gk_kl_upper(ctx, &simple, out);
  GK_TRY(integrate(ctx, &simple, &part, out));
  if (out->draws == 0 && isfinite(out->estimate)) return GMMKL_OK;
  /* Without f's light components the bounds cost far less, and move by no more than the bias. */
  gk_pair bounded = *pair;
  if (part.f != simple.f) bounded = (gk_pair){part.f, .g = simple.g};
  return gk_confine_kl(ctx, &bounded, &out->estimate);
}

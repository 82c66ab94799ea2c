/* Not written yet. */
#include "divergence/compare.h"
#include "divergence/integral.h"
#define PENDING(name, in, out)                                                                     \
  gmmkl_status name(gmmkl_context *ctx, const in *a, out *b) {                                     \
    (void)a;                                                                                       \
    (void)b;                                                                                       \
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT, #name " is not written yet");                          \
  }
PENDING(gk_kl_unscented, gk_pair, gk_outcome)
PENDING(gk_js, gk_pair, gk_outcome)
PENDING(gk_sqrt_js, gk_pair, gk_outcome)
PENDING(gk_hellinger, gk_pair, gk_outcome)
PENDING(gk_bhattacharyya, gk_pair, gk_outcome)
PENDING(gk_mw2, gk_pair, gk_outcome)
PENDING(gk_js_bounds, gk_pair, gk_bounds)
PENDING(gk_sqrt_js_bounds, gk_pair, gk_bounds)
PENDING(gk_hellinger_bounds, gk_pair, gk_bounds)
PENDING(gk_bhattacharyya_bounds, gk_pair, gk_bounds)
PENDING(gk_quadrature, gk_integral, gk_outcome)
PENDING(gk_stratified, gk_integral, gk_outcome)
gmmkl_status gk_kl_auto(gmmkl_context *ctx, const gk_pair *pair, gk_outcome *out) {
  gk_pair plain = *pair;
  plain.draws = gk_min(pair->draws, 100000);
  return gk_kl_monte_carlo(ctx, &plain, out);
}
gmmkl_status gmmkl_dist(gmmkl_context *ctx, const gmmkl_model *const *x, size_t x_count,
                        const gmmkl_model *const *y, size_t y_count, const gmmkl_options *options,
                        gmmkl_matrix *result) {
  (void)x;
  (void)x_count;
  (void)y;
  (void)y_count;
  (void)options;
  (void)result;
  return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "gmmkl_dist is not written yet");
}
gmmkl_status gmmkl_explain(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g,
                           const gmmkl_options *options, gmmkl_table *result) {
  (void)f;
  (void)g;
  (void)options;
  (void)result;
  return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "gmmkl_explain is not written yet");
}

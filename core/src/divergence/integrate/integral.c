#include "divergence/integrate/integral.h"

#include "base/memory.h"
#include "linalg/linalg.h"

/* Log densities are good to about 1e-15. Without this floor, a divergence of 0 would chase that. */
static const double ABSOLUTE_FLOOR = 1e-17;

gmmkl_status gk_integral_new(gmmkl_context *ctx, const gk_pair *pair, gk_form form, gk_integrand *y,
                             gk_integral *integral) {
  const gk_mixture *f = &pair->f->mixture, *g = &pair->g->mixture;
  const size_t count = f->k + (form == GK_BALANCED ? g->k : 0);
  gk_draw_source *sources = GK_NEW(ctx, gk_draw_source, count);
  GK_TRY(ctx->status);
  for (size_t s = 0; s < count; s++)
    sources[s] = s < f->k ? (gk_draw_source){f, s, f->weights[s]}
                          : (gk_draw_source){g, s - f->k, g->weights[s - f->k]};
  *integral = (gk_integral){pair, form, y, .count = count, .sources = sources};
  return GMMKL_OK;
}

void gk_log_ratio(gk_block_space *space, size_t rows, double *y) { gk_copy(y, space->delta, rows); }

/* That is the measure over its slope with respect to the integral. */
double gk_error_scale(const gk_integral *integral, double value) {
  switch (integral->yardstick) {
  case GK_OF_ITSELF: return fabs(value);
  case GK_OF_ROOT: return 2 * fabs(value);
  case GK_OF_LOG: return -value * (integral->log_scale + log(value));
  case GK_OF_LOG_COMPLEMENT: return value < 1 ? (value - 1) * log1p(-value) : 0;
  default: return 1;
  }
}

double gk_allowed_error(const gk_integral *integral, double value) {
  return fmax(integral->pair->tol * gk_error_scale(integral, value), ABSOLUTE_FLOOR);
}

double gk_length(const double *x, size_t count) {
  double length = sqrt(gk_dot(x, x, count));
  if (isfinite(length)) return length;
  length = 0;
  for (size_t i = 0; i < count; i++) length = hypot(length, x[i]);
  return length;
}

/* An integral as a sum over Gaussian sources of weight * E[y]. */
#ifndef GK_INTEGRAL_H
#define GK_INTEGRAL_H

#include "divergence/integrate/block.h"

/* Writes y at evaluated points. */
typedef void gk_integrand(gk_block_space *space, size_t rows, const void *data, double *y);

typedef enum {
  GK_DIRECT,   /* under f's components: an expectation under f */
  GK_BALANCED, /* under the components of f and of g, with a y that is never negative */
  GK_BRIDGED   /* y = sqrt(f g) / sum_ab sqrt(p_a f_a q_b g_b), under the terms of that sum */
} gk_form;

typedef struct gk_integral {
  const gk_pair *pair;
  gk_form form;
  gk_integrand *y;
  const void *data;
  double known; /* an exact part of the value, to be added */
  double depth; /* if direct: about how far y can stray, where that is known, and otherwise 0 */
  const struct gk_integral *rival;    /* a direct integral of the same value, or NULL */
  const struct gk_integral *shortcut; /* one that a short run may settle, or NULL */
  size_t count;
  const gk_draw_source *sources; /* those from f come first */
  double log_scale;              /* if bridged, the log of what the weights were divided by */
  /* The standard error is to be at most tol times this function of the integral and `context`. */
  double (*yardstick)(double integral, double context);
  double context;
} gk_integral;

/* A direct or balanced integral, to be found relative to its own size. */
gmmkl_status gk_integral_new(gmmkl_context *ctx, const gk_pair *pair, gk_form form, gk_integrand *y,
                             gk_integral *integral);

/* y = delta. */
gk_integrand gk_log_ratio;

/* The standard error that is good enough when the integral comes to `value`. */
double gk_allowed_error(const gk_integral *integral, double value);

/* A standard error is itself an estimate, so the aim is somewhat below what is allowed. */
static inline double gk_aim(const gk_integral *integral, double value) {
  return 0.9 * gk_allowed_error(integral, value);
}

/* The root of the sum of squares, also where that sum would overflow. */
double gk_length(const double *x, size_t count);

#endif

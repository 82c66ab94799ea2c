/* An integral as a sum over Gaussian sources of weight * E[y]. */
#ifndef GK_INTEGRAL_H
#define GK_INTEGRAL_H

#include "divergence/integrate/block.h"

/* Writes y at evaluated points. */
typedef void gk_integrand(gk_block_space *space, size_t rows, double *y);

typedef enum {
  GK_DIRECT,   /* under f's components: an expectation under f */
  GK_BALANCED, /* under the components of f and of g, with a y that is never negative */
  GK_BRIDGED   /* y = sqrt(f g) / sum_ab sqrt(p_a f_a q_b g_b), under the terms of that sum */
} gk_form;

/* What the tolerance is a share of, for an integral I. */
typedef enum {
  GK_OF_ITSELF,
  GK_OF_ROOT,
  GK_OF_LOG,            /* -log I, with `log_scale` put back */
  GK_OF_LOG_COMPLEMENT, /* -log(1 - I) */
  GK_IN_NATS
} gk_yardstick;

typedef struct gk_integral {
  const gk_pair *pair;
  gk_form form;
  gk_integrand *y;
  double known; /* an exact part of the value, to be added */
  double depth; /* if direct: about how far y can stray, where that is known, and otherwise 0 */
  const struct gk_integral *rival;    /* a direct integral of the same value, or NULL */
  const struct gk_integral *shortcut; /* one that a short run may settle, or NULL */
  size_t count;
  const gk_draw_source *sources; /* those from f come first */
  double log_scale;              /* if bridged, the log of what the weights were divided by */
  gk_yardstick yardstick;
} gk_integral;

/* A direct or balanced integral, to be found relative to its own size. */
gmmkl_status gk_integral_new(gmmkl_context *ctx, const gk_pair *pair, gk_form form, gk_integrand *y,
                             gk_integral *integral);

/* y = delta. */
gk_integrand gk_log_ratio;

/* The error in the integral that a tolerance of 1 would allow, when it comes to `value`. */
double gk_error_scale(const gk_integral *integral, double value);

/* The standard error that is good enough when the integral comes to `value`. */
double gk_allowed_error(const gk_integral *integral, double value);

/* A standard error is itself an estimate, so the aim is somewhat below what is allowed. */
static inline double gk_aim(const gk_integral *integral, double value) {
  return 0.9 * gk_allowed_error(integral, value);
}

/* The root of the sum of squares, also where that sum would overflow. */
double gk_length(const double *x, size_t count);

#endif

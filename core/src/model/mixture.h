/* A mixture that is ready for computing: checked, and with its covariances factored. */
#ifndef GK_MIXTURE_H
#define GK_MIXTURE_H

#include <math.h>

#include "base/context.h"

/* All arrays go component by component, and lie in the one allocation that starts at `weights`.
 * The parameters come first, with no gaps: weights, means, covariances, noise and its box. */
typedef struct {
  size_t k, d;
  bool diagonal;
  size_t cells; /* in one covariance, factor or whitener: d if diagonal, else d * d */
  double *weights, *means, *covariances;
  /* The uniform component's share, or 0, and its box, as in gmmkl_model. Weights and peaks describe
   * the Gaussians alone, so only code that asks for the noise sees it. */
  double *noise, *noise_box;
  double *uniquenesses; /* k x d if full: where a fit of factors last left them, or zeros */
  double *factors;      /* lower Cholesky factors, or standard deviations */
  double *whiteners;    /* their inverses */
  double *log_dets;
  double *log_peaks; /* log(weight * density at the mean); GK_LOWEST_LOG for a weight of 0 */
  /* NULL, or room elsewhere for k matrices, in which a fit keeps the covariances' principal axes
   * from one step to the next. A copy forgets them. */
  double *axes;
} gk_mixture;

static inline bool gk_knows_axes(const gk_mixture *m) { return m->axes && !isnan(*m->axes); }

static inline double *gk_mean(const gk_mixture *m, size_t c) { return m->means + c * m->d; }
static inline double *gk_covariance(const gk_mixture *m, size_t c) {
  return m->covariances + c * m->cells;
}
static inline double *gk_factor(const gk_mixture *m, size_t c) { return m->factors + c * m->cells; }
static inline double *gk_whitener(const gk_mixture *m, size_t c) {
  return m->whiteners + c * m->cells;
}

/* Where variable j's variance stands within a covariance. */
static inline size_t gk_variance_at(const gk_mixture *m, size_t j) {
  return m->diagonal ? j : j * (m->d + 1);
}

static inline double *gk_variance(const gk_mixture *m, size_t c, size_t j) {
  return gk_covariance(m, c) + gk_variance_at(m, j);
}

/* Entry (i, j) of a matrix that is stored as the mixture's covariances are. */
static inline double gk_entry(const gk_mixture *m, const double *matrix, size_t i, size_t j) {
  return !m->diagonal ? matrix[i * m->d + j] : i == j ? matrix[i] : 0;
}

static inline size_t gk_parameter_count(const gk_mixture *m) {
  return m->k * (1 + m->d + m->cells) + 1 + 2 * m->d;
}

/* Component c's part of an array that is laid out as the parameters are. */
typedef struct {
  double *weight, *mean, *covariance;
} gk_part;

static inline gk_part gk_part_of(const gk_mixture *m, double *vector, size_t c) {
  return (gk_part){vector + c, vector + m->k + c * m->d, vector + m->k * (1 + m->d) + c * m->cells};
}

static inline double *gk_noise_of(const gk_mixture *m, double *vector) {
  return vector + m->k * (1 + m->d + m->cells);
}

/* Refuses a shape past the limits. */
gmmkl_status gk_check_shape(gmmkl_context *ctx, size_t k, size_t d, bool diagonal);

/* All zeros, to be filled in and then factored. */
gmmkl_status gk_mixture_new(gmmkl_context *ctx, size_t k, size_t d, bool diagonal, gk_mixture *m);

/* Both have the same shape. */
void gk_mixture_copy(gk_mixture *to, const gk_mixture *from);

/* Copies one component with its factors, between mixtures of the same d and storage. */
void gk_component_copy(gk_mixture *to, size_t c, const gk_mixture *from, size_t source);

/* The same for its covariance alone. */
void gk_covariance_copy(gk_mixture *to, size_t c, const gk_mixture *from, size_t source);

/* A new mixture of the same Gaussians. */
gmmkl_status gk_copy_components(gmmkl_context *ctx, const gk_mixture *from, gk_mixture *to);

/* Derives component c's factor, whitener, log determinant and peak. False if its covariance is not
 * positive definite, or if the context has failed. */
bool gk_factorise(gmmkl_context *ctx, gk_mixture *m, size_t c);

/* The peak alone, after a change of weight. */
void gk_set_peak(gk_mixture *m, size_t c);

/* `box` is read only if the share is above 0. */
void gk_set_noise(gk_mixture *m, double share, const double *box);

/* Checks and copies a model, with weights that sum to 1, and factors it. */
gmmkl_status gk_prepare(gmmkl_context *ctx, const gmmkl_model *model, gk_mixture *m);

/* Removes components of weight 0, in place. What is left cannot be copied whole. */
void gk_drop_empty(gk_mixture *m);

/* The same mixture in the other storage; going to diagonal keeps the variances only. If it has that
 * storage already, the arrays are shared. */
gmmkl_status gk_with_storage(gmmkl_context *ctx, const gk_mixture *m, bool diagonal,
                             gk_mixture *result);

/* A public view of the mixture's arrays. */
static inline gmmkl_model gk_view(const gk_mixture *m) {
  return (gmmkl_model){m->k,
                       m->d,
                       m->diagonal,
                       m->weights,
                       m->means,
                       .covariances = m->covariances,
                       .noise = *m->noise,
                       .noise_box = *m->noise > 0 ? m->noise_box : NULL};
}

/* Writes log(weight * density) of each component for a block of rows (see kernels.h), as a block of
 * k terms per row. `scratch` has gk_scratch_size(d) numbers. */
gmmkl_status gk_log_terms(gmmkl_context *ctx, const gk_mixture *m, const double *x, size_t rows,
                          double *scratch, double *terms);

/* The noise as one more term of such a block: the log of its odds, over the volume of the sides
 * that each row has values for. The sum of all k + 1 terms, times 1 - noise, is the density. `x`
 * may be NULL if the rows are complete. */
void gk_noise_term(const gk_mixture *m, const double *x, size_t rows, double *out);

/* One component's, with another mean and offset: out = offset - (Mahalanobis distance)^2 / 2. */
void gk_log_term(const gk_mixture *m, size_t c, const double *mean, double offset, const double *x,
                 size_t rows, double *scratch, double *out);

/* Replaces x by component c's whitener times it, and gives the squared length of that. */
double gk_whiten(const gk_mixture *m, size_t c, double *x);

/* out = lower' x, for one of the mixture's factors or whiteners. */
void gk_times_transposed(const gk_mixture *m, const double *lower, const double *x, double *out);

/* out = shift + lower z, for one of the mixture's factors or whiteners, and blocks that do not
 * overlap. */
void gk_map_block(const gk_mixture *m, const double *lower, const double *shift, const double *z,
                  size_t rows, double *out);

static inline void gk_colour(const gk_mixture *m, size_t c, const double *shift, const double *z,
                             size_t rows, double *out) {
  gk_map_block(m, gk_factor(m, c), shift, z, rows, out);
}

#endif

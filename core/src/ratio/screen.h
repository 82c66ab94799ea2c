/* What the residuals of a fit say about features that it lacks. */
#ifndef GK_SCREEN_H
#define GK_SCREEN_H

#include "ratio/logistic.h"

/* A term, and by how much it would raise the log evidence beyond the cost of having been chosen. */
typedef struct {
  gk_term term;
  double gain, cost;
} gk_proposal;

typedef struct {
  const gk_logistic *fit;
  const gk_features *features;
  double *scores;    /* for each feature, its sum with the residuals and with each draw of noise */
  double *variances; /* of each one's score, were the rows independent */
} gk_screening;

/* The evidence for one variance in a chi-squared statistic with m degrees of freedom. A noise that
 * was measured on few units makes it an F statistic. */
static inline double gk_evidence(double chi_squared, double m, double freedom) {
  if (isfinite(freedom)) chi_squared = m * (freedom + 1) * log1p(chi_squared / m / (freedom + 0.5));
  return chi_squared > m ? (chi_squared - m - m * log(chi_squared / m)) / 2 : 0;
}

/* The fit's noise must be drawn. */
gmmkl_status gk_screen(gmmkl_context *ctx, const gk_logistic *fit, const gk_features *features,
                       gk_screening *screening);

typedef struct {
  double chi_squared, freedom;
  double noise; /* how many times that of independent, complete rows, where it is strongest */
  double design_effect; /* the same on average, and without the gaps */
} gk_signal;

/* `column` is the one that the features concern, or GK_NO_COLUMN. */
gk_signal gk_signal_in(const gk_screening *screening, gk_range range, size_t column);

/* What gaps do to the noise in a column, or in all of the features' columns. */
double gk_gap_noise(const gk_features *features, size_t column);

/* Each of these leaves the gain at 0 if it finds nothing. */

/* The directions in which the spread differs, from a piece of products. */
gmmkl_status gk_find_directions(gmmkl_context *ctx, const gk_screening *screening,
                                const gk_piece *piece, gk_proposal *proposal);

/* The box in which the residuals are largest. `bins` are those of gk_bin_rows(). */
gmmkl_status gk_find_box(gmmkl_context *ctx, const gk_screening *screening, const uint8_t *bins,
                         gk_proposal *proposal);
gmmkl_status gk_bin_rows(gmmkl_context *ctx, const gk_features *features, gk_pool_rows rows,
                         uint8_t **bins);

#endif

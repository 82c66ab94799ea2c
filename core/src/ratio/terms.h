/* The terms of a log ratio: features that were made beforehand, or found from the labels. */
#ifndef GK_TERMS_H
#define GK_TERMS_H

#include "ratio/features.h"

enum { GK_BINS = 128, GK_MOST_CUTS = 3 };

/* The rows that lie in an allowed bin of each of a few columns. */
typedef struct {
  size_t count;
  struct {
    size_t column;
    bool allowed[GK_BINS];
  } cuts[GK_MOST_CUTS];
} gk_box;

static inline uint8_t gk_bin_of(const gk_pool_column *column, uint32_t code) {
  return (uint8_t)(column->count <= GK_BINS || !column->measured
                       ? code % GK_BINS
                       : (uint32_t)(column->ranks[code] * GK_BINS));
}

typedef struct {
  const gk_features *features;
  size_t size;
  gk_range range;           /* those features, */
  const double *directions; /* or else the squares along `size` unit vectors, */
  size_t frame;             /* in this frame, */
  const gk_box *box;        /* or else one indicator */
  /* The factor by which gaps, or being chosen from the labels, raise each feature's noise. */
  double noise;
  /* Its design effect before it was fitted. A term that tells few subjects apart leaves them no
   * residuals, and would then seem to have no noise. */
  double least_design_effect;
  bool fixed; /* its prior variance stays as it starts, whatever the evidence */
} gk_term;

/* How much of a sheet it reads. */
size_t gk_lines_for(const gk_term *term);

/* Writes a line for each of the term's features, for the rows from `from` on, whose sheet it is. */
void gk_write_term(const gk_term *term, gk_pool_rows rows, size_t from, const double *sheet,
                   double *out);

/* Moves what the term points to into the context. */
gmmkl_status gk_own_term(gmmkl_context *ctx, gk_term *term);

/* A fitted log ratio. Its terms have the coefficients after the first, in order. */
typedef struct {
  size_t count;
  const gk_term *terms;
  const double *beta;
} gk_log_ratio;

/* Writes a line of values at these rows for each of several log ratios. */
gmmkl_status gk_evaluate_ratios(gmmkl_context *ctx, const gk_log_ratio *ratios, size_t count,
                                gk_pool_rows rows, double *out);

#endif

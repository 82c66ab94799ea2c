#include "divergence/integrate/near_terms.h"

#include <math.h>

#include "linalg/linalg.h"
#include "model/closed_forms.h"

/* A term this many nats below another is less than 1e-17 of it. */
static const double UNSEEN = 40;

/* The test costs about four terms, and a twentieth of each term of a whole block. */
enum { FEWEST_COMPONENTS = 12, FEWEST_ROWS = GK_BLOCK / 2 };

size_t gk_terms_scratch(const gk_mixture *m) {
  return (m->diagonal ? 0 : GK_TILE * gk_stride(m->d)) + 3 * m->d + m->k;
}

bool gk_may_skip(const gk_mixture *m, size_t rows) {
  return m->k >= FEWEST_COMPONENTS && rows >= FEWEST_ROWS;
}

static void write_term(const gk_mixture *m, size_t c, const gk_points_about *at, size_t rows,
                       double *scratch, double *out) {
  double *shift = scratch + (m->diagonal ? 0 : GK_TILE * gk_stride(m->d));
  const double *mean = gk_mean(m, c);
  for (size_t j = 0; j < m->d; j++) shift[j] = mean[j] - at->origin[j];
  gk_log_term(m, c, shift, m->log_peaks[c], at->x, rows, scratch, out);
}

const double *gk_term(const gk_near_terms *terms, size_t c, const gk_points_about *at, size_t rows,
                      double *scratch, double *spare) {
  if (terms->places[c] != SIZE_MAX) return terms->columns + terms->places[c] * GK_BLOCK;
  write_term(terms->mixture, c, at, rows, scratch, spare);
  return spare;
}

/* The most that component c's log density can be at any of the points, and in `central` its term at
 * the origin. There, let u be the origin in c's standard coordinates. A point's distance from c is
 * at least that along u, which changes by |factor' whitener' u| / |u| per unit of radius. */
static double log_ceiling(const gk_mixture *m, size_t c, const gk_points_about *at, double *scratch,
                          double *central) {
  const gk_mixture *from = at->source.mixture;
  double *u = scratch, *pull = u + m->d, *slope = pull + m->d;
  const double square = gk_mahalanobis(from, at->source.component, m, c, u);
  *central = m->log_peaks[c] - 0.5 * square;
  if (0.5 * square < UNSEEN) return INFINITY; /* too near to be worth the rest of the test */
  gk_times_transposed(m, gk_whitener(m, c), u, pull);
  gk_times_transposed(from, gk_factor(from, at->source.component), pull, slope);
  const double nearest = square - at->radius * sqrt(gk_dot(slope, slope, m->d));
  return -gk_entropy(m, c) + 0.5 * ((double)m->d - (nearest > 0 ? nearest / square * nearest : 0));
}

static gmmkl_status add_column(gmmkl_context *ctx, const gk_points_about *at, size_t rows,
                               double *scratch, gk_near_terms *terms, size_t c) {
  write_term(terms->mixture, c, at, rows, scratch, terms->columns + terms->count * GK_BLOCK);
  terms->components[terms->count] = c;
  terms->places[c] = terms->count++;
  return gk_poll(ctx, (double)(rows * (terms->mixture->cells + 30)));
}

/* The bounds leave the weights out, since a rare component's density is wanted for itself. */
static gmmkl_status add_near_columns(gmmkl_context *ctx, const gk_points_about *at, size_t rows,
                                     double *scratch, gk_near_terms *terms) {
  const gk_mixture *m = terms->mixture;
  double *ceilings = scratch + gk_terms_scratch(m) - m->k, best = -INFINITY;
  size_t largest = 0;
  for (size_t c = 0; c < m->k; c++) {
    double central = 0;
    ceilings[c] = log_ceiling(m, c, at, scratch, &central);
    terms->places[c] = SIZE_MAX;
    largest = central > best ? c : largest;
    best = central > best ? central : best;
    GK_TRY(gk_poll(ctx, 10 * (double)m->cells));
  }
  GK_TRY(add_column(ctx, at, rows, scratch, terms, largest));
  const double least = gk_least(terms->columns, rows);
  for (size_t c = 0; c < m->k; c++)
    if (c != largest && !(ceilings[c] < least - UNSEEN))
      GK_TRY(add_column(ctx, at, rows, scratch, terms, c));
  return GMMKL_OK;
}

gmmkl_status gk_find_near_terms(gmmkl_context *ctx, const gk_points_about *at, size_t rows,
                                double *scratch, gk_near_terms *terms) {
  terms->count = 0;
  if (at->radius > 0 && gk_may_skip(terms->mixture, rows))
    GK_TRY(add_near_columns(ctx, at, rows, scratch, terms));
  else
    for (size_t c = 0; c < terms->mixture->k; c++)
      GK_TRY(add_column(ctx, at, rows, scratch, terms, c));
  if (terms->count > 0)
    gk_kernels()->log_sum_exp(terms->columns, terms->count, rows, terms->log_total);
  return GMMKL_OK;
}

/* The constants were set by the coverage measured on pairs with exact answers, narrow components
 * inside wide ones above all: see tests/core/test_auto.c. */
#include "divergence/integrate/error_floor.h"

#include "linalg/linalg.h"

static const double TAKEOVER = 1.2; /* nats, where a component of like width takes over */
static const double KINK =
    0.6; /* of y's own spread, where one distant component replaces another */
static const double SPIKE_DEPTH = 4; /* per nat of a spike's height */
/* A lower spike is broad enough to be seen, and a higher one too thin to hold any mass. */
static const double LOWEST_SPIKE = 2, HIGHEST_SPIKE = 10;
static const double HITS_TO_TRUST = 4;
static const double TAIL_SQUARE = 5; /* what the squared length of a draw there exceeds d by */

/* How many nats the narrowest component's peak stands above the source's. */
static double spike(const gk_draw_source *source, const gk_mixture *m) {
  const double least = gk_least(m->log_dets, m->k);
  return fmin(HIGHEST_SPIKE, fmax(0, 0.5 * (source->mixture->log_dets[source->component] - least)));
}

/* The source's volume over the thinnest component's is at most this, by tr(P_c S) and the
 * inequality of the means. */
static double rarity_in(const gk_draw_source *source, const gk_side *side) {
  const gk_mixture *from = source->mixture, *m = &side->mixture;
  const double *covariance = gk_covariance(from, source->component);
  const bool alike = from->diagonal == m->diagonal;
  double largest = 0;
  for (size_t c = 0; c < m->k; c++) {
    const double *precision = side->precisions + c * m->cells;
    double trace = alike ? gk_dot(precision, covariance, m->cells) : 0;
    for (size_t j = 0; !alike && j < m->d; j++)
      trace += precision[gk_variance_at(m, j)] * covariance[gk_variance_at(from, j)];
    largest = fmax(largest, trace);
  }
  return pow(largest / (double)m->d, 0.5 * (double)m->d);
}

double gk_rarity(const gk_pair *pair, const gk_draw_source *source) {
  return fmax(rarity_in(source, pair->f), rarity_in(source, pair->g));
}

static double spike_depth(double height) {
  return TAKEOVER + SPIKE_DEPTH * fmax(0, height - LOWEST_SPIKE);
}

double gk_deepest_spike(void) { return spike_depth(HIGHEST_SPIKE); }

/* A balanced integrand is flat where g is the larger, so g's spikes do not count there. */
gk_error_floor gk_error_floor_of(const gk_integral *integral, const gk_draw_source *source,
                                 double rarity, double sd) {
  const gk_pair *pair = integral->pair;
  const double d = (double)source->mixture->d, w = gk_widening(source->mixture->d);
  const double height = fmax(spike(source, &pair->f->mixture),
                             integral->form == GK_DIRECT ? spike(source, &pair->g->mixture) : 0);
  const gk_depths known = {integral->depth, integral->depth},
                  guessed = {TAKEOVER + KINK * sd, spike_depth(height)};
  return (gk_error_floor){.depths = integral->depth > 0 ? known : guessed,
                          .rarity = rarity,
                          .in_tail = pow(w, d) * exp(-0.5 * (w * w - 1) * (d + TAIL_SQUARE))};
}

double gk_unseen_error(gk_error_floor spot, gk_depths limits, double draws) {
  const double if_thin = fmin(1, HITS_TO_TRUST * spot.rarity / draws);
  return fmax(spot.in_tail * fmin(spot.depths.tail, limits.tail),
              if_thin * fmin(spot.depths.thin, limits.thin)) /
         draws;
}

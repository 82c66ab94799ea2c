#include "divergence/pair/point_masses.h"

#include "base/memory.h"
#include "model/closed_forms.h"

/* A mark does not say in which variables its component collapsed. They are those where it is at
 * most this part as wide as the widest ordinary component. A mass at the edge of 50 clipped values
 * comes to 0.2, and is narrower in any larger sample. */
static const double NARROW = 0.25;

static double sd_of(const gk_mixture *m, size_t c, size_t j) { return sqrt(*gk_variance(m, c, j)); }

/* The widest ordinary component's sd or, if all have collapsed, the whole mixture's. */
static double usual_sd(const gk_side *side, size_t j) {
  const gk_mixture *m = &side->mixture;
  double widest = 0, mean = 0, whole = 0;
  for (size_t c = 0; c < m->k; c++) {
    if (!side->collapsed[c]) widest = fmax(widest, sd_of(m, c, j));
    mean += m->weights[c] * gk_mean(m, c)[j];
  }
  for (size_t c = 0; widest == 0 && c < m->k; c++)
    whole = hypot(whole, sqrt(m->weights[c]) * hypot(sd_of(m, c, j), gk_mean(m, c)[j] - mean));
  return fmax(widest, whole);
}

static bool is_mass(const gk_side *side, size_t c, size_t j, double usual) {
  return side->collapsed[c] && sd_of(&side->mixture, c, j) <= NARROW * usual;
}

/* The largest variance of the side's masses at `place`, or 0. Nearby rows pull a mass's mean by a
 * fraction of its sd, while the next value of a grid is sqrt(12) sds away or more. */
static double variance_at(const gk_side *side, size_t j, double usual, double place, double sd) {
  const gk_mixture *m = &side->mixture;
  double largest = 0;
  for (size_t c = 0; c < m->k; c++)
    if (is_mass(side, c, j, usual) && fabs(gk_mean(m, c)[j] - place) <= fmax(sd, sd_of(m, c, j)))
      largest = fmax(largest, *gk_variance(m, c, j));
  return largest;
}

/* Widens component c's shared masses in `copy`. True if it has some, and no others. */
static bool widen(const gk_side *own, const gk_side *other, const double *usual, size_t c,
                  gk_mixture *copy) {
  size_t masses = 0, shared = 0;
  for (size_t j = 0; j < copy->d; j++) {
    if (!is_mass(own, c, j, usual[j])) continue;
    const double place = gk_mean(copy, c)[j], sd = sd_of(&own->mixture, c, j);
    const double theirs = variance_at(other, j, usual[j], place, sd);
    masses++;
    shared += theirs > 0;
    if (theirs > 0)
      *gk_variance(copy, c, j) = fmax(theirs, variance_at(own, j, usual[j], place, sd));
  }
  return masses > 0 && shared == masses;
}

static gmmkl_status widen_side(gmmkl_context *ctx, const gk_side *own, const gk_side *other,
                               const double *usual, const gk_side **side, bool *floored) {
  const gk_mixture *m = &own->mixture;
  gk_mixture copy;
  GK_TRY(gk_copy_components(ctx, m, &copy));
  for (size_t c = 0; c < m->k; c++) {
    if (!own->collapsed[c]) continue;
    if (!widen(own, other, usual, c, &copy)) *floored = true;
    GK_TRY(gk_poll(ctx, 20 * (double)(m->d * (m->k + other->mixture.k))));
    if (!gk_factorise(ctx, &copy, c)) return gk_fail_singular(ctx);
  }
  return gk_side_new(ctx, &copy, side);
}

gmmkl_status gk_share_widths(gmmkl_context *ctx, gk_pair *pair, bool *floored) {
  const gk_side *f = pair->f, *g = pair->g;
  *floored = !f->collapsed != !g->collapsed;
  if (!f->collapsed || !g->collapsed) return GMMKL_OK;
  double *usual = GK_NEW(ctx, double, f->mixture.d);
  GK_TRY(ctx->status);
  for (size_t j = 0; j < f->mixture.d; j++) {
    usual[j] = fmax(usual_sd(f, j), usual_sd(g, j));
    GK_TRY(gk_poll(ctx, 50 * (double)(f->mixture.k + g->mixture.k)));
  }
  GK_TRY(widen_side(ctx, f, g, usual, &pair->f, floored));
  return widen_side(ctx, g, f, usual, &pair->g, floored);
}

#include "divergence/pair/simplify.h"

#include <float.h>
#include <math.h>

#include "base/memory.h"
#include "model/variables.h"

static const double ROUNDING = 8 * DBL_EPSILON;

/* With full covariances in this many, draws can take seconds. */
enum { MANY_VARIABLES = 24 };

static double entry(const gk_mixture *m, size_t c, size_t i, size_t j) {
  return gk_entry(m, gk_covariance(m, c), i, j);
}

static bool same_variable(const gk_mixture *f, size_t a, const gk_mixture *g, size_t b, size_t j) {
  const double variance = entry(f, a, j, j);
  return fabs(variance - entry(g, b, j, j)) <= ROUNDING * variance &&
         fabs(gk_mean(f, a)[j] - gk_mean(g, b)[j]) <= ROUNDING * sqrt(variance);
}

static bool same_component(const gk_mixture *f, size_t a, const gk_mixture *g, size_t b) {
  for (size_t j = 0; j < f->d; j++)
    if (!same_variable(f, a, g, b, j)) return false;
  for (size_t i = 0; i < f->d && !(f->diagonal && g->diagonal); i++)
    for (size_t j = 0; j < i; j++)
      if (fabs(entry(f, a, i, j) - entry(g, b, i, j)) > ROUNDING * fabs(entry(f, a, i, j)))
        return false;
  return true;
}

/* The weight that g gives to f's component a. */
static double weight_in(gmmkl_context *ctx, const gk_mixture *g, const gk_mixture *f, size_t a) {
  double weight = 0;
  for (size_t b = 0; b < g->k && gk_poll(ctx, (double)g->cells) == GMMKL_OK; b++)
    if (same_component(f, a, g, b)) weight += g->weights[b];
  return weight;
}

static bool contains(gmmkl_context *ctx, const gk_mixture *g, const gk_mixture *f) {
  const double slack = ROUNDING * (double)(f->k + g->k);
  for (size_t a = 0; a < f->k && ctx->status == GMMKL_OK; a++) {
    const double there = weight_in(ctx, g, f, a);
    if (there == 0 || fabs(there - weight_in(ctx, f, f, a)) > slack * there) return false;
  }
  return true;
}

bool gk_same_density(gmmkl_context *ctx, const gk_mixture *f, const gk_mixture *g) {
  return (contains(ctx, g, f) && contains(ctx, f, g)) || ctx->status != GMMKL_OK;
}

/* Leaves `m` with arrays of its own if it had repeats. */
static gmmkl_status merge_repeats(gmmkl_context *ctx, gk_mixture *m) {
  const gk_mixture from = *m;
  for (size_t c = 0; c < from.k; c++) {
    size_t first = 0;
    while (first < c && !same_component(&from, first, &from, c)) first++;
    GK_TRY(gk_poll(ctx, (double)(c * m->d)));
    if (first == c) continue;
    if (m->weights == from.weights) GK_TRY(gk_copy_components(ctx, &from, m));
    m->weights[first] += from.weights[c];
    m->weights[c] = 0;
    gk_set_peak(m, first);
  }
  gk_drop_empty(m);
  return GMMKL_OK;
}

/* Whether variable j is as in the reference's first component throughout m, and uncorrelated. */
static bool is_idle(const gk_mixture *m, const gk_mixture *reference, size_t j) {
  for (size_t c = 0; c < m->k; c++) {
    if (!same_variable(reference, 0, m, c, j)) return false;
    for (size_t i = 0; i < m->d && !m->diagonal; i++)
      if (i != j && entry(m, c, j, i) != 0) return false;
  }
  return true;
}

static gmmkl_status drop_idle(gmmkl_context *ctx, gk_mixture *both) {
  size_t *kept = GK_NEW(ctx, size_t, both->d), count = 0;
  GK_TRY(ctx->status);
  for (size_t j = 0; j < both->d; j++) {
    if (!is_idle(&both[0], both, j) || !is_idle(&both[1], both, j)) kept[count++] = j;
    GK_TRY(gk_poll(ctx, (double)(both[0].k * both[0].cells + both[1].k * both[1].cells) /
                            (double)both->d));
  }
  if (count == both->d) return GMMKL_OK;
  for (size_t i = 0; i < 2; i++) {
    gmmkl_model model = gk_view(&both[i]);
    GK_TRY(gk_pick_variables(ctx, &model, kept, gk_max(count, 1), &model));
    GK_TRY(gk_prepare(ctx, &model, &both[i]));
  }
  return GMMKL_OK;
}

gmmkl_status gk_simplify(gmmkl_context *ctx, gk_pair *pair) {
  gk_mixture both[] = {pair->f->mixture, pair->g->mixture};
  for (size_t i = 0; i < 2; i++) GK_TRY(merge_repeats(ctx, &both[i]));
  GK_TRY(drop_idle(ctx, both));
  const bool diagonal = both[0].diagonal && both[1].diagonal;
  if (!diagonal && both->d >= MANY_VARIABLES && both[0].k + both[1].k > 2)
    GK_TRY(gk_keep_differing_directions(ctx, both));
  if (both[0].weights != pair->f->mixture.weights) GK_TRY(gk_side_new(ctx, &both[0], &pair->f));
  if (both[1].weights != pair->g->mixture.weights) GK_TRY(gk_side_new(ctx, &both[1], &pair->g));
  return GMMKL_OK;
}

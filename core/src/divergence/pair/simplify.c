#include "divergence/pair/simplify.h"

#include <float.h>
#include <math.h>

#include "base/memory.h"
#include "model/variables.h"

static const double ROUNDING = 8 * DBL_EPSILON;

/* With full covariances in this many, draws can take seconds. */
enum { MANY_VARIABLES = 24 };

static double entry(const gk_mixture *m, size_t c, size_t i, size_t j) {
  if (!m->diagonal) return gk_covariance(m, c)[i * m->d + j];
  return i == j ? gk_covariance(m, c)[i] : 0;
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

static size_t first_like(const gk_mixture *among, size_t count, const gk_mixture *m, size_t c) {
  size_t at = 0;
  while (at < count && !same_component(among, at, m, c)) at++;
  return at;
}

static gmmkl_status merge_repeats(gmmkl_context *ctx, gk_mixture *m) {
  size_t distinct = 0;
  for (size_t c = 0; c < m->k; c++) {
    distinct += first_like(m, c, m, c) == c;
    GK_TRY(gk_poll(ctx, (double)(c * m->d)));
  }
  if (distinct == m->k) return GMMKL_OK;
  const gk_mixture from = *m;
  GK_TRY(gk_mixture_new(ctx, from.k, from.d, from.diagonal, m));
  m->k = 0;
  for (size_t c = 0; c < from.k; c++) {
    const size_t at = first_like(m, m->k, &from, c);
    if (at == m->k)
      gk_component_copy(m, m->k++, &from, c);
    else
      m->weights[at] += from.weights[c];
    gk_set_peak(m, at);
    GK_TRY(gk_poll(ctx, (double)(c * m->d)));
  }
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

gmmkl_status gk_simplify(gmmkl_context *ctx, const gk_pair *pair, gk_side *sides, gk_pair *simple) {
  gk_mixture both[] = {pair->f->mixture, pair->g->mixture};
  for (size_t i = 0; i < 2; i++) GK_TRY(merge_repeats(ctx, &both[i]));
  GK_TRY(drop_idle(ctx, both));
  const bool diagonal = both[0].diagonal && both[1].diagonal;
  if (!diagonal && both->d >= MANY_VARIABLES && both[0].k + both[1].k > 2)
    GK_TRY(gk_keep_differing_directions(ctx, both));
  *simple = *pair;
  if (both[0].weights == pair->f->mixture.weights && both[1].weights == pair->g->mixture.weights)
    return GMMKL_OK;
  for (size_t i = 0; i < 2; i++) GK_TRY(gk_side_new(ctx, &both[i], &sides[i]));
  simple->f = &sides[0];
  simple->g = &sides[1];
  return GMMKL_OK;
}

/* A balanced integral gives each source the part of the integrand that its weight says. A rare
 * component would then leave most of its own region to common ones, whose draws never go there. So
 * rare sources are lifted to a least weight a_s, and y is scaled by (f + g) / sum_s a_s N_s. */
#include "divergence/integrate/strata.h"

#include "base/parallel.h"
#include "divergence/integrate/memo.h"

static const double LEAST_SHARE = 0.25; /* of an equal weight */
static const double MOST_LIFT = 1e300;

double gk_stratum_weight(const gk_integral *integral, size_t s) {
  const gk_draw_source *source = integral->sources + s;
  if (integral->form != GK_BALANCED) return source->weight;
  return fmin(fmax(source->weight, LEAST_SHARE / (double)source->mixture->k),
              MOST_LIFT * source->weight);
}

gmmkl_status gk_make_room(gmmkl_context *ctx, gk_strata *work, size_t blocks) {
  const gk_pair *pair = work->integral->pair;
  const size_t slots = gk_worth_threads(gk_block_cost(pair, blocks)) ? ctx->threads : 1;
  if (slots <= work->slots) return ctx->status;
  work->slots = slots;
  return gk_block_spaces(ctx, pair, slots, &work->spaces);
}

/* to += exp(log_term + log_factor - top). */
static void add_term(const double *log_term, double log_factor, const double *top, double *to) {
  double term[GK_BLOCK];
  for (size_t i = 0; i < GK_BLOCK; i++) term[i] = log_term[i] - top[i] + log_factor;
  gk_kernels()->exp(term, GK_BLOCK, term);
  gk_kernels()->add_scaled(to, 1, term, GK_BLOCK);
}

static size_t next_lifted(const gk_integral *integral, size_t s) {
  while (s < integral->count && gk_stratum_weight(integral, s) == integral->sources[s].weight) s++;
  return s;
}

static bool has_column(const gk_block_space *space, size_t s) {
  const size_t k = space->pair->f->mixture.k;
  return (s < k ? space->f.places[s] : space->g.places[s - k]) != SIZE_MAX;
}

static void allow_for_lifts(const gk_integral *integral, gk_block_space *space) {
  size_t s = next_lifted(integral, 0);
  if (s == integral->count) return;
  double top[GK_BLOCK], both[GK_BLOCK] = {0}, added[GK_BLOCK] = {0}, spare[GK_BLOCK];
  const double *log_f = space->f.log_total, *log_g = space->g.log_total;
  for (size_t i = 0; i < GK_BLOCK; i++) top[i] = log_f[i] > log_g[i] ? log_f[i] : log_g[i];
  add_term(log_f, 0, top, both);
  add_term(log_g, 0, top, both);
  for (; s < integral->count; s = next_lifted(integral, s + 1)) {
    const double weight = integral->sources[s].weight;
    if (!has_column(space, s)) continue;
    add_term(gk_term_column(space, s, GK_BLOCK, spare),
             log((gk_stratum_weight(integral, s) - weight) / weight), top, added);
  }
  for (size_t i = 0; i < GK_BLOCK; i++) space->y[i] *= both[i] / (both[i] + added[i]);
}

gmmkl_status gk_stratum_block(gmmkl_context *ctx, const gk_strata *work, gk_block_space *space,
                              size_t s, bool pilot, size_t block) {
  const gk_draw_source *source = work->integral->sources + s;
  const uint64_t seed = gk_child_seed(work->seed, 2 * s + pilot);
  const uint64_t key = gk_child_seed(seed, block);
  if (!gk_recall(space, source, key)) {
    gk_sobol_block(&work->sobol, seed, block, space->z);
    GK_TRY(gk_draw(ctx, space, source, gk_widening(work->sobol.d), GK_BLOCK));
    gk_remember(space, key);
  }
  GK_TRY(gk_evaluate_g(ctx, space, GK_BLOCK));
  work->integral->y(space, GK_BLOCK, space->y);
  if (work->integral->form == GK_BALANCED) allow_for_lifts(work->integral, space);
  return GMMKL_OK;
}

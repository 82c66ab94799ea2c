#include "compare/resample.h"

#include <string.h>

#include "base/memory.h"
#include "fit/ties/component_rules.h"
#include "samples/units.h"
#include "samples/urn.h"

gmmkl_status gk_pool_samples(gmmkl_context *ctx, const gmmkl_data *x, const gmmkl_data *y,
                             const gmmkl_options *options, const char *purpose, uint64_t seed,
                             gk_pool *pool) {
  *pool = (gk_pool){.purpose = purpose, .seed = seed};
  GK_TRY(gk_stack_samples(ctx, x, y, options, pool));
  GK_TRY(gk_close_pool(ctx, pool));
  return gk_units_from_rows(ctx, pool);
}

void gk_deal(const gk_units *units, size_t groups, gk_random *random, double *hands) {
  const size_t count = units->count;
  if (!random) {
    memset(hands, 0, groups * count * sizeof *hands);
    for (size_t u = 0; u < count; u++) hands[units->group[u] * count + u] = units->copies[u];
    return;
  }
  double *rest = memcpy(hands + (groups - 1) * count, units->copies, count * sizeof *hands);
  for (size_t g = 0; g + 1 < groups; g++) {
    double *hand = hands + g * count;
    for (size_t s = 0; s < units->strata; s++) {
      const size_t from = units->stratum_starts[s], to = units->stratum_starts[s + 1];
      gk_draw_from_urn(rest + from, to - from, units->quotas[s * groups + g], random, hand + from);
    }
    for (size_t u = 0; u < count; u++) rest[u] -= hand[u];
  }
}

gmmkl_status gk_weighted_part(gmmkl_context *ctx, const gk_rows *all, const double *weights,
                              gk_rows *part) {
  size_t count = 0, complete = 0;
  for (size_t i = 0; i < all->data.rows; i++) count += weights[gk_position(&all->data, i)] > 0;
  size_t *index = GK_NEW(ctx, size_t, count);
  GK_TRY(gk_poll(ctx, 40 * (double)all->data.rows));
  GK_TRY(ctx->status);
  for (size_t i = 0, listed = 0; listed < count; i++) {
    index[listed] = gk_position(&all->data, i);
    listed += weights[index[listed]] > 0;
    if (i < all->complete) complete = listed;
  }
  *part =
      (gk_rows){.data = all->data, .weights = all->weights ? weights : NULL, .complete = complete};
  part->data.index = index;
  part->data.rows = count;
  return GMMKL_OK;
}

/* The rows of the units in a hand, in the pool's order. */
static gmmkl_status gather(gmmkl_context *ctx, const gk_pool *pool, const double *hand,
                           gk_rows *side) {
  const gk_units *units = &pool->units;
  const gk_rows *all = &pool->rows;
  double *weights = GK_NEW(ctx, double, pool->extent);
  GK_TRY(ctx->status);
  for (size_t u = 0; u < units->count; u++) {
    const size_t from = units->starts ? units->starts[u] : u,
                 to = units->starts ? units->starts[u + 1] : u + 1;
    for (const size_t *at = units->positions + from; at < units->positions + to; at++)
      weights[*at] = hand[u] * (all->weights ? all->weights[*at] / units->copies[u] : 1);
  }
  return gk_weighted_part(ctx, all, weights, side);
}

gmmkl_status gk_split_pool(gmmkl_context *ctx, const gk_pool *pool, size_t number, gk_rows *sides) {
  gk_random random = gk_random_stream(gk_child_seed(pool->seed, GK_SEED_SPLITS), number);
  double *hands = GK_NEW(ctx, double, gk_times(pool->groups, pool->units.count));
  GK_TRY(ctx->status);
  gk_deal(&pool->units, pool->groups, number > 0 ? &random : NULL, hands);
  for (size_t g = 0; g < pool->groups; g++) {
    GK_TRY(gather(ctx, pool, hands + g * pool->units.count, &sides[g]));
    sides[g].data.label = pool->names[g];
  }
  return GMMKL_OK;
}

gmmkl_status gk_read_refit(gmmkl_context *ctx, const gk_pool *pool, gmmkl_packet outcome,
                           gk_refit *refit) {
  GK_TRY(gk_publish(ctx, outcome, &pool->plan, gk_columns_of(&pool->rows.data), &refit->fit,
                    &refit->concerns));
  return gk_prepare(ctx, &refit->fit.model, &refit->mixture);
}

gmmkl_status gk_fit_pool(gmmkl_context *ctx, const gk_pool *pool, gk_refit *refit) {
  gmmkl_packet outcome;
  GK_TRY(gk_fit_quietly(ctx, &pool->plan, pool->rows, &pool->columns,
                        gk_child_seed(pool->seed, GK_SEED_FIT), &outcome));
  GK_TRY(gk_read_refit(ctx, pool, outcome, refit));
  gk_row_floors row_floors;
  refit->rules = gk_with_floors(pool->plan.rules[refit->concerns.chosen], &pool->columns);
  refit->rules.factors = refit->fit.factors;
  GK_TRY(gk_with_storage(ctx, &refit->mixture, gk_stored_diagonal(refit->rules.family),
                         &refit->mixture));
  refit->rules.objective.centre = gk_clone(ctx, &refit->mixture, 1, sizeof(gk_mixture));
  GK_TRY(gk_row_floors_new(ctx, &pool->columns, &pool->rows, 1, &row_floors));
  return gk_set_component_rules(ctx, &row_floors, &refit->mixture, 1, &refit->rules);
}

gmmkl_status gk_fit_from(gmmkl_context *ctx, const gk_pool *pool, const gk_rows *rows,
                         const gk_refit *pooled, double prior_rows, gmmkl_fit *fit) {
  gmmkl_options options = *pool->plan.options;
  options.given[GK_START] = (gmmkl_value){.kind = GMMKL_MODEL, .model = &pooled->fit.model};
  gk_rules rules = pool->plan.rules[pooled->concerns.chosen];
  rules.factors = pooled->fit.factors;
  rules.objective.prior_rows = prior_rows;
  rules.objective.centre = &pooled->mixture;
  gk_fit_plan plan = pool->plan;
  plan.options = &options;
  plan.count = 1;
  plan.automatic = plan.open_factors = false;
  plan.rules = &rules;
  plan.largest.k = rules.k;
  plan.start_kind = GK_FROM_MODEL;
  gmmkl_packet outcome;
  GK_TRY(gk_fit_quietly(ctx, &plan, *rows, &pool->columns, 0, &outcome));
  return gk_publish(ctx, outcome, &plan, gk_columns_of(&rows->data), fit, &(gk_concerns){0});
}

gmmkl_status gk_climb(gmmkl_context *ctx, const gk_rules *rules, const gk_rows *rows,
                      gk_stopping stopping, gk_mixture *m, double *loglik) {
  const gk_mark mark = gk_mark_now(ctx);
  gk_em em;
  gk_pass *pass = NULL;
  GK_TRY(gk_em_new(ctx, rules, m->d, &em));
  GK_TRY(gk_pass_new(ctx, rows, m, &pass));
  gk_em_start(&em, m, stopping);
  GK_TRY(gk_em_run(ctx, &em, pass, SIZE_MAX));
  gk_mixture_copy(m, &em.current);
  if (loglik) *loglik = em.loglik;
  gk_release(ctx, mark);
  return GMMKL_OK;
}

bool gk_forgive_unfitted(gmmkl_context *ctx) {
  if (ctx->status != GMMKL_CANNOT_FIT) return false;
  ctx->status = GMMKL_OK;
  return true;
}

gk_option gk_integration_option(const gmmkl_options *options) {
  static const gk_option all[] = {GK_METHOD, GK_DRAWS, GK_TOL};
  for (size_t i = 0; i < GK_COUNT(all); i++)
    if (gk_given(options, all[i])) return all[i];
  return GK_OPTION_COUNT;
}

gmmkl_status gk_refuse_integration(gmmkl_context *ctx, const gmmkl_options *options,
                                   const char *job) {
  const gk_option id = gk_integration_option(options);
  if (id == GK_OPTION_COUNT) return GMMKL_OK;
  const gk_option_row *row = gk_option_row_after(options->job, NULL);
  while (row->id != id) row = gk_option_row_after(options->job, row);
  return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                 "\"%s\" is for divergences between models, and has no use in %s",
                 ctx->host.spelling == GMMKL_SPELL_R ? row->r_name : row->matlab_name, job);
}

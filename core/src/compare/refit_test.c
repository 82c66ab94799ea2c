/* The test is exact for any statistic that treats the observed split just as it treats the others.
 * Hence the observed split is merely split number 0, with its own random fits, and floors come from
 * the pooled rows. Among the splits that can be fitted it is still one like any other, so the rest
 * are left out. */
#include "compare/refit_test.h"

#include <math.h>

#include "base/memory.h"
#include "base/share.h"
#include "compare/permutations.h"
#include "compare/refits.h"
#include "samples/study.h"
#include "samples/thinning.h"

typedef struct {
  const gk_pool *pool;
  const gk_plan *comparison;
  gk_fitting fitting;
  gk_units units;
  size_t asked;
} job;

typedef struct {
  gmmkl_fit fit;
  gk_concerns concerns;
} refit;

/* What a split leaves: the mean over all pairs of groups, and for the observed one the fits. */
typedef struct {
  gk_outcome outcome;
  double noise; /* the sum of 1 / sample size */
  size_t fit_count;
  gmmkl_packet *fits;
} split;

static void write_split(gk_writer *out, const void *source) {
  const split *result = source;
  gk_put(out, result->outcome.estimate);
  gk_put(out, result->noise);
  gk_put(out, result->outcome.se);
  gk_put(out, result->outcome.capped);
  gk_put(out, result->outcome.floored);
  for (size_t g = 0; g < result->fit_count; g++) {
    gk_put_size(out, result->fits[g].count);
    gk_put_numbers(out, result->fits[g].numbers, result->fits[g].count);
  }
}

/* The rows of a group's units, shuffled: fits see their order, which at first is the user's. */
static gmmkl_status gather(gmmkl_context *ctx, const job *work, const uint32_t *groups, size_t g,
                           gk_random random, gk_rows *rows, double *size) {
  const gk_units *units = &work->units;
  double *weights = GK_NEW(ctx, double, work->pool->rows), sum = 0, squares = 0;
  size_t *index = GK_NEW(ctx, size_t, work->pool->rows), count = 0;
  GK_TRY(ctx->status);
  for (size_t u = 0; u < units->count; u++)
    for (size_t at = units->starts[u]; groups[u] == g && at < units->starts[u + 1]; at++) {
      if (units->weights[at] == 0) continue;
      const size_t row = units->rows[at], other = gk_random_below(&random, count + 1);
      if (weights[row] == 0) {
        index[count++] = index[other];
        index[other] = row;
      }
      weights[row] += units->weights[at];
      sum += units->weights[at];
      squares += units->weights[at] * work->pool->weights[row] / gk_copies_of(work->pool, row);
    }
  *rows = (gk_rows){work->fitting.rows.data, .weights = work->pool->weighted ? weights : NULL};
  rows->data.index = index;
  rows->data.rows = count;
  rows->data.label = work->pool->names[g];
  *size = work->pool->kind == GK_SUBJECTS ? 1 : sum * sum / squares;
  return GMMKL_OK;
}

static gmmkl_status read_refit(gmmkl_context *ctx, const gk_fitting *fitting, gmmkl_packet outcome,
                               refit *out) {
  return gk_publish(ctx, outcome, &fitting->plan, gk_columns_of(&fitting->rows.data), &out->fit,
                    &out->concerns);
}

static gmmkl_status measure_split(gmmkl_context *ctx, const job *work, size_t number,
                                  split *result) {
  const size_t groups = work->pool->groups;
  const double pairs = (double)groups * (double)(groups - 1) / 2;
  const uint64_t seed = gk_child_seed(gk_child_seed(work->pool->seed, GK_SEED_FITS), number);
  uint32_t *assigned = GK_NEW(ctx, uint32_t, work->units.count);
  refit *fits = GK_NEW(ctx, refit, groups);
  result->fits = GK_NEW(ctx, gmmkl_packet, groups);
  GK_TRY(ctx->status);
  gk_assign_split(&work->units, gk_child_seed(work->pool->seed, GK_SEED_PERMUTATIONS), work->asked,
                  number, assigned);
  for (size_t g = 0; g < groups; g++) {
    gk_rows rows;
    double size = 0;
    GK_TRY(gather(ctx, work, assigned, g, gk_random_stream(seed, groups + 1 + g), &rows, &size));
    GK_TRY(gk_fit_quietly(ctx, &work->fitting.plan, rows, &work->fitting.columns,
                          gk_child_seed(seed, g), &result->fits[g]));
    GK_TRY(read_refit(ctx, &work->fitting, result->fits[g], &fits[g]));
    result->noise += 1 / size;
    for (size_t earlier = 0; earlier < g; earlier++) {
      gk_outcome one;
      GK_TRY(gk_compare_models(ctx, work->comparison, &fits[earlier].fit.model, &fits[g].fit.model,
                               gk_child_seed(seed, groups), &one));
      result->outcome.estimate += one.estimate / pairs;
      result->outcome.se += one.se / pairs;
      result->outcome.capped |= one.capped;
      result->outcome.floored |= one.floored;
    }
  }
  return GMMKL_OK;
}

static gmmkl_status run_split(gmmkl_context *ctx, size_t number, size_t slot, void *shared,
                              gmmkl_packet *packet) {
  (void)slot;
  const job *work = shared;
  const gk_mark mark = gk_mark_now(ctx);
  split result = {.fit_count = number > 0 ? 0 : work->pool->groups};
  if (measure_split(ctx, work, number, &result) != GMMKL_OK) {
    if (number == 0 || !gk_forgive_unfitted(ctx)) return ctx->status;
    result.outcome.estimate = NAN;
  }
  GK_TRY(gk_pack(ctx, write_split, &result, packet));
  gk_release_except(ctx, mark, packet->numbers);
  return GMMKL_OK;
}

static gmmkl_status read_fits(gmmkl_context *ctx, const job *work, gk_reader *in, bool floored,
                              const gmmkl_fit **fits) {
  const gk_pool *pool = work->pool;
  refit *refits = GK_NEW(ctx, refit, pool->groups);
  const gmmkl_model **models = GK_NEW(ctx, const gmmkl_model *, pool->groups);
  for (size_t g = 0; g < pool->groups; g++) {
    gmmkl_packet outcome = {.count = gk_get_size(in, in->rest.count)};
    outcome.numbers = gk_get_numbers(in, outcome.count);
    GK_TRY(ctx->status);
    GK_TRY(read_refit(ctx, &work->fitting, outcome, &refits[g]));
    refits[g].fit.model.label = pool->names[g];
    gk_warn_unconverged(ctx, &refits[g].fit, &refits[g].concerns);
    fits[g] = &refits[g].fit;
    models[g] = &refits[g].fit.model;
  }
  if (floored) gk_warn_collapsed(ctx, models, pool->groups);
  return GMMKL_OK;
}

/* Uneven weights leave each split with sample sizes of its own, and a divergence that
 * comes from fitting alone grows with their inverses. So each is scaled to the observed sizes. */
static gmmkl_status read_null(gmmkl_context *ctx, const job *work, const gmmkl_packet *packets,
                              double noise, gmmkl_test_result *result) {
  const size_t asked = result->permutations;
  double *null = GK_NEW(ctx, double, asked);
  GK_TRY(ctx->status);
  result->permutations = 0;
  for (size_t i = 0; i < asked; i++) {
    gk_reader in = {ctx, packets[i]};
    double value = gk_get(&in);
    value *= pow(noise / gk_get(&in), work->comparison->measure->metric ? 0.5 : 1);
    if (!isnan(value)) null[result->permutations++] = value;
  }
  if (result->permutations < asked)
    gk_warn(ctx, "permutations",
            "%zu of the %zu permutations could not be fitted, and the p-value rests on the others",
            asked - result->permutations, asked);
  result->null = null;
  /* Equal splits give equal statistics only up to EM's tolerance. */
  result->p_value = gk_p_value(result->statistic - 1e-12 - 1e-6 * fabs(result->statistic), null,
                               result->permutations, result->design.enumerated);
  return ctx->status;
}

gmmkl_status gk_refit_test(gmmkl_context *ctx, const gk_pool *pool, const uint32_t *codes,
                           const gk_plan *comparison, const gmmkl_options *fit_options,
                           const gmmkl_fit **fits, gmmkl_test_result *result) {
  if (pool->has_given)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                   "\"%s\" needs the score test, and cannot go with a divergence",
                   gk_option_name(ctx, GK_GIVEN));
  job work = {pool, comparison, .asked = result->permutations};
  GK_TRY(gk_prepare_fitting(ctx, pool, codes, false, fit_options, &work.fitting));
  GK_TRY(gk_units_new(ctx, pool, codes, gk_all_groups(pool), &work.units));
  if (pool->kind == GK_SUBJECTS) GK_TRY(gk_thin_visits(ctx, pool, GK_EQUAL_SIZES, &work.units));
  result->permutations = gk_permutations_of(&work.units, work.asked);
  result->design.enumerated = work.units.ways <= (double)work.asked;
  const gmmkl_packet *packets = NULL;
  GK_TRY(gk_share(ctx, "Permutations", result->permutations + 1, run_split, &work, &packets));
  gk_reader in = {ctx, packets[0]};
  gk_outcome outcome = {.estimate = gk_get(&in)};
  const double noise = gk_get(&in);
  outcome.se = gk_get(&in);
  outcome.capped = gk_get(&in) != 0;
  outcome.floored = gk_get(&in) != 0;
  result->statistic = outcome.estimate;
  GK_TRY(read_fits(ctx, &work, &in, outcome.floored, fits));
  gk_warn_of_design(ctx, pool, work.units.ways, 1);
  gk_warn_of_columns(ctx, &work.fitting.columns, work.fitting.rows.data.names,
                     gk_stored_diagonal(work.fitting.plan.largest.family));
  gk_tally tally = {0};
  gk_tally_add(&tally, comparison, &outcome);
  gk_warn_tally(ctx, comparison, &tally);
  return read_null(ctx, &work, packets + 1, noise, result);
}

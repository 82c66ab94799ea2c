/* The permutation test. Under the null hypothesis the rows are exchangeable, so the test is exact
 * for any statistic that treats the observed split just as it treats the others. Hence the observed
 * split is merely split number 0, with its own random fits, and floors come from the pooled rows.
 */
#include <math.h>

#include "base/memory.h"
#include "base/share.h"
#include "base/sort.h"
#include "divergence/compare.h"
#include "fit/in_memory.h"
#include "gmmkl/fit.h"
#include "gmmkl/pieces.h"
#include "gmmkl/test.h"

typedef struct {
  gk_plan comparison;
  gk_fit_plan plan;
  gk_rows pooled;
  gk_columns columns;
  size_t *usable; /* the positions of the rows that count: first x's, then y's */
  size_t sizes[2];
  const char *labels[2];
  uint64_t seed;
} job;

/* What a split leaves: the comparison, and for the observed one both fits. */
typedef struct {
  gk_outcome outcome;
  size_t fit_count;
  gmmkl_packet fits[2];
} split;

static gmmkl_status stack_samples(gmmkl_context *ctx, const gmmkl_data *x, const gmmkl_data *y,
                                  gmmkl_data *pooled) {
  gmmkl_data parts[2];
  const size_t *positions = NULL, n = x->rows + y->rows;
  GK_TRY(gk_pick_columns(ctx, x, NULL, x->d, &parts[0]));
  GK_TRY(gk_match_variables(ctx, gk_columns_of(x), gk_columns_of(y), false, &positions));
  GK_TRY(gk_pick_columns(ctx, y, positions, x->d, &parts[1]));
  double *numbers = GK_NEW(ctx, double, gk_times(n, x->d));
  const double **columns = GK_NEW(ctx, const double *, x->d);
  GK_TRY(ctx->status);
  for (size_t j = 0; j < x->d; j++) {
    columns[j] = numbers;
    for (const gmmkl_data *part = parts; part < parts + 2; part++)
      for (size_t i = 0; i < part->rows; i++) {
        *numbers = part->columns[j][gk_position(part, i)];
        if (isinf(*numbers++)) return gk_refuse_infinite(ctx, part, i, j);
      }
    GK_TRY(gk_poll(ctx, 4 * (double)n));
  }
  *pooled = (gmmkl_data){.rows = n,
                         .d = x->d,
                         .columns = columns,
                         .names = x->names ? x->names : y->names,
                         .label = "x and y"};
  return GMMKL_OK;
}

/* A row of weight 3 stands for three that a permutation could part, so counts are spelt out. */
static gmmkl_status list_usable_rows(gmmkl_context *ctx, job *work, size_t x_rows) {
  gk_rows rows = work->pooled;
  gk_totals totals;
  GK_TRY(gk_arrange_rows(ctx, &rows));
  GK_TRY(gk_totals_new(ctx, rows.data.d, &totals));
  GK_TRY(gk_totals_add_rows(ctx, &totals, &rows));
  const double count = totals.fractional ? totals.rows : totals.weight_sum;
  GK_TRY(gk_check_cells(ctx, "the pooled rows", (size_t)fmin(count, 1e15), 1));
  work->usable = GK_NEW(ctx, size_t, (size_t)count);
  GK_TRY(ctx->status);
  for (size_t side = 0, listed = 0; side < 2; side++)
    for (size_t i = 0; i < rows.data.rows; i++) {
      const size_t position = gk_position(&rows.data, i),
                   copies = totals.fractional ? 1 : (size_t)gk_weight_at(&rows, i);
      if ((position >= x_rows) != side) continue;
      for (size_t copy = 0; copy < copies; copy++) work->usable[listed++] = position;
      work->sizes[side] += copies;
      GK_TRY(gk_poll(ctx, (double)copies));
    }
  if (!totals.fractional) work->pooled.weights = NULL;
  return GMMKL_OK;
}

/* The observed samples are shuffled too, within themselves, since fits see the order of rows. */
static void shuffle(size_t *positions, size_t count, gk_random *random) {
  for (size_t i = count; i > 1; i--) {
    const size_t other = gk_random_below(random, i), held = positions[other];
    positions[other] = positions[i - 1];
    positions[i - 1] = held;
  }
}

static void write_split(gk_writer *out, const void *source) {
  const split *result = source;
  gk_put(out, result->outcome.estimate);
  gk_put(out, result->outcome.se);
  gk_put(out, result->outcome.capped);
  for (size_t side = 0; side < result->fit_count; side++) {
    gk_put_size(out, result->fits[side].count);
    gk_put_numbers(out, result->fits[side].numbers, result->fits[side].count);
  }
}

static gmmkl_status fit_side(gmmkl_context *ctx, const job *work, const size_t *positions,
                             size_t side, uint64_t seed, gmmkl_packet *outcome, gk_mixture *m) {
  gk_rows rows = work->pooled;
  rows.data.index = positions + (side ? work->sizes[0] : 0);
  rows.data.rows = work->sizes[side];
  rows.data.label = work->labels[side];
  gmmkl_fit fit;
  gk_concerns concerns;
  GK_TRY(
      gk_fit_quietly(ctx, &work->plan, rows, &work->columns, gk_child_seed(seed, side), outcome));
  GK_TRY(gk_publish(ctx, *outcome, &work->plan, gk_columns_of(&rows.data), &fit, &concerns));
  return gk_prepare(ctx, &fit.model, m);
}

static gmmkl_status run_split(gmmkl_context *ctx, size_t number, size_t slot, void *shared,
                              gmmkl_packet *packet) {
  (void)slot;
  const job *work = shared;
  const gk_mark mark = gk_mark_now(ctx);
  const uint64_t seed = gk_child_seed(work->seed, number);
  const size_t n = work->sizes[0] + work->sizes[1], together = number > 0 ? n : work->sizes[0];
  size_t *positions = gk_clone(ctx, work->usable, n, sizeof(size_t));
  GK_TRY(ctx->status);
  gk_random random = gk_random_stream(seed, 2);
  shuffle(positions, together, &random);
  shuffle(positions + together, n - together, &random);
  split result = {.fit_count = number > 0 ? 0 : 2};
  gk_mixture fits[2];
  for (size_t side = 0; side < 2; side++)
    if (fit_side(ctx, work, positions, side, seed, &result.fits[side], &fits[side]) != GMMKL_OK)
      return number > 0 ? gk_add_to_failure(ctx, "after a permutation of the rows") : ctx->status;
  GK_TRY(gk_compare_mixtures(ctx, &work->comparison, &fits[0], &fits[1], gk_child_seed(seed, 3),
                             &result.outcome));
  GK_TRY(gk_pack(ctx, write_split, &result, packet));
  gk_release_except(ctx, mark, packet->numbers);
  return GMMKL_OK;
}

static gmmkl_status read_observed(gmmkl_context *ctx, const job *work, gmmkl_packet packet,
                                  gmmkl_test_result *result) {
  gmmkl_fit *fits = GK_NEW(ctx, gmmkl_fit, 2);
  gk_reader in = {ctx, packet};
  gk_outcome outcome = {.estimate = gk_get(&in)};
  outcome.se = gk_get(&in);
  outcome.capped = gk_get(&in) != 0;
  gk_tally tally = {0};
  gk_tally_add(&tally, &work->comparison, &outcome);
  gk_concerns concerns[2];
  for (size_t side = 0; side < 2; side++) {
    gmmkl_packet fit = {.count = gk_get_size(&in, packet.count)};
    fit.numbers = gk_get_numbers(&in, fit.count);
    GK_TRY(ctx->status);
    GK_TRY(gk_publish(ctx, fit, &work->plan, gk_columns_of(&work->pooled.data), &fits[side],
                      &concerns[side]));
    fits[side].model.label = work->labels[side];
  }
  gk_warn_of_columns(ctx, &work->columns, work->pooled.data.names,
                     gk_stored_diagonal(work->plan.largest.family));
  for (size_t side = 0; side < 2; side++) gk_warn_unconverged(ctx, &fits[side], &concerns[side]);
  gk_warn_collapsed(ctx, (const gmmkl_model *[]){&fits[0].model, &fits[1].model}, 2);
  gk_warn_tally(ctx, &work->comparison, &tally);
  *result = (gmmkl_test_result){.statistic = outcome.estimate,
                                .measure = work->comparison.measure->name,
                                .x_fit = &fits[0],
                                .y_fit = &fits[1]};
  return GMMKL_OK;
}

static gmmkl_status read_null(gmmkl_context *ctx, const gmmkl_packet *packets, size_t count,
                              gmmkl_test_result *result) {
  double *null = GK_NEW(ctx, double, count);
  size_t *order = GK_NEW(ctx, size_t, count), as_large = 0;
  GK_TRY(ctx->status);
  /* Equal splits give equal statistics only up to EM's tolerance. */
  const double tie = 1e-12 + 1e-6 * fabs(result->statistic);
  for (size_t i = 0; i < count; i++) {
    null[i] = gk_get(&(gk_reader){ctx, packets[i]});
    as_large += !(null[i] < result->statistic - tie);
  }
  GK_TRY(gk_order(ctx, null, count, order));
  result->permutations = count;
  result->null = null;
  result->null_median = (null[order[(count - 1) / 2]] + null[order[count / 2]]) / 2;
  result->p_value = (double)(1 + as_large) / (double)(1 + count);
  return GMMKL_OK;
}

gmmkl_status gmmkl_test(gmmkl_context *ctx, const gmmkl_data *x, const gmmkl_data *y,
                        const gmmkl_options *options, const gmmkl_options *fit_options,
                        gmmkl_test_result *result) {
  GK_TRY(gk_begin_job(ctx, GMMKL_JOB_TEST, &options));
  GK_TRY(gk_resolve_options(ctx, GMMKL_JOB_FIT, &fit_options));
  const size_t permutations = (size_t)gk_option_number(options, GK_PERMUTATIONS);
  job work = {.labels = {x->label, y->label}};
  gmmkl_data pooled;
  GK_TRY(gk_plan_from(ctx, options, 0, &work.comparison));
  GK_TRY(stack_samples(ctx, x, y, &pooled));
  GK_TRY(gk_plan_fit(ctx, &pooled, fit_options, &work.plan, &work.pooled));
  work.plan.hasty = true;
  work.seed = gk_seed(ctx, !gk_given(options, GK_SEED) ? fit_options : options);
  GK_TRY(gk_pool_columns(ctx, &work.plan, work.pooled, &work.columns));
  GK_TRY(list_usable_rows(ctx, &work, x->rows));
  const gmmkl_packet *packets = NULL;
  GK_TRY(gk_share(ctx, "Permutations", permutations + 1, run_split, &work, &packets));
  GK_TRY(read_observed(ctx, &work, packets[0], result));
  return read_null(ctx, packets + 1, permutations, result);
}

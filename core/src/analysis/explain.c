/* Where a KL comes from: by variable, or by component of f. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"
#include "divergence/compare.h"
#include "divergence/integrate/integrate.h"
#include "gmmkl/divergence.h"
#include "model/variables.h"

enum { COLUMNS = 5 };
static const double LEAST_SCALE =
    0.01; /* nats; the direct form cannot be much finer than tol of this */

typedef struct {
  gk_plan plan;
  gmmkl_model models[2];
  gk_mixture mixtures[2];
  gk_side sides[2];
  gk_lazy_seed seed;
  gk_outcome whole;
  gk_outcome *parts;
} job;

static uint64_t seed_of(const job *work, size_t task) {
  return gk_child_seed(work->seed.value, task + 1); /* child 0 serves the whole */
}

/* Task 2 j is the KL of variable j alone, and task 2 j + 1 that of all the others. */
static gmmkl_status compare_marginals(gmmkl_context *ctx, size_t task, size_t slot, void *shared) {
  (void)slot;
  const job *work = shared;
  const size_t d = work->models[0].d, j = task / 2, count = task % 2 ? d - 1 : 1;
  if (count == 0) return GMMKL_OK;
  const gk_mark mark = gk_mark_now(ctx);
  size_t *positions = GK_NEW(ctx, size_t, count);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < count; i++) positions[i] = task % 2 ? i + (i >= j) : j;
  gk_mixture marginals[2];
  for (size_t i = 0; i < 2; i++) {
    gmmkl_model marginal;
    GK_TRY(gk_pick_variables(ctx, &work->models[i], positions, count, &marginal));
    GK_TRY(gk_prepare(ctx, &marginal, &marginals[i]));
  }
  GK_TRY(gk_compare_mixtures(ctx, &work->plan, &marginals[0], &marginals[1], seed_of(work, task),
                             &work->parts[task]));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

/* The models' names or, where neither has one, the variable's number. */
static gmmkl_status name_variables(gmmkl_context *ctx, const job *work, const char **names) {
  enum { DIGITS = 24 };
  const char *const *given = work->models[0].names ? work->models[0].names : work->models[1].names;
  for (size_t j = 0; j < work->models[0].d; j++) {
    char number[DIGITS];
    (void)snprintf(number, sizeof number, "%zu", j + 1);
    const char *name = given && given[j] && *given[j] ? given[j] : number;
    names[j] = gk_clone(ctx, name, strlen(name) + 1, 1);
  }
  return ctx->status;
}

/* By the chain rule, a variable's KL given the rest is what leaving it out takes from the whole. */
static gmmkl_status by_variable(gmmkl_context *ctx, job *work, size_t d, gmmkl_column *columns) {
  const char **names = GK_NEW(ctx, const char *, d);
  double *alone = GK_NEW(ctx, double, 4 * d);
  GK_TRY(ctx->status);
  double *given = alone + d, *alone_se = given + d, *given_se = alone_se + d;
  GK_TRY(name_variables(ctx, work, names));
  GK_TRY(gk_parallel(ctx, "Marginals compared", 2 * d, compare_marginals, work));
  for (size_t j = 0; j < d; j++) {
    const gk_outcome *own = work->parts + 2 * j, *rest = own + 1;
    alone[j] = own->estimate;
    alone_se[j] = own->se;
    given[j] = fmax(0, work->whole.estimate - rest->estimate);
    given_se[j] = hypot(work->whole.se, rest->se);
  }
  columns[0] = (gmmkl_column){"variable", .words = names};
  columns[1] = (gmmkl_column){"alone", .numbers = alone};
  columns[2] = (gmmkl_column){"given_rest", .numbers = given};
  columns[3] = (gmmkl_column){"alone_se", .numbers = alone_se};
  columns[4] = (gmmkl_column){"given_rest_se", .numbers = given_se};
  return GMMKL_OK;
}

/* Component a's term of KL = sum_a p_a E_a[log f - log g]. Between close mixtures the terms are of
 * the order of sqrt(KL) and cancel, so that is the scale of their accuracy. */
static gmmkl_status integrate_component(gmmkl_context *ctx, size_t a, size_t slot, void *shared) {
  (void)slot;
  const job *work = shared;
  const gk_mark mark = gk_mark_now(ctx);
  gk_lazy_seed seed = {.value = seed_of(work, a)};
  const gk_pair pair = gk_pair_for(&work->plan, &work->sides[0], &work->sides[1], &seed);
  gk_integral integral;
  GK_TRY(gk_integral_new(ctx, &pair, GK_DIRECT, gk_log_ratio, &integral));
  const double kl = work->whole.estimate;
  integral.context = fmax(fmax(kl, sqrt(kl)), LEAST_SCALE) / sqrt((double)integral.count);
  integral.sources += a;
  integral.count = 1;
  GK_TRY(gk_integrate(ctx, &integral, &work->parts[a]));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

/* The terms' sum and the whole are two estimates of one number. Least squares makes them agree. */
static void reconcile(job *work, size_t k) {
  double gap = work->whole.estimate, variance = pow(work->whole.se, 2);
  for (size_t a = 0; a < k; a++) {
    gap -= work->parts[a].estimate;
    variance += pow(work->parts[a].se, 2);
  }
  for (size_t a = 0; a < k && variance > 0; a++) {
    const double share = pow(work->parts[a].se, 2) / variance;
    work->parts[a].estimate += share * gap;
    work->parts[a].se *= sqrt(1 - share);
  }
}

static gmmkl_status by_component(gmmkl_context *ctx, job *work, size_t k, gmmkl_column *columns) {
  const size_t occupied = work->sides[0].mixture.k;
  double *numbers = GK_NEW(ctx, double, COLUMNS * k), total = 0;
  GK_TRY(ctx->status);
  double *weights = numbers + k, *terms = weights + k, *shares = terms + k, *errors = shares + k;
  if (occupied == 1)
    work->parts[0] = work->whole;
  else if (work->whole.estimate > 0)
    GK_TRY(gk_parallel(ctx, "Components compared", occupied, integrate_component, work));
  if (occupied > 1) reconcile(work, occupied);
  for (size_t c = 0, a = 0; c < k; c++) {
    numbers[c] = (double)(c + 1);
    weights[c] = work->mixtures[0].weights[c];
    if (weights[c] == 0) continue;
    total += terms[c] = work->parts[a].estimate;
    errors[c] = work->parts[a++].se;
  }
  for (size_t c = 0; c < k; c++) shares[c] = total > 0 ? terms[c] / total : NAN;
  const char *const names[COLUMNS] = {"component", "weight", "contribution", "share", "se"};
  for (size_t i = 0; i < COLUMNS; i++)
    columns[i] = (gmmkl_column){names[i], .numbers = numbers + i * k};
  return GMMKL_OK;
}

gmmkl_status gmmkl_explain(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g,
                           const gmmkl_options *options, gmmkl_table *result) {
  GK_TRY(gk_begin_job(ctx, GMMKL_JOB_EXPLAIN, &options));
  job work = {.models = {*f}};
  GK_TRY(gk_plan_from(ctx, options, 0, &work.plan));
  GK_TRY(gk_prepare_both(ctx, f, g, &work.models[1], work.mixtures));
  for (size_t i = 0; i < 2; i++) GK_TRY(gk_side_new(ctx, &work.mixtures[i], &work.sides[i]));
  if (gk_may_draw(&work.plan, f->d, gk_max(f->k, g->k))) work.seed.value = gk_seed(ctx, options);
  const gk_pair pair = gk_pair_for(&work.plan, &work.sides[0], &work.sides[1], &work.seed);
  GK_TRY(gk_compare(ctx, &work.plan, &pair, &work.whole));

  const bool variables = gk_option_choice(options, GK_BY, 0) == 0;
  const size_t rows = variables ? f->d : f->k, parts = variables ? 2 * rows : rows;
  gmmkl_column *columns = GK_NEW(ctx, gmmkl_column, COLUMNS);
  work.parts = GK_NEW(ctx, gk_outcome, parts);
  GK_TRY((variables ? by_variable : by_component)(ctx, &work, rows, columns));
  gk_tally tally = {0};
  for (size_t i = 0; i <= parts; i++)
    gk_tally_add(&tally, &work.plan, i < parts ? &work.parts[i] : &work.whole);
  tally.negative = 0; /* a component's term may well be */
  gk_warn_tally(ctx, &work.plan, &tally);
  gk_warn_collapsed(ctx, (const gmmkl_model *[]){f, g}, 2);
  *result = (gmmkl_table){rows, COLUMNS, columns};
  return GMMKL_OK;
}

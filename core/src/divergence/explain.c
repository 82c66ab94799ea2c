/* Where a KL comes from: by variable, or by component of f. */
#include <math.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"
#include "divergence/compare.h"
#include "divergence/integrate/integrate.h"
#include "divergence/kl/forms.h"
#include "divergence/pair/point_masses.h"
#include "gmmkl/divergence.h"
#include "linalg/linalg.h"
#include "model/variables.h"

enum { MOST_COLUMNS = 6, FIRST_DRAWS = 10000 };

typedef struct {
  gk_plan plan;
  gmmkl_model models[2];
  gk_pair pair;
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
  job *work = shared;
  const size_t d = work->models[0].d, j = task / 2, count = task % 2 ? d - 1 : 1;
  if (count == 0) return GMMKL_OK;
  const gk_mark mark = gk_mark_now(ctx);
  size_t *positions = GK_NEW(ctx, size_t, count);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < count; i++) positions[i] = task % 2 ? i + (i >= j) : j;
  gmmkl_model marginals[2];
  for (size_t i = 0; i < 2; i++)
    GK_TRY(gk_pick_variables(ctx, &work->models[i], positions, count, &marginals[i]));
  GK_TRY(gk_compare_models(ctx, &work->plan, &marginals[0], &marginals[1], seed_of(work, task),
                           &work->parts[task]));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

/* The models' name for it or, where neither has one, its number. */
static const char *name_of(gmmkl_context *ctx, const job *work, size_t j) {
  const char *const *given = work->models[0].names ? work->models[0].names : work->models[1].names;
  return gk_keep_text(ctx, given && given[j] && *given[j] ? given[j] : gk_print("%zu", j + 1).text);
}

/* By the chain rule, a variable's KL given the rest is what leaving it out takes from the whole. */
static gmmkl_status by_variable(gmmkl_context *ctx, job *work, size_t d, gmmkl_column *columns) {
  const char **names = GK_NEW(ctx, const char *, d);
  double *alone = GK_NEW(ctx, double, 4 * d);
  GK_TRY(ctx->status);
  double *given = alone + d, *alone_se = given + d, *given_se = alone_se + d;
  for (size_t j = 0; j < d; j++) names[j] = name_of(ctx, work, j);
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

/* KL is the integral of f log(f/g) - f + g, which is never negative. Each point's part of it goes
 * to f's components by their posteriors there. The second k sums share out g's mass in the same
 * way. */
static gmmkl_status share_out(gmmkl_context *ctx, const gk_draw_source *source,
                              gk_block_space *space, size_t rows, const void *data, double *sums) {
  const gk_near_terms *f = &space->f;
  (void)data;
  gk_balanced_kl(space, rows, space->y);
  const double *shares = gk_block_posteriors(space, f, space->weights, rows);
  for (size_t place = 0; place < f->count; place++, shares += GK_BLOCK) {
    double *own = sums + f->components[place];
    *own += gk_dot(shares, space->y, rows);
    for (size_t i = 0; source->mixture != f->mixture && i < rows; i++)
      own[f->mixture->k] += shares[i];
  }
  return gk_poll(ctx, (double)(30 * rows * f->count));
}

/* Draws until each share of the whole is good to the tolerance. Writes 2 k means, then their
 * errors. */
static gmmkl_status find_shares(gmmkl_context *ctx, job *work, double *found) {
  gk_lazy_seed seed = {.value = seed_of(work, 0)};
  gk_pair pair = work->pair;
  pair.seed = &seed;
  gk_integral integral;
  gk_outcome *worst = work->parts;
  GK_TRY(gk_share_widths(ctx, &pair, &worst->floored));
  const size_t k = pair.f->mixture.k;
  double *replicates = GK_NEW(ctx, double, 2 * k * GK_REPLICATES);
  GK_TRY(gk_integral_new(ctx, &pair, GK_BALANCED, NULL, &integral));
  pair.draws = gk_min(FIRST_DRAWS, pair.draws);
  for (size_t draws = 0;; pair.draws = 4 * draws) {
    GK_TRY(gk_integrate_vector(ctx, &integral, share_out, NULL, 2 * k, replicates, &draws));
    for (double *own = replicates; own < replicates + 2 * k * GK_REPLICATES; own += 2 * k)
      if (gk_sum(own, k) > 0) gk_normalise(own, k);
    GK_TRY(gk_pool_replicates(ctx, replicates, 2 * k, found, found + 2 * k));
    *worst = (gk_outcome){.estimate = 1, .se = gk_largest(found + 2 * k, k)};
    /* The shares of a KL of 0 are rounding error. */
    worst->capped = worst->se > work->plan.tol && work->whole.estimate > 1e-15;
    if (!worst->capped || 4 * draws > work->plan.draws) return GMMKL_OK;
  }
}

static gmmkl_status by_component(gmmkl_context *ctx, job *work, size_t k, gmmkl_column *columns) {
  const gk_mixture *f = &work->pair.f->mixture;
  double *numbers = GK_NEW(ctx, double, MOST_COLUMNS * k), *found = GK_NEW(ctx, double, 4 * f->k);
  GK_TRY(ctx->status);
  double *weights = numbers + k, *terms = weights + k, *shares = terms + k, *errors = shares + k;
  double *others = errors + k;
  found[0] = found[1] = 1;
  if (f->k > 1) GK_TRY(find_shares(ctx, work, found));
  const double kl = work->whole.estimate;
  for (size_t c = 0, a = 0; c < k; c++) {
    numbers[c] = (double)(c + 1);
    if (kl == 0) shares[c] = NAN;
    if (work->models[0].weights[c] == 0) continue;
    weights[c] = f->weights[a];
    others[c] = kl > 0 ? found[f->k + a] : weights[c];
    if (kl > 0 && found[a] > 0) {
      shares[c] = found[a];
      terms[c] = found[a] * kl;
      errors[c] = hypot(found[2 * f->k + a] * kl, found[a] * work->whole.se);
    }
    a++;
  }
  const char *const names[MOST_COLUMNS] = {"component", "weight", "contribution",
                                           "share",     "se",     "other_weight"};
  for (size_t i = 0; i < MOST_COLUMNS; i++)
    columns[i] = (gmmkl_column){names[i], .numbers = numbers + i * k};
  return GMMKL_OK;
}

gmmkl_status gmmkl_explain(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g,
                           const gmmkl_options *options, gmmkl_table *result) {
  GK_TRY(gk_begin_job(ctx, GMMKL_JOB_EXPLAIN, &options));
  job work = {.models = {*f}};
  GK_TRY(gk_plan_from(ctx, options, 0, &work.plan));
  work.pair = gk_pair_for(&work.plan, &work.seed);
  GK_TRY(gk_set_sides(ctx, f, g, &work.pair));
  GK_TRY(gk_align(ctx, gk_variables_of(f), g, &work.models[1]));
  const bool variables = gk_option_choice(options, GK_BY, 0) == 0;
  if (gk_may_draw(&work.plan, f->d, gk_max(f->k, g->k)) || (!variables && f->k > 1))
    work.seed.value = gk_seed(ctx, options);
  GK_TRY(gk_compare(ctx, &work.plan, &work.pair, &work.whole));

  const size_t rows = variables ? f->d : f->k, parts = variables ? 2 * rows : 1;
  gmmkl_column *columns = GK_NEW(ctx, gmmkl_column, MOST_COLUMNS);
  work.parts = GK_NEW(ctx, gk_outcome, parts);
  GK_TRY((variables ? by_variable : by_component)(ctx, &work, rows, columns));
  gk_tally tally = {0};
  for (size_t i = 0; i <= parts; i++)
    gk_tally_add(&tally, &work.plan, i < parts ? &work.parts[i] : &work.whole);
  gk_warn_tally(ctx, &work.plan, &tally);
  if (work.whole.floored) gk_warn_collapsed(ctx, (const gmmkl_model *[]){f, g}, 2);
  *result = (gmmkl_table){rows, variables ? MOST_COLUMNS - 1 : MOST_COLUMNS, columns};
  return GMMKL_OK;
}

#include "fit/search/moves.h"

#include <float.h>
#include <math.h>

#include "base/memory.h"
#include "base/sort.h"
#include "fit/em/estep.h"
#include "fit/family/floors.h"
#include "fit/search/from_labels.h"
#include "model/algebra/merge.h"
#include "model/density.h"
#include "model/reduce/merge_cost.h"

enum { FREEZING_VARIABLES = 6, MOST_PAIRS = 24 };

struct gk_moves {
  const gk_search_rows *search_rows;
  const gk_rules *rules;
  const gk_mixture *fit;
  size_t *pairs;             /* b * k + a for a < b, the cheapest to merge first */
  double *classes;           /* each row's likeliest component, from 1 */
  const gk_cell *dense_cell; /* or NULL */
  size_t *worst_rows;        /* the sample's rows, least likely first */
};

/* A move in the making: `start` has lost component `freed` to `host`. */
typedef struct {
  const gk_moves *moves;
  gk_mixture *start;
  size_t host, freed;
  bool first; /* of its kind: it takes the best of each list */
  gk_random random;
} move;

static size_t pairs_listed(size_t k) { return gk_min(MOST_PAIRS, gk_min(2 * k, k * (k - 1) / 2)); }

/* Runnalls' cost makes the short list. It overrates components that overlap, which are the very
 * ones to merge, so the list is then ordered by the likelihood that is lost. */
static gmmkl_status rank_pairs(gmmkl_context *ctx, const gk_rows *rows, const gk_mixture *m,
                               size_t *pairs) {
  const size_t k = m->k;
  double *costs = GK_NEW(ctx, double, k * k), *scratch = GK_NEW(ctx, double, m->cells + m->d);
  gk_mixture merged;
  gk_pass *pass = NULL;
  GK_TRY(gk_mixture_new(ctx, k, m->d, m->diagonal, &merged));
  GK_TRY(gk_pass_new(ctx, rows, m, &pass));
  for (size_t at = 0; at < k * k; at++) {
    costs[at] =
        at % k < at / k ? fmin(gk_merge_cost(ctx, m, at % k, at / k, scratch), DBL_MAX) : INFINITY;
    GK_TRY(gk_poll(ctx, (double)(5 * m->cells + 15 * m->d)));
  }
  GK_TRY(gk_order(ctx, costs, k * k, pairs));
  for (size_t i = 0; i < k * k; i++) costs[pairs[i]] = i < pairs_listed(k) ? DBL_MAX : INFINITY;
  for (const size_t *pair = pairs; pair < pairs + pairs_listed(k); pair++) {
    const gk_statistics *sums = NULL;
    gk_mixture_copy(&merged, m);
    gk_absorb(&merged, *pair % k, m, *pair / k);
    merged.weights[*pair / k] = 0;
    gk_set_peak(&merged, *pair / k);
    if (!gk_factorise(ctx, &merged, *pair % k)) continue;
    GK_TRY(gk_pass_run(ctx, pass, &merged, &sums));
    costs[*pair] = fmin(-*sums->loglik, DBL_MAX);
  }
  return gk_order(ctx, costs, k * k, pairs);
}

gmmkl_status gk_moves_new(gmmkl_context *ctx, const gk_search_rows *search_rows,
                          const gk_rules *rules, const gk_mixture *fit, gk_moves **moves) {
  const gmmkl_data *sample = &search_rows->sample->rows.data;
  gk_moves *made = *moves = GK_NEW(ctx, gk_moves, 1);
  double *log_density = GK_NEW(ctx, double, sample->rows);
  GK_TRY(ctx->status);
  *made = (gk_moves){.search_rows = search_rows, .rules = rules, .fit = fit};
  made->pairs = GK_NEW(ctx, size_t, fit->k * fit->k);
  made->classes = GK_NEW(ctx, double, sample->rows);
  made->worst_rows = GK_NEW(ctx, size_t, sample->rows);
  GK_TRY(gk_evaluate(ctx, fit, sample,
                     (gk_evaluation){.log_density = log_density, .labels = made->classes}));
  made->dense_cell = gk_densest_cell(&search_rows->cells, log_density);
  GK_TRY(gk_order(ctx, log_density, sample->rows, made->worst_rows));
  return rank_pairs(ctx, &search_rows->subsample->rows, fit, made->pairs);
}

/* A place in a list, near its top more often than not. */
static size_t pick_rank(move *mv, size_t count) {
  return mv->first ? 0
                   : gk_min(count - 1, (size_t)pow((double)count + 1, gk_uniform(&mv->random)) - 1);
}

static size_t class_of(const move *mv, size_t row) {
  const size_t c = (size_t)mv->moves->classes[row] - 1;
  return c == mv->freed ? mv->host : c;
}

/* The freed component becomes a copy of c, and takes `share` of its weight. */
static void branch(move *mv, size_t c, double share) {
  gk_mixture *m = mv->start;
  gk_component_copy(m, mv->freed, m, c);
  m->weights[mv->freed] = share * m->weights[c];
  m->weights[c] *= 1 - share;
}

static void scale_covariance(gk_mixture *m, size_t c, double factor) {
  for (size_t i = 0; i < m->cells; i++) gk_covariance(m, c)[i] *= factor;
}

static void move_towards(move *mv, size_t c, size_t row, double fraction) {
  for (size_t j = 0; j < mv->start->d; j++) {
    const double value = gk_value_at(&mv->moves->search_rows->sample->rows, row, j);
    if (!isnan(value)) gk_mean(mv->start, c)[j] += fraction * (value - gk_mean(mv->start, c)[j]);
  }
}

static size_t random_row(move *mv) {
  return gk_random_below(&mv->random, mv->moves->search_rows->sample->rows.data.rows);
}

/* Two components, towards and away from a random row: a split in any direction. */
static gmmkl_status split_at_random(gmmkl_context *ctx, move *mv) {
  const size_t row = random_row(mv), c = class_of(mv, row);
  const double fraction = 0.7 / sqrt((double)mv->start->d);
  branch(mv, c, 0.5);
  scale_covariance(mv->start, c, 1 - 0.5 / (double)mv->start->d);
  scale_covariance(mv->start, mv->freed, 1 - 0.5 / (double)mv->start->d);
  move_towards(mv, c, row, -fraction);
  move_towards(mv, mv->freed, row, fraction);
  return ctx->status;
}

/* For a component with heavy tails, or with another inside it. */
static gmmkl_status split_core_from_halo(gmmkl_context *ctx, move *mv) {
  const size_t c = class_of(mv, random_row(mv));
  branch(mv, c, 0.3);
  scale_covariance(mv->start, c, 0.6);
  scale_covariance(mv->start, mv->freed, 2);
  return ctx->status;
}

/* A small component on a row that the fit explains badly. */
static gmmkl_status seed_on_unlikely_row(gmmkl_context *ctx, move *mv) {
  const size_t row =
      mv->moves->worst_rows[pick_rank(mv, mv->moves->search_rows->sample->rows.data.rows)];
  branch(mv, class_of(mv, row), 0.1);
  move_towards(mv, mv->freed, row, 1);
  scale_covariance(mv->start, mv->freed, 1 - 0.8 / sqrt((double)mv->start->d));
  return ctx->status;
}

static void make_narrow(move *mv, size_t j, double mean, double variance) {
  gk_mixture *m = mv->start;
  double *covariance = gk_covariance(m, mv->freed);
  for (size_t other = 0; !m->diagonal && other < m->d; other++)
    covariance[j * m->d + other] = covariance[other * m->d + j] = 0;
  covariance[gk_variance_at(m, j)] = variance;
  gk_mean(m, mv->freed)[j] = mean;
}

/* On a cell of rows that is dense in all columns at once. */
static gmmkl_status seed_on_cell(gmmkl_context *ctx, move *mv) {
  const gk_search_rows *search_rows = mv->moves->search_rows;
  const gk_cell *cell = mv->moves->dense_cell;
  const size_t *members = search_rows->cells.members + cell->from, c = class_of(mv, members[0]);
  branch(mv, c, fmin(0.5, cell->share / mv->start->weights[c]));
  for (size_t j = 0; j < mv->start->d; j++) {
    double mean = 0, variance = 0;
    gk_cell_moments(&search_rows->sample->rows, members, cell->to - cell->from, j, &mean,
                    &variance);
    make_narrow(mv, j, mean, 2 * variance);
  }
  return ctx->status;
}

/* On a stretch of one column. */
static gmmkl_status seed_on_peak(gmmkl_context *ctx, move *mv) {
  const gk_search_rows *search_rows = mv->moves->search_rows;
  const gk_mixture *m = mv->start;
  const size_t n = search_rows->sample->rows.data.rows, from = random_row(mv);
  for (size_t i = 0; search_rows->columns->has_peak && i < n; i++)
    for (size_t j = 0, row = (from + i) % n; j < m->d; j++) {
      const gk_column *column = &search_rows->columns->each[j];
      const double value = gk_value_at(&search_rows->sample->rows, row, j);
      if (!(column->has_peak && value >= column->peak_from && value <= column->peak_to)) continue;
      branch(mv, class_of(mv, row), 0.2);
      make_narrow(mv, j, value, pow((column->peak_to - column->peak_from) / 2, 2));
      return GMMKL_OK;
    }
  return split_at_random(ctx, mv);
}

/* With many variables, each row pulls its own component towards it enough to stay there, and EM
 * freezes. Components that are estimated from a random part of their rows let the others go. This
 * move alone undoes the merge. */
static gmmkl_status loosen(gmmkl_context *ctx, move *mv) {
  const gk_search_rows *search_rows = mv->moves->search_rows;
  const gk_rows *rows = &search_rows->subsample->rows;
  const double kept = 0.3 + 0.4 * gk_uniform(&mv->random);
  const double prior_rows = 1 + 0.3 * (double)mv->start->d * gk_uniform(&mv->random);
  uint32_t *labels = GK_NEW(ctx, uint32_t, rows->data.rows);
  double *classes = GK_NEW(ctx, double, rows->data.rows);
  GK_TRY(ctx->status);
  GK_TRY(gk_evaluate(ctx, mv->moves->fit, &rows->data, (gk_evaluation){.labels = classes}));
  for (size_t i = 0; i < rows->data.rows; i++) {
    const bool keep = i == 0 || gk_uniform(&mv->random) < kept;
    labels[i] = keep ? (uint32_t)classes[i] - 1 : GK_UNLABELLED;
  }
  return gk_mixture_from_labels(ctx, rows, labels, search_rows->columns, mv->moves->rules,
                                prior_rows, mv->start);
}

gmmkl_status gk_make_move(gmmkl_context *ctx, const gk_moves *moves, size_t index, uint64_t seed,
                          gk_mixture *start) {
  static gmmkl_status (*const kinds[])(gmmkl_context *, move *) = {
      split_at_random,      seed_on_unlikely_row, split_at_random, seed_on_peak,
      split_core_from_halo, seed_on_unlikely_row, loosen,          split_at_random};
  const gk_mark mark = gk_mark_now(ctx);
  const bool on_cell = index == 5 && moves->dense_cell;
  move mv = {.moves = moves,
             .start = start,
             .first = index < 2 || on_cell,
             .random = gk_random_stream(seed, index)};
  const size_t k = start->k, pair = moves->pairs[pick_rank(&mv, pairs_listed(k))];
  const bool lighter = moves->fit->weights[pair / k] <= moves->fit->weights[pair % k];
  mv.host = lighter ? pair % k : pair / k;
  mv.freed = lighter ? pair / k : pair % k;
  gk_mixture_copy(start, moves->fit);
  gk_absorb(start, mv.host, start, mv.freed);
  const size_t kind = index % GK_COUNT(kinds);
  const bool frozen = kind + 1 == GK_COUNT(kinds) && start->d >= FREEZING_VARIABLES;
  GK_TRY((on_cell ? seed_on_cell : frozen ? loosen : kinds[kind])(ctx, &mv));
  for (size_t c = 0; c < start->k; c++)
    GK_TRY(gk_apply_floors(ctx, start, c, gk_floors_of(moves->rules->floors, c)));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

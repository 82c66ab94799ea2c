#include "fit/search/regroup.h"

#include <math.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "fit/em/em.h"
#include "fit/em/parameters.h"
#include "fit/search/from_labels.h"
#include "fit/search/scaled_rows.h"
#include "linalg/linalg.h"
#include "model/algebra/merge.h"
#include "model/density.h"
#include "model/terms.h"

/* A cut leaves halves that are too narrow where they overlap. Those 1.2 standard deviations apart
 * had their whole gain after 16 iterations. */
enum { CUT_STEPS = 8, MOST_SPLIT_STEPS = 24 };

typedef struct {
  const gk_rows *rows;
  const gk_columns *columns;
  const gk_rules *rules;
  const gk_mixture *fit;
  uint64_t seed;
  uint16_t *classes;
  float *elsewhere;       /* of each row: 1 less its posterior in that class */
  bool *dropped;          /* the others take over its rows at less loss than a merge has */
  size_t *order, *starts; /* the complete rows by class */
  size_t *partners;
  gk_mixture typical; /* one component, with the mean of the covariances */
  /* Of log-likelihood, if a component is merged with its partner, or split: negative for a gain. */
  double *merge_losses, *split_losses;
  gk_mixture halves[2];
} survey;

/* Classes are drawn from the posteriors, so that a component's rows are a sample of all of it. The
 * rows where it is the likeliest would be cut off wherever it overlaps another. */
static gmmkl_status draw_classes(gmmkl_context *ctx, gk_terms *block, void *shared) {
  survey *s = shared;
  GK_TRY(gk_find_terms(ctx, block));
  GK_TRY(gk_find_posteriors(ctx, block));
  gk_random random = gk_random_stream(s->seed, block->from);
  double left[GK_BLOCK], passed[GK_BLOCK] = {0};
  for (size_t i = 0; i < GK_BLOCK; i++) left[i] = gk_uniform(&random);
  for (size_t c = 0; c + 1 < s->fit->k; c++)
    for (size_t i = 0; i < GK_BLOCK; i++) {
      left[i] -= block->terms[c * GK_BLOCK + i];
      passed[i] += left[i] >= 0 ? 1 : 0;
    }
  for (size_t i = 0; i < block->count; i++) {
    s->classes[block->from + i] = (uint16_t)passed[i];
    s->elsewhere[block->from + i] = (float)(1 - block->terms[(size_t)passed[i] * GK_BLOCK + i]);
  }
  return GMMKL_OK;
}

static gmmkl_status sort_rows(gmmkl_context *ctx, survey *s) {
  const size_t n = s->rows->complete;
  s->classes = GK_NEW(ctx, uint16_t, n);
  s->elsewhere = GK_NEW(ctx, float, n);
  s->order = GK_NEW(ctx, size_t, n);
  s->starts = GK_NEW(ctx, size_t, s->fit->k + 2);
  GK_TRY(ctx->status);
  const gmmkl_data complete = gk_complete_rows(s->rows);
  GK_TRY(gk_visit_blocks(ctx, s->fit, false, &complete, draw_classes, s));
  for (size_t i = 0; i < n; i++) s->starts[(size_t)s->classes[i] + 2]++;
  for (size_t c = 2; c < s->fit->k + 2; c++) s->starts[c] += s->starts[c - 1];
  for (size_t i = 0; i < n; i++) s->order[s->starts[(size_t)s->classes[i] + 1]++] = i;
  return GMMKL_OK;
}

/* A component's partner is the other one that is likeliest at its mean. */
static gmmkl_status find_partners(gmmkl_context *ctx, survey *s) {
  const gk_mixture *m = s->fit;
  double *x = GK_NEW(ctx, double, m->d * GK_BLOCK), *terms = GK_NEW(ctx, double, m->k * GK_BLOCK);
  double *scratch = GK_NEW(ctx, double, gk_scratch_size(m->d));
  GK_TRY(ctx->status);
  for (size_t from = 0; from < m->k; from += GK_BLOCK) {
    const size_t count = gk_min(GK_BLOCK, m->k - from);
    for (size_t i = 0; i < count; i++)
      for (size_t j = 0; j < m->d; j++) x[j * GK_BLOCK + i] = gk_mean(m, from + i)[j];
    GK_TRY(gk_log_terms(ctx, m, x, gk_padded(count), scratch, terms));
    for (size_t i = 0; i < count; i++) {
      size_t best = from + i == 0;
      for (size_t c = 0; c < m->k; c++)
        if (c != from + i && terms[c * GK_BLOCK + i] > terms[best * GK_BLOCK + i]) best = c;
      s->partners[from + i] = best;
    }
  }
  return GMMKL_OK;
}

/* A copy of the rows of components a and b, which may be the same. */
static gmmkl_status rows_of(gmmkl_context *ctx, const survey *s, size_t a, size_t b, gk_rows *own) {
  const size_t *starts = s->starts, first = starts[a + 1] - starts[a],
               count = first + (a == b ? 0 : starts[b + 1] - starts[b]);
  const size_t d = s->fit->d, room = gk_padded(count);
  size_t *index = GK_NEW(ctx, size_t, count);
  double *numbers = GK_NEW(ctx, double, (d + 1) * room);
  *own = (gk_rows){.complete = count};
  GK_TRY(gk_view_columns(ctx, numbers, room, d, &own->data));
  own->data.rows = count;
  for (size_t i = 0; i < count; i++)
    index[i] =
        gk_position(&s->rows->data, s->order[i < first ? starts[a] + i : starts[b] + i - first]);
  const gmmkl_data picked = {.index = index};
  for (size_t j = 0; j < d; j++)
    gk_load_column(&picked, s->rows->data.columns[j], 0, count, numbers + j * room);
  if (s->rows->weights) {
    gk_load_column(&picked, s->rows->weights, 0, count, numbers + d * room);
    own->weights = numbers + d * room;
  }
  return gk_poll(ctx, 10 * (double)(count * d));
}

/* What the rows lose if `two`, whose weights may sum to less than 1, becomes one Gaussian. */
static gmmkl_status loss_of_merging(gmmkl_context *ctx, const gk_rows *rows, gk_mixture two,
                                    double *loss) {
  const size_t n = rows->data.rows;
  double *apart = GK_NEW(ctx, double, 2 * n);
  GK_TRY(ctx->status);
  GK_TRY(gk_evaluate(ctx, &two, &rows->data, (gk_evaluation){.log_density = apart}));
  gk_absorb(&two, 0, &two, 1);
  two.k = 1;
  GK_TRY(gk_factorise_derived(ctx, &two, 0));
  GK_TRY(gk_evaluate(ctx, &two, &rows->data, (gk_evaluation){.log_density = apart + n}));
  *loss = 0;
  for (size_t i = 0; i < n; i++) *loss += gk_weight_at(rows, i) * (apart[i] - apart[n + i]);
  return GMMKL_OK;
}

/* Without c, a row of posterior r loses -log(1 - r), and the weight set free gives r back. The row
 * is among c's with chance r. */
static double loss_of_dropping(const survey *s, size_t c) {
  double loss = 0;
  for (const size_t *row = s->order + s->starts[c]; row < s->order + s->starts[c + 1]; row++) {
    const double r = 1 - (double)s->elsewhere[*row];
    if (r > 1 - 1e-12) return INFINITY;
    if (r > 0) loss -= gk_weight_at(s->rows, *row) * (log1p(-r) + r) / r;
  }
  return loss;
}

static gmmkl_status try_merge(gmmkl_context *ctx, survey *s, size_t c, gk_mixture *two) {
  gk_rows own;
  GK_TRY(rows_of(ctx, s, c, s->partners[c], &own));
  gk_component_copy(two, 0, s->fit, s->partners[c]);
  gk_component_copy(two, 1, s->fit, c);
  GK_TRY(loss_of_merging(ctx, &own, *two, &s->merge_losses[c]));
  const double dropping = loss_of_dropping(s, c);
  s->dropped[c] = dropping < s->merge_losses[c];
  if (s->dropped[c]) s->merge_losses[c] = dropping;
  return GMMKL_OK;
}

static gmmkl_status find_typical(gmmkl_context *ctx, const gk_mixture *m, gk_mixture *typical) {
  GK_TRY(gk_mixture_new(ctx, 1, m->d, m->diagonal, typical));
  for (size_t c = 0; c < m->k; c++)
    gk_add_scaled(typical->covariances, m->weights[c], gk_covariance(m, c), m->cells);
  return gk_factorise_derived(ctx, typical, 0);
}

/* Where a typical component is round, one that covers two clusters is long. */
static gmmkl_status whiten(gmmkl_context *ctx, const gk_mixture *typical, const gk_rows *rows,
                           gk_scaled_rows *points) {
  const size_t n = rows->data.rows, d = rows->data.d;
  double *x = GK_NEW(ctx, double, d * GK_BLOCK), *work = GK_NEW(ctx, double, d);
  *points = (gk_scaled_rows){rows, n, d, GK_NEW(ctx, double, (n + GK_BLOCK) * d)};
  for (size_t from = 0; from < n; from += GK_BLOCK) {
    GK_TRY(gk_poll(ctx, (double)(GK_BLOCK * typical->cells)));
    gk_load_block(&rows->data, from, gk_min(GK_BLOCK, n - from), x);
    gk_whiten_block(typical, 0, x, work, points->blocks + from * d);
  }
  return ctx->status;
}

static gmmkl_status fit_halves(gmmkl_context *ctx, const survey *s, const gk_rows *rows,
                               const uint32_t *labels, gk_mixture *two) {
  const gk_rules rules = {.k = 2,
                          .family = s->rules->family,
                          .factors = s->rules->factors,
                          .objective = s->rules->objective,
                          .floors = s->rules->floors};
  const gk_stopping stopping = {1 / (double)rows->data.rows, MOST_SPLIT_STEPS};
  gk_em em;
  GK_TRY(gk_mixture_from_labels(ctx, rows, labels, s->columns, &rules, 1, two));
  return gk_climb(ctx, &rules, rows, stopping, two, &em);
}

static gmmkl_status try_split(gmmkl_context *ctx, survey *s, size_t c, gk_mixture *two) {
  const gk_mixture *m = s->fit;
  gk_rows own;
  gk_scaled_rows points;
  GK_TRY(rows_of(ctx, s, c, c, &own));
  const size_t n = own.data.rows;
  const double fewest = 2 * (m->diagonal ? GK_FEWEST_ROWS : (double)m->d + 1);
  if ((double)n < 2 * fewest) return GMMKL_OK;
  uint32_t *labels = GK_NEW(ctx, uint32_t, n);
  gk_random random = gk_random_stream(~s->seed, c);
  double gain = 0;
  GK_TRY(whiten(ctx, &s->typical, &own, &points));
  GK_TRY(gk_kmeans(ctx, &points, 2, (gk_kmeans_style){2, CUT_STEPS}, &random, labels));
  GK_TRY(fit_halves(ctx, s, &own, labels, two));
  /* A half on too few rows would win as a spike. */
  if (fmin(two->weights[0], two->weights[1]) * (double)n < fewest) return GMMKL_OK;
  for (size_t half = 0; half < 2; half++) gk_component_copy(&s->halves[half], c, two, half);
  GK_TRY(loss_of_merging(ctx, &own, *two, &gain));
  s->split_losses[c] = -gain;
  return GMMKL_OK;
}

static gmmkl_status try_component(gmmkl_context *ctx, size_t c, size_t slot, void *shared) {
  (void)slot;
  survey *s = shared;
  const gk_mark mark = gk_mark_now(ctx);
  gk_mixture two;
  GK_TRY(gk_mixture_new(ctx, 2, s->fit->d, s->fit->diagonal, &two));
  const gk_mark merged = gk_mark_now(ctx);
  GK_TRY(try_merge(ctx, s, c, &two));
  gk_release(ctx, merged);
  GK_TRY(try_split(ctx, s, c, &two));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

/* Chance alone gains a split about half a unit for each parameter. A change must promise that much,
 * or lose no more than that if it will be judged on more rows. */
static double margin_of(const gk_regrouping *how) {
  const gk_sample *sample = how->sample;
  const double row_weight = sample->counted ? 1 : sample->total / (double)sample->rows.data.rows,
               parameters = gk_free_parameters(how->rules, how->columns->d) / (double)how->rules->k;
  return (how->more_rows_follow ? -0.5 : 0.5) * parameters * row_weight;
}

/* Pairs the cheapest merges with the best splits. */
static gmmkl_status make_changes(gmmkl_context *ctx, const survey *s, double margin,
                                 gk_mixture *start, size_t *changes) {
  const size_t k = start->k;
  size_t *merges = GK_NEW(ctx, size_t, k), *splits = GK_NEW(ctx, size_t, k);
  bool *used = GK_NEW(ctx, bool, k);
  GK_TRY(gk_order(ctx, s->merge_losses, k, merges));
  GK_TRY(gk_order(ctx, s->split_losses, k, splits));
  for (const size_t *merge = merges, *split = splits; merge < merges + k && split < splits + k;) {
    const size_t freed = *merge, host = s->partners[freed], c = *split;
    if (!(s->split_losses[c] < 0 && s->merge_losses[freed] + s->split_losses[c] < -margin)) break;
    if (used[c]) {
      split++;
      continue;
    }
    merge++;
    /* A spare component often sits inside the very one that should be split. */
    if (used[freed] || used[host] || freed == c || (host == c && !s->dropped[freed])) continue;
    used[freed] = used[host] = used[c] = true;
    if (!s->dropped[freed]) gk_absorb(start, host, start, freed);
    for (size_t half = 0; half < 2; half++) {
      gk_component_copy(start, half ? freed : c, &s->halves[half], c);
      start->weights[half ? freed : c] *= s->fit->weights[c];
    }
    ++*changes;
  }
  gk_normalise(start->weights, k);
  return *changes > 0 ? gk_settle(ctx, s->rules, start) : GMMKL_OK;
}

gmmkl_status gk_regroup(gmmkl_context *ctx, const gk_regrouping *how, const gk_mixture *fit,
                        gk_mixture *start, size_t *changes) {
  const gk_mark mark = gk_mark_now(ctx);
  survey s = {&how->sample->rows, how->columns, how->rules, fit, .seed = how->seed};
  s.dropped = GK_NEW(ctx, bool, fit->k);
  s.partners = GK_NEW(ctx, size_t, fit->k);
  s.merge_losses = GK_NEW(ctx, double, fit->k);
  s.split_losses = GK_NEW(ctx, double, fit->k);
  for (size_t half = 0; half < 2; half++)
    GK_TRY(gk_mixture_new(ctx, fit->k, fit->d, fit->diagonal, &s.halves[half]));
  GK_TRY(find_typical(ctx, fit, &s.typical));
  GK_TRY(sort_rows(ctx, &s));
  GK_TRY(find_partners(ctx, &s));
  GK_TRY(gk_parallel(ctx, NULL, fit->k, try_component, &s));
  *changes = 0;
  gk_mixture_copy(start, fit);
  GK_TRY(make_changes(ctx, &s, margin_of(how), start, changes));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

#include "fit/search/regroup.h"

#include <math.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "fit/search/from_labels.h"
#include "fit/search/split.h"
#include "model/density.h"
#include "model/merge.h"

typedef struct {
  const gk_rows *rows;
  const gk_columns *columns;
  const gk_rules *rules;
  const gk_mixture *fit;
  size_t *order, *starts; /* the complete rows by their likeliest component */
  size_t *partners;
  /* Of log-likelihood, if a component is merged with its partner, or split: negative for a gain. */
  double *merge_losses, *split_losses;
  gk_mixture halves[2];
} survey;

static gmmkl_status sort_rows(gmmkl_context *ctx, survey *s) {
  gmmkl_data complete = s->rows->data;
  complete.rows = s->rows->complete;
  double *classes = GK_NEW(ctx, double, complete.rows);
  s->order = GK_NEW(ctx, size_t, complete.rows);
  s->starts = GK_NEW(ctx, size_t, s->fit->k + 1);
  GK_TRY(ctx->status);
  GK_TRY(gk_evaluate(ctx, s->fit, &complete, (gk_evaluation){.labels = classes}));
  for (size_t i = 0; i < complete.rows; i++) s->starts[(size_t)classes[i]]++;
  for (size_t c = 0; c < s->fit->k; c++) s->starts[c + 1] += s->starts[c];
  return gk_order(ctx, classes, complete.rows, s->order);
}

/* A component's partner is the other one that is likeliest at its mean. */
static gmmkl_status find_partners(gmmkl_context *ctx, const survey *s) {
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

/* The rows of components a and b, which may be the same. */
static gmmkl_status rows_of(gmmkl_context *ctx, const survey *s, size_t a, size_t b, gk_rows *own) {
  const size_t *starts = s->starts, first = starts[a + 1] - starts[a],
               count = first + (a == b ? 0 : starts[b + 1] - starts[b]);
  size_t *index = GK_NEW(ctx, size_t, count);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < count; i++)
    index[i] =
        gk_position(&s->rows->data, s->order[i < first ? starts[a] + i : starts[b] + i - first]);
  *own = (gk_rows){.data = s->rows->data, .weights = s->rows->weights, .complete = count};
  own->data.index = index;
  own->data.rows = count;
  return GMMKL_OK;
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

static gmmkl_status try_merge(gmmkl_context *ctx, const survey *s, size_t c,
                              const gk_mixture *two) {
  gk_rows own;
  GK_TRY(rows_of(ctx, s, c, s->partners[c], &own));
  gk_component_copy(two, 0, s->fit, s->partners[c]);
  gk_component_copy(two, 1, s->fit, c);
  return loss_of_merging(ctx, &own, *two, &s->merge_losses[c]);
}

static gmmkl_status try_split(gmmkl_context *ctx, const survey *s, size_t c,
                              const gk_mixture *two) {
  const gk_mixture *m = s->fit;
  gk_rows own;
  gk_scaled_rows points;
  GK_TRY(rows_of(ctx, s, c, c, &own));
  const size_t n = own.data.rows;
  double *units = GK_NEW(ctx, double, m->d),
                         *classes = GK_NEW(ctx, double, n), promise = 0, gain = 0;
  uint32_t *labels = GK_NEW(ctx, uint32_t, n);
  GK_TRY(ctx->status);
  for (size_t j = 0; j < m->d; j++) units[j] = sqrt(gk_covariance(m, c)[gk_variance_at(m, j)]);
  for (size_t i = 0; i < n; i++) classes[i] = 1;
  GK_TRY(gk_scale_rows(ctx, &own, s->columns, units, &points));
  GK_TRY(gk_find_halves(ctx, &points, classes, 0, 0, labels, &promise));
  size_t second = 0;
  for (size_t i = 0; promise >= 0 && i < n; i++) second += labels[i];
  /* A half on too few rows would win as a spike. */
  if (gk_min(second, n - second) < 2 * (m->diagonal ? 4 : m->d + 1)) return GMMKL_OK;
  GK_TRY(gk_mixture_from_labels(ctx, &own, labels, s->columns, s->rules, 1, two));
  for (size_t half = 0; half < 2; half++) gk_component_copy(&s->halves[half], c, two, half);
  GK_TRY(loss_of_merging(ctx, &own, *two, &gain));
  s->split_losses[c] = -gain;
  return GMMKL_OK;
}

static gmmkl_status try_component(gmmkl_context *ctx, size_t c, size_t slot, void *shared) {
  (void)slot;
  const survey *s = shared;
  const gk_mark mark = gk_mark_now(ctx);
  gk_mixture two;
  GK_TRY(gk_mixture_new(ctx, 2, s->fit->d, s->fit->diagonal, &two));
  GK_TRY(try_merge(ctx, s, c, &two));
  GK_TRY(try_split(ctx, s, c, &two));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

/* Pairs the cheapest merges with the best splits. Chance alone gains a split about half a unit for
 * each parameter, and a pair must promise more than that. */
static gmmkl_status make_changes(gmmkl_context *ctx, const survey *s, const gk_mixture *start,
                                 size_t *changes) {
  const size_t k = start->k;
  const double margin = 0.5 * gk_free_parameters(s->rules, start->d) / (double)k;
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
    if (used[freed] || used[host] || freed == c || host == c) continue;
    used[freed] = used[host] = used[c] = true;
    gk_absorb(start, host, start, freed);
    for (size_t half = 0; half < 2; half++) {
      gk_component_copy(start, half ? freed : c, &s->halves[half], c);
      start->weights[half ? freed : c] *= s->fit->weights[c];
    }
    ++*changes;
  }
  return *changes > 0 ? gk_settle(ctx, s->rules, start) : GMMKL_OK;
}

gmmkl_status gk_regroup(gmmkl_context *ctx, const gk_sample *sample, const gk_columns *columns,
                        const gk_rules *rules, const gk_mixture *fit, const gk_mixture *start,
                        size_t *changes) {
  const gk_mark mark = gk_mark_now(ctx);
  survey s = {.rows = &sample->rows, .columns = columns, .rules = rules, .fit = fit};
  s.partners = GK_NEW(ctx, size_t, fit->k);
  s.merge_losses = GK_NEW(ctx, double, fit->k);
  s.split_losses = GK_NEW(ctx, double, fit->k);
  for (size_t half = 0; half < 2; half++)
    GK_TRY(gk_mixture_new(ctx, fit->k, fit->d, fit->diagonal, &s.halves[half]));
  GK_TRY(sort_rows(ctx, &s));
  GK_TRY(find_partners(ctx, &s));
  GK_TRY(gk_parallel(ctx, NULL, fit->k, try_component, &s));
  *changes = 0;
  gk_mixture_copy(start, fit);
  GK_TRY(make_changes(ctx, &s, start, changes));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

#include <math.h>

#include "base/memory.h"
#include "base/sort.h"
#include "compare/scores.h"
#include "fit/em/parameters.h"

/* ---- Gradients: the E-step's sums less their expected values, in standard coordinates ---- */

static void write_step(const gk_mixture *m, const gk_statistics *sums, double *step) {
  for (size_t c = 0; c < m->k; c++) {
    const gk_part own = gk_part_of(m, step, c);
    const double *second = sums->second + c * sums->cells;
    *own.weight = sums->counts[c];
    for (size_t j = 0; j < m->d; j++) own.mean[j] = sums->first[c * sums->stride + j];
    for (size_t i = 0, at = 0; i < (m->diagonal ? 1 : m->d); i++)
      for (size_t j = 0; j < m->d; j++, at++)
        own.covariance[at] = second[m->diagonal ? j : gk_max(i, j) * sums->stride + gk_min(i, j)] -
                             sums->counts[c] * gk_covariance(m, c)[at];
  }
}

/* Standard coordinates interleave a component's mean and covariance. */
static void sort_into_segments(const gk_mixture *m, const double *coordinates, double *out) {
  for (size_t c = 0; c < m->k; c++) {
    *out++ = *coordinates++;
    double *mean = out;
    out += m->d;
    for (size_t i = 0; i < m->d; i++) {
      mean[i] = *coordinates++;
      for (size_t j = m->diagonal ? i : 0; j <= i; j++) *out++ = *coordinates++;
    }
  }
}

static gmmkl_status sum_gradients(gmmkl_context *ctx, const void *state, const gk_rows *rows,
                                  double *out) {
  const gk_mixture *m = state;
  const gk_mark mark = gk_mark_now(ctx);
  const size_t size = gk_parameter_count(m);
  gk_pass *pass = NULL;
  const gk_statistics *sums = NULL;
  double *step = GK_NEW(ctx, double, 2 * size + m->cells + m->k);
  GK_TRY(ctx->status);
  GK_TRY(gk_pass_new(ctx, rows, m, &pass));
  GK_TRY(gk_pass_run(ctx, pass, m, &sums));
  write_step(m, sums, step);
  /* With weights of 1, an empty component gives zeros. */
  gk_mixture unweighted = *m;
  unweighted.weights = step + 2 * size + m->cells;
  for (size_t c = 0; c < m->k; c++) unweighted.weights[c] = 1;
  gk_to_standard(&unweighted, step, step + size, step + 2 * size);
  sort_into_segments(m, step + size, out);
  gk_release(ctx, mark);
  return gk_poll(ctx, 2000 + (double)(m->k * m->cells) * (m->diagonal ? 10 : 4 * (double)m->d));
}

gmmkl_status gk_mixture_scorer(gmmkl_context *ctx, const gk_mixture *m, gk_scorer *scorer) {
  const size_t all = gk_score_size(m->d, m->diagonal), sizes[] = {1, m->d, all - 1 - m->d},
               count = GK_SCORE_KINDS * m->k;
  *scorer = (gk_scorer){m->k * all, count, count, GK_NEW(ctx, gk_segment, count), sum_gradients, m};
  GK_TRY(ctx->status);
  for (size_t s = 0; s < count; s++)
    scorer->segments[s] = (gk_segment){sizes[s % GK_SCORE_KINDS], s};
  return GMMKL_OK;
}

/* ---- Ranks: Neyman's smooth test, with Legendre's polynomials for place, spread, skew and tails
 */

enum { DEGREES = 4 };

typedef struct {
  size_t extent;
  double *ranks; /* from -1 to 1, column by column, by position */
} ranking;

static gmmkl_status sum_polynomials(gmmkl_context *ctx, const void *state, const gk_rows *rows,
                                    double *out) {
  const ranking *of = state;
  for (size_t j = 0; j < rows->data.d; j++, out += DEGREES) {
    for (size_t degree = 0; degree < DEGREES; degree++) out[degree] = 0;
    for (size_t i = 0; i < rows->data.rows; i++) {
      if (isnan(gk_value_at(rows, i, j))) continue;
      const double rank = of->ranks[j * of->extent + gk_position(&rows->data, i)];
      double previous = 1, value = rank;
      for (size_t degree = 1; degree <= DEGREES; degree++) {
        const double n = (double)degree,
                     next = ((2 * n + 1) * rank * value - n * previous) / (n + 1);
        out[degree - 1] += gk_weight_at(rows, i) * sqrt(2 * n + 1) * value;
        previous = value;
        value = next;
      }
    }
    GK_TRY(gk_poll(ctx, 100 * (double)rows->data.rows));
  }
  return GMMKL_OK;
}

static gmmkl_status rank_column(gmmkl_context *ctx, const gk_rows *rows, size_t j, double *ranks) {
  const gk_mark mark = gk_mark_now(ctx);
  const size_t n = rows->data.rows;
  double *keys = GK_NEW(ctx, double, n), total = 0, below = 0;
  size_t *order = GK_NEW(ctx, size_t, n);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < n; i++) {
    const bool seen = !isnan(gk_value_at(rows, i, j));
    keys[i] = seen ? gk_value_at(rows, i, j) : INFINITY;
    total += seen ? gk_weight_at(rows, i) : 0;
  }
  GK_TRY(gk_order(ctx, keys, n, order));
  for (size_t from = 0, to = 0; from < n; from = to) {
    double tied = 0;
    for (; to < n && keys[order[to]] == keys[order[from]]; to++)
      tied += gk_weight_at(rows, order[to]);
    for (size_t i = from; i < to; i++)
      ranks[gk_position(&rows->data, order[i])] = (2 * below + tied) / total - 1;
    below += tied;
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gk_rank_scorer(gmmkl_context *ctx, const gk_pool *pool, gk_scorer *scorer) {
  const size_t d = pool->rows.data.d;
  const ranking all = {pool->extent, GK_NEW(ctx, double, gk_times(d, pool->extent))};
  *scorer = (gk_scorer){DEGREES * d, d, d, .sum = sum_polynomials};
  scorer->segments = GK_NEW(ctx, gk_segment, d);
  scorer->state = gk_clone(ctx, &all, 1, sizeof all);
  GK_TRY(ctx->status);
  for (size_t j = 0; j < d; j++) {
    scorer->segments[j] = (gk_segment){DEGREES, j};
    GK_TRY(rank_column(ctx, &pool->rows, j, all.ranks + j * all.extent));
  }
  return GMMKL_OK;
}

/* ---- Several scorers, one after another ---- */

typedef struct {
  const gk_scorer *each;
  size_t count;
} series;

static gmmkl_status sum_series(gmmkl_context *ctx, const void *state, const gk_rows *rows,
                               double *out) {
  const series *all = state;
  for (const gk_scorer *one = all->each; one < all->each + all->count; out += one++->width)
    GK_TRY(one->sum(ctx, one->state, rows, out));
  return GMMKL_OK;
}

gmmkl_status gk_join_scorers(gmmkl_context *ctx, const gk_scorer *each, size_t count,
                             gk_scorer *scorer) {
  *scorer = (gk_scorer){.sum = sum_series};
  for (size_t i = 0; i < count; i++) {
    scorer->width += each[i].width;
    scorer->segment_count += each[i].segment_count;
  }
  gk_segment *next = scorer->segments = GK_NEW(ctx, gk_segment, scorer->segment_count);
  scorer->state = gk_clone(ctx, &(series){each, count}, 1, sizeof(series));
  GK_TRY(ctx->status);
  for (size_t i = 0; i < count; i++)
    for (size_t s = 0; s < each[i].segment_count; s++) next++->size = each[i].segments[s].size;
  return GMMKL_OK;
}

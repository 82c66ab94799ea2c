/* Chained equations with local residual draws. Each column is regressed on the normal scores and
 * levels of the others. A gap takes its own prediction plus the residual of a similar row, and then
 * the nearest value that the column has. So gaps may depend on the other columns. */
#include "samples/completion.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/sort.h"
#include "fit/ties/tally.h"
#include "linalg/linalg.h"
#include "samples/hiding.h"

/* A sweep forgets all but the missing share of the first random draws. */
enum { SWEEPS = 6 };

/* A donor is the nearest of a few rows, drawn from those whose prediction is next to the gap's. */
enum { CANDIDATES = 8, MOST_DUMMIES = 12 };
static const double WINDOW = 0.1;

typedef struct {
  const gk_pool *pool;
  uint32_t *codes;
  bool *hidden;
  size_t q, *firsts; /* column j's predictors run from firsts[j] to firsts[j + 1] */
  double *x;         /* a row of q predictors for each row */
  gk_random random;
} chain;

/* The rows that give to each other, and the room that a draw needs. */
typedef struct {
  size_t from, count;
  double *precision, *means, *predictions, *keys, *sorted, *cumulative;
  size_t *order;
} circle;

static void set_code(chain *work, size_t i, size_t j, uint32_t code) {
  const gk_pool_column *column = &work->pool->columns[j];
  double *x = work->x + i * work->q + work->firsts[j];
  const size_t size = work->firsts[j + 1] - work->firsts[j];
  work->codes[j * work->pool->rows + i] = code;
  for (size_t a = 0; a < size; a++)
    x[a] = size == 1 ? column->scores[code] : 2 * (code % size == a);
}

/* Shrunk towards independence by as many rows as there are predictors, if those are many. */
static gmmkl_status find_precision(gmmkl_context *ctx, const chain *work, circle *c) {
  const size_t q = work->q;
  const gk_mark mark = gk_mark_now(ctx);
  double *centred = GK_NEW(ctx, double, gk_times(c->count, q)), total = 0;
  double *inverse = GK_NEW(ctx, double, q * q);
  GK_TRY(ctx->status);
  const double *weights = work->pool->weights + c->from, *x = work->x + c->from * q;
  memset(c->means, 0, q * sizeof(double));
  memset(c->precision, 0, q * q * sizeof(double));
  for (size_t i = 0; i < c->count; i++) total += weights[i];
  for (size_t i = 0; i < c->count; i++) gk_add_scaled(c->means, weights[i] / total, x + i * q, q);
  for (size_t i = 0; i < c->count; i++) {
    const double root = sqrt(weights[i] / total);
    for (size_t a = 0; a < q; a++) centred[i * q + a] = root * (x[i * q + a] - c->means[a]);
  }
  const gk_product squares = {
      c->precision, q, q, q, c->count, 1, gk_transposed(centred, q), .b = gk_matrix(centred, q)};
  GK_TRY(gk_add_product(ctx, squares, GK_ONLY_LOWER));
  for (size_t a = 0; a < q; a++) c->precision[a * (q + 1)] += 1e-4 + (double)q / (4 * total);
  if (gk_cholesky(ctx, c->precision, q, c->precision)) {
    gk_invert_lower(ctx, c->precision, q, inverse);
    gk_gram_of_lower(ctx, inverse, q, c->precision);
  }
  gk_release(ctx, mark);
  return ctx->status;
}

/* With P the precision, the prediction of a part x_j is x_j - P_jj^-1 (P x)_j. Rows are ordered by
 * a random blend of a factor's predictions. */
static gmmkl_status predict(gmmkl_context *ctx, chain *work, size_t j, circle *c) {
  const size_t q = work->q, first = work->firsts[j], size = work->firsts[j + 1] - first;
  double own[MOST_DUMMIES * MOST_DUMMIES], blend[MOST_DUMMIES];
  for (size_t a = 0; a < size; a++) {
    memcpy(own + a * size, c->precision + (first + a) * q + first, size * sizeof(double));
    blend[a] = size == 1 ? 1 : gk_uniform(&work->random);
  }
  (void)gk_cholesky(ctx, own, size, own);
  for (size_t i = 0; i < c->count; i++) {
    const double *x = work->x + (c->from + i) * q;
    double *prediction = c->predictions + i * size;
    for (size_t a = 0; a < size; a++) prediction[a] = gk_dot(c->precision + (first + a) * q, x, q);
    gk_solve_lower(own, size, prediction);
    gk_solve_transposed(own, size, prediction);
    for (size_t a = 0; a < size; a++) prediction[a] = x[first + a] - prediction[a];
    c->keys[i] = gk_dot(blend, prediction, size) + 1e-9 * gk_uniform(&work->random);
  }
  return gk_poll(ctx, (double)(c->count * size * (2 * q + 50)));
}

static double squared_distance(const double *a, const double *b, size_t count) {
  return gk_dot(a, a, count) + gk_dot(b, b, count) - 2 * gk_dot(a, b, count);
}

static double unlikeness(const chain *work, const circle *c, size_t j, size_t i, size_t donor) {
  const size_t q = work->q, first = work->firsts[j], size = work->firsts[j + 1] - first;
  const double *a = work->x + (c->from + i) * q, *b = work->x + (c->from + donor) * q;
  return (squared_distance(a, b, q) - squared_distance(a + first, b + first, size)) / (double)q +
         squared_distance(c->predictions + i * size, c->predictions + donor * size, size);
}

/* `place` is the weight of the donors before row i, in the order of the predictions. */
static size_t choose_donor(chain *work, const circle *c, size_t j, size_t i, size_t donors,
                           double place) {
  const double total = c->cumulative[donors - 1],
               width = total * fmin(1, fmax(WINDOW, 2.0 * CANDIDATES / (double)donors)),
               start = fmin(fmax(place - width / 2, 0), total - width);
  double least = INFINITY;
  size_t best = 0;
  for (size_t trial = 0; trial < gk_min(CANDIDATES, 1 + donors / CANDIDATES); trial++) {
    const size_t donor =
        c->order[gk_nearest(c->sorted, donors, start + width * gk_uniform(&work->random))];
    const double distance = unlikeness(work, c, j, i, donor);
    if (trial == 0 || distance < least) best = donor;
    least = fmin(least, distance);
  }
  return best;
}

static gmmkl_status draw_column(gmmkl_context *ctx, chain *work, size_t j, circle *c) {
  const gk_pool_column *column = &work->pool->columns[j];
  const bool *hidden = work->hidden + j * work->pool->rows + c->from;
  const uint32_t *codes = work->codes + j * work->pool->rows + c->from;
  if (!memchr(hidden, true, c->count)) return GMMKL_OK;
  GK_TRY(predict(ctx, work, j, c));
  GK_TRY(gk_order(ctx, c->keys, c->count, c->order));
  size_t donors = 0;
  double total = 0;
  for (size_t at = 0; at < c->count; at++) {
    const size_t i = c->order[at];
    c->keys[i] = total;
    if (hidden[i]) continue;
    c->sorted[donors] = total + work->pool->weights[c->from + i] / 2;
    c->cumulative[donors] = total += work->pool->weights[c->from + i];
    c->order[donors++] = i;
  }
  for (size_t i = 0; i < c->count; i++) {
    if (!hidden[i]) continue;
    const size_t donor = choose_donor(work, c, j, i, donors, c->keys[i]);
    size_t code = codes[donor];
    if (column->measured)
      code = gk_nearest(column->scores, column->count,
                        column->scores[code] + c->predictions[i] - c->predictions[donor]);
    set_code(work, c->from + i, j, (uint32_t)code);
    GK_TRY(gk_poll(ctx, (double)(CANDIDATES * (6 * work->q + 100))));
  }
  return GMMKL_OK;
}

static gmmkl_status complete_rows(gmmkl_context *ctx, chain *work, size_t from, size_t to) {
  const gk_pool *pool = work->pool;
  const gk_mark mark = gk_mark_now(ctx);
  const size_t n = to - from, q = work->q;
  circle c = {from, n, GK_NEW(ctx, double, q * q), .means = GK_NEW(ctx, double, q)};
  c.predictions = GK_NEW(ctx, double, n * MOST_DUMMIES);
  c.keys = GK_NEW(ctx, double, n);
  c.sorted = GK_NEW(ctx, double, n);
  c.cumulative = GK_NEW(ctx, double, n);
  c.order = GK_NEW(ctx, size_t, n);
  GK_TRY(ctx->status);
  for (size_t j = 0; j < pool->d; j++) {
    const bool *hidden = work->hidden + j * pool->rows;
    size_t donors = 0;
    for (size_t i = from; i < to; i++)
      if (!hidden[i]) c.order[donors++] = i;
    for (size_t i = from; i < to; i++) {
      const size_t source =
          hidden[i] && donors > 0 ? c.order[gk_random_below(&work->random, donors)] : i;
      set_code(work, i, j, pool->codes[j * pool->rows + source]);
    }
  }
  for (size_t sweep = 0; sweep < SWEEPS; sweep++) {
    GK_TRY(find_precision(ctx, work, &c));
    for (size_t j = 0; j < pool->d; j++) GK_TRY(draw_column(ctx, work, j, &c));
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gk_complete(gmmkl_context *ctx, const gk_pool *pool, gk_donors donors,
                         gk_completed *completed) {
  *completed = (gk_completed){.codes = pool->codes};
  if (!pool->has_gaps) return GMMKL_OK;
  chain work = {pool, .random = gk_pool_stream(pool, GK_SEED_COMPLETION, donors)};
  work.codes = GK_NEW(ctx, uint32_t, pool->d * pool->rows);
  double *inflation = GK_NEW(ctx, double, pool->d);
  const gk_mark mark = gk_mark_now(ctx);
  work.hidden = GK_NEW(ctx, bool, pool->d * pool->rows);
  work.firsts = GK_NEW(ctx, size_t, pool->d + 1);
  GK_TRY(ctx->status);
  for (size_t j = 0; j < pool->d; j++) {
    const gk_pool_column *column = &pool->columns[j];
    work.q += column->levels && column->count > 2 ? gk_min(column->count, MOST_DUMMIES) : 1;
    work.firsts[j + 1] = work.q;
  }
  work.x = GK_NEW(ctx, double, gk_times(pool->rows, work.q));
  GK_TRY(ctx->status);
  for (size_t at = 0; at < pool->d * pool->rows; at++)
    if (pool->codes[at] != GK_GAP)
      set_code(&work, at % pool->rows, at / pool->rows, pool->codes[at]);
  for (size_t j = 0; j < pool->d; j++)
    GK_TRY(gk_hide_values(ctx, pool, j, (gk_predictors){work.x, work.q, work.firsts}, &work.random,
                          work.hidden + j * pool->rows, inflation + j));
  if (donors == GK_ACROSS_GROUPS) GK_TRY(complete_rows(ctx, &work, 0, pool->rows));
  for (size_t g = 0; donors == GK_WITHIN_GROUPS && g < pool->groups; g++)
    GK_TRY(complete_rows(ctx, &work, pool->starts[g], pool->starts[g + 1]));
  gk_release(ctx, mark);
  *completed = (gk_completed){work.codes, inflation};
  return GMMKL_OK;
}

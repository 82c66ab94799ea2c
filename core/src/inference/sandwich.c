#include "inference/sandwich.h"

#include "base/memory.h"
#include "fit/em/estep.h"
#include "fit/em/parameters.h"
#include "linalg/linalg.h"

/* In units of a component's own spread. The differences then err by 1e-8 from curvature, and by
 * LEAST_PIVOT at most from rounding. */
static const double STEP = 1e-4, LEAST_PIVOT = 1e-10;

/* The noise has the last coordinate, which is its share itself. */
typedef struct {
  const gk_rules *rules;
  const gk_rows *rows;
  const gk_mixture *m;
  size_t size, each; /* of all the coordinates, and of one component's */
  gk_scorer *scorer;
  gk_statistics sums, changed; /* at `m`, and scratch */
  gk_mixture moved, next;
  double *change, *unit, *minus, *work;
  size_t hidden;    /* a factor family's uniquenesses, or 0 */
  double *settling; /* for each, `hidden` spare numbers and what its change leads to in the end */
} problem;

static void change_to_coordinates(problem *p, double *coordinates) {
  gk_to_standard(p->m, p->change, coordinates, p->work);
  coordinates[p->size - 1] = *gk_noise_of(p->m, p->change);
}

/* Sets `change` to a unit of coordinate a, and returns how much of it a difference takes. */
static double along(problem *p, size_t a) {
  gk_zero(p->unit, p->size);
  p->unit[a] = 1;
  gk_from_standard(p->m, p->unit, p->change, p->work);
  *gk_noise_of(p->m, p->change) = p->unit[p->size - 1];
  const double noise = *p->m->noise;
  return STEP * (a + 1 < p->size ? sqrt(p->m->weights[a / p->each]) : fmin(noise, 1 - noise));
}

static bool is_fixed(const problem *p, size_t a) {
  if (a + 1 == p->size) return !(*p->m->noise > 1e-100);
  const gk_fixed fixed = p->rules->fixed;
  return a % p->each == 0                           ? fixed.weights
         : gk_is_mean_coordinate(p->m, a % p->each) ? fixed.means
                                                    : fixed.covariances;
}

static double uniqueness_change(const problem *p, size_t u) {
  return log(p->next.uniquenesses[u] / p->m->uniquenesses[u]);
}

/* The EM step from `moved`, given its statistics. These are sums about its means, so the step can
 * be taken from the origin, where a large offset costs it no digits. */
static gmmkl_status em_step(gmmkl_context *ctx, problem *p, const gk_statistics *sums,
                            double *coordinates) {
  gk_zero(p->moved.means, p->m->k * p->m->d);
  GK_TRY(gk_maximise(ctx, p->rules, sums, &p->moved, &p->next));
  for (size_t i = 0; i < gk_parameter_count(p->m); i++)
    p->change[i] = p->next.weights[i] - p->moved.weights[i];
  change_to_coordinates(p, coordinates);
  for (size_t u = 0; p->settling && u < p->hidden; u++)
    gk_add_scaled(coordinates, uniqueness_change(p, u),
                  p->settling + u * (p->hidden + p->size) + p->hidden, p->size);
  return GMMKL_OK;
}

/* With the statistics held. */
static gmmkl_status step_after_move(gmmkl_context *ctx, problem *p, size_t a, double sign,
                                    double *coordinates) {
  gk_mixture_copy(&p->moved, p->m);
  gk_add_scaled(p->moved.weights, sign * along(p, a), p->change, gk_parameter_count(p->m));
  const size_t c = a / p->each;
  if (c < p->m->k && !gk_factorise(ctx, &p->moved, c))
    return gk_fail(ctx, GMMKL_BAD_MODEL,
                   "the covariance of component %zu is too close to singular for standard errors",
                   c + 1);
  return em_step(ctx, p, &p->sums, coordinates);
}

static void convert(double *sum, double *change, double weight, double expected, bool back) {
  if (back)
    *sum = weight * *change + expected;
  else
    *change = (*sum - expected) / weight;
}

/* Statistics have coordinates too: those of the change that they would bring to free components.
 * This goes from `changed` to `change`, or back. */
static void convert_statistics(problem *p, bool back) {
  const gk_mixture *m = p->m;
  gk_statistics *sums = &p->changed;
  const size_t row = m->diagonal ? 0 : m->d, sums_row = m->diagonal ? 0 : sums->stride;
  for (size_t c = 0; c < m->k; c++) {
    const gk_part own = gk_part_of(m, p->change, c);
    convert(sums->counts + c, own.weight, 1, 0, back);
    for (size_t i = 0; i < m->d; i++) {
      convert(sums->first + c * sums->stride + i, own.mean + i, m->weights[c], 0, back);
      for (size_t j = m->diagonal ? i : 0; j <= i; j++)
        convert(sums->second + c * sums->cells + i * sums_row + j, own.covariance + i * row + j,
                m->weights[c], *own.weight * gk_covariance(m, c)[i * row + j], back);
    }
    if (!m->diagonal) gk_mirror(own.covariance, m->d);
  }
  convert(sums->counts + m->k, gk_noise_of(m, p->change), 1, 0, back);
}

static gmmkl_status step_after_push(gmmkl_context *ctx, problem *p, size_t a, double sign,
                                    double *coordinates) {
  const double amount = sign * along(p, a) * gk_total_count(&p->sums);
  gk_statistics_clear(&p->changed);
  convert_statistics(p, true);
  for (size_t i = 0; i < p->sums.size; i++)
    p->changed.second[i] = p->sums.second[i] + amount * p->changed.second[i];
  gk_mixture_copy(&p->moved, p->m);
  return em_step(ctx, p, &p->changed, coordinates);
}

typedef gmmkl_status (*probe)(gmmkl_context *ctx, problem *p, size_t a, double sign,
                              double *coordinates);

static gmmkl_status differentiate(gmmkl_context *ctx, problem *p, probe step, size_t a,
                                  double *slopes) {
  const double width = 2 * along(p, a);
  GK_TRY(step(ctx, p, a, 1, slopes));
  GK_TRY(step(ctx, p, a, -1, p->minus));
  for (size_t b = 0; b < p->size; b++) slopes[b] = (slopes[b] - p->minus[b]) / width;
  return gk_poll(ctx, 20 * (double)(p->size * p->m->d));
}

static void swap_rows(double *a, double *b, size_t length) {
  for (size_t i = 0; i < length; i++) {
    const double held = a[i];
    a[i] = b[i];
    b[i] = held;
  }
}

/* Gauss and Jordan's steps for columns `from` to `to` - 1. They act on those columns alone, and
 * leave there the matrix that does the same to the others. */
static gmmkl_status eliminate(gmmkl_context *ctx, double *system, size_t size, size_t width,
                              size_t from, size_t to) {
  for (size_t a = from; a < to; a++) {
    double *row = system + a * width, *best = row;
    for (double *other = row; other < system + size * width; other += width)
      if (fabs(other[a]) > fabs(best[a])) best = other;
    swap_rows(row, best, width);
    const double pivot = fabs(row[a]) > LEAST_PIVOT ? row[a] : LEAST_PIVOT;
    row[a] = 1;
    for (size_t b = from; b < to; b++) row[b] /= pivot;
    for (double *other = system; other < system + size * width; other += width) {
      if (other == row) continue;
      const double factor = other[a];
      other[a] = 0;
      gk_add_scaled(other + from, -factor, row + from, to - from);
    }
    GK_TRY(gk_poll(ctx, 100 * (double)size));
  }
  return GMMKL_OK;
}

/* Leaves the solutions in place of the right-hand sides that follow each row's `size` numbers. A
 * direction that the data leave open gets a huge answer. */
static gmmkl_status solve(gmmkl_context *ctx, double *system, size_t size, size_t width) {
  enum { PANEL = 2 * GK_TILE };
  double *held = GK_NEW(ctx, double, PANEL * width);
  for (size_t from = 0, to = 0; from < size; from = to) {
    to = gk_min(size, from + PANEL);
    GK_TRY(eliminate(ctx, system, size, width, from, to));
    gk_copy(held, system + from * width, (to - from) * width);
    for (size_t a = from; a < to; a++) gk_zero(system + a * width + to, width - to);
    const gk_strided steps = gk_matrix(system + from, width), rest = gk_matrix(held + to, width);
    const gk_product update = {system + to, width, size,  width - to,
                               to - from,   1,     steps, .b = rest};
    GK_TRY(gk_add_product(ctx, update, 0));
  }
  return GMMKL_OK;
}

/* A factor family's M-step is one sweep from uniquenesses that are no coordinates, and a thousand
 * sweeps may pass before they settle. If a sweep passes on A of their change and gives C to the
 * coordinates, those get (I - A)^-1 C in the end. */
static gmmkl_status find_settling(gmmkl_context *ctx, problem *p) {
  const size_t width = p->hidden + p->size;
  double *system = GK_NEW(ctx, double, p->hidden * width);
  GK_TRY(ctx->status);
  for (size_t at = 0; at < 2 * p->hidden; at++) {
    double *row = system + at / 2 * width;
    const double step = at % 2 ? STEP : -STEP;
    gk_mixture_copy(&p->moved, p->m);
    p->moved.uniquenesses[at / 2] *= exp(step);
    GK_TRY(em_step(ctx, p, &p->sums, p->minus));
    row[at / 2] += 0.5;
    for (size_t u = 0; u < p->hidden; u++) row[u] -= uniqueness_change(p, u) / (2 * step);
    gk_add_scaled(row + p->hidden, 1 / (2 * step), p->minus, p->size);
  }
  p->settling = system;
  return solve(ctx, system, p->hidden, width);
}

static double column_length(const double *column, size_t rows, size_t step) {
  double length = 0;
  for (size_t a = 0; a < rows; a++) length = hypot(length, column[a * step]);
  return length;
}

/* Adds to each row of the system what a move of its parameter does through the statistics. A unit
 * of the noise's share moves its log odds by 1 / (share (1 - share)). */
static gmmkl_status add_through_statistics(gmmkl_context *ctx, problem *p, const double *pushes,
                                           double *system, size_t width) {
  const size_t size = p->size;
  const double noise = *p->m->noise;
  double *information = GK_NEW(ctx, double, size * size);
  GK_TRY(ctx->status);
  GK_TRY(gk_missing_information(ctx, p->scorer, information));
  for (size_t a = 0; a < size; a++) {
    const double factor = is_fixed(p, a) ? 0 : a + 1 < size ? 1 : 1 / (noise * (1 - noise));
    for (size_t b = 0; b < size; b++) information[a * size + b] *= factor;
  }
  return gk_add_product(ctx,
                        (gk_product){system, width, size, size, size, 1 / gk_total_count(&p->sums),
                                     gk_matrix(information, size), gk_matrix(pushes, size), NULL},
                        0);
}

/* Writes size x count numbers: how each coordinate of the statistics moves each parameter. Each is
 * in its `units`, so that fourth powers cannot overflow. */
static gmmkl_status find_influence(gmmkl_context *ctx, problem *p, gk_sandwich *result,
                                   double *influence, double *units) {
  const size_t size = p->size, count = result->count, width = size + count;
  double *system = GK_NEW(ctx, double, size * width), *pushes = GK_NEW(ctx, double, size * size);
  GK_TRY(ctx->status);
  for (size_t a = 0; a < size; a++) {
    double *row = system + a * width;
    gk_report(ctx, "Standard errors: parameter %zu of %zu", a + 1, size);
    if (a + 1 < size || !is_fixed(p, a))
      GK_TRY(differentiate(ctx, p, step_after_push, a, pushes + a * size));
    row[a] = -1;
    if (is_fixed(p, a)) continue;
    /* The M-step forgets the means that it started from. */
    if (a + 1 == size || !gk_is_mean_coordinate(p->m, a % p->each))
      GK_TRY(differentiate(ctx, p, step_after_move, a, row));
    along(p, a);
    for (size_t i = 0; i < count; i++) row[size + i] = -p->change[result->places[i]];
  }
  GK_TRY(add_through_statistics(ctx, p, pushes, system, width));
  double *moves = system + size;
  for (size_t i = 0; i < count; i++) {
    units[i] = column_length(moves + i, size, width);
    for (size_t a = 0; units[i] > 0 && a < size; a++) moves[a * width + i] /= units[i];
  }
  GK_TRY(solve(ctx, system, size, width));
  GK_TRY(gk_multiply(ctx, influence, size, count, size, gk_matrix(pushes, size),
                     gk_matrix(moves, width)));
  gk_mixture_copy(&p->moved, p->m);
  GK_TRY(em_step(ctx, p, &p->sums, p->minus));
  for (size_t a = 0; a < size; a++)
    gk_add_scaled(result->distances, p->minus[a], moves + a * width, count);
  for (size_t i = 0; i < count; i++) {
    result->slackness[i] = column_length(moves + i, size, width);
    result->response[i] = column_length(influence + i, size, count);
  }
  return GMMKL_OK;
}

/* The rows' mean score. */
static const double *mean_score(problem *p) {
  gk_statistics_clear(&p->changed);
  gk_statistics_add(&p->changed, 1 / gk_total_count(&p->sums), p->sums.second);
  convert_statistics(p, false);
  change_to_coordinates(p, p->minus);
  return p->minus;
}

/* Sums the squares and the fourth powers of what each observation moves. */
static gmmkl_status add_rows(gmmkl_context *ctx, problem *p, bool sampling, const double *influence,
                             gk_sandwich *result) {
  const size_t size = p->size, count = result->count;
  const double total = gk_total_count(&p->sums);
  const double *mean = mean_score(p);
  double *block = NULL, *moves = GK_NEW(ctx, double, GK_BLOCK * count);
  GK_TRY(ctx->status);
  for (size_t from = 0; from < p->rows->data.rows; from += GK_BLOCK) {
    const size_t rows = gk_min(GK_BLOCK, p->rows->data.rows - from);
    gk_report(ctx, "Standard errors: the influence of row %zu of %zu", from + 1,
              p->rows->data.rows);
    GK_TRY(gk_score_rows(ctx, p->scorer, from, &block));
    for (size_t i = 0; i < rows; i++) gk_add_scaled(block + i * size, -1, mean, size);
    GK_TRY(gk_multiply(ctx, moves, rows, count, size, gk_matrix(block, size),
                       gk_matrix(influence, count)));
    for (size_t i = 0; i < rows; i++) {
      const double weight = gk_weight_at(p->rows, from + i), copies = sampling ? 1 : weight,
                   scale = (sampling ? weight : sqrt(weight)) / total;
      for (size_t a = 0; a < count; a++) {
        const double move = moves[i * count + a] *= scale;
        result->errors[a] += move * move;
        result->freedom[a] += move * move * (move * move / copies);
      }
    }
    if (result->joint)
      GK_TRY(gk_add_gram(ctx, result->covariance, count, rows, gk_transposed(moves, count)));
  }
  return GMMKL_OK;
}

static void finish(gk_sandwich *result, const double *units, double observations) {
  const size_t count = result->count;
  for (size_t a = 0; a < count; a++) {
    const double square = result->errors[a] * result->errors[a],
                 scatter = result->freedom[a] - square / observations;
    result->freedom[a] =
        fmax(2, scatter > 0 ? fmin(2 * square / scatter, observations) : observations);
    result->errors[a] = sqrt(result->errors[a]) * units[a];
    result->distances[a] *= units[a];
    for (size_t b = 0; result->joint && b <= a; b++)
      result->covariance[a * count + b] *= units[a] * units[b];
  }
  if (result->joint) gk_mirror(result->covariance, count);
}

gmmkl_status gk_estimate_sandwich(gmmkl_context *ctx, const gk_rules *rules, const gk_rows *rows,
                                  bool sampling, const gk_mixture *m, gk_sandwich *result) {
  const size_t size = gk_coordinate_count(m->k, m->d, m->diagonal), count = result->count;
  double **outputs[] = {&result->errors, &result->freedom, &result->distances, &result->response,
                        &result->slackness};
  for (size_t i = 0; i < GK_COUNT(outputs); i++) *outputs[i] = GK_NEW(ctx, double, count);
  if (result->joint) result->covariance = GK_NEW(ctx, double, count * count);
  const gk_mark mark = gk_mark_now(ctx);
  problem p = {rules, rows, m, size, .each = gk_score_size(m->d, m->diagonal)};
  p.change = GK_NEW(ctx, double, gk_parameter_count(m));
  p.unit = GK_NEW(ctx, double, size);
  p.minus = GK_NEW(ctx, double, size);
  p.work = GK_NEW(ctx, double, m->cells);
  double *influence = GK_NEW(ctx, double, size * count), *units = GK_NEW(ctx, double, count);
  GK_TRY(gk_mixture_new(ctx, m->k, m->d, m->diagonal, &p.moved));
  GK_TRY(gk_mixture_new(ctx, m->k, m->d, m->diagonal, &p.next));
  GK_TRY(gk_statistics_new(ctx, m, &p.sums));
  GK_TRY(gk_statistics_new(ctx, m, &p.changed));
  GK_TRY(gk_add_pass(ctx, rows, m, &p.sums));
  if (!(*p.sums.loglik > 1e-10 * GK_LOWEST_LOG))
    return gk_fail(ctx, GMMKL_MISMATCH,
                   "%s has rows too far from every component to have been fitted",
                   gk_data_name(&rows->data).text);
  GK_TRY(gk_scorer_new(ctx, m, rows, &p.scorer));
  p.hidden = rules->factors > 0 && !rules->fixed.covariances ? m->k * m->d : 0;
  GK_TRY(find_settling(ctx, &p));
  GK_TRY(find_influence(ctx, &p, result, influence, units));
  GK_TRY(add_rows(ctx, &p, sampling, influence, result));
  finish(result, units, sampling ? (double)rows->data.rows : gk_total_count(&p.sums));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

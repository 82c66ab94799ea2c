#include "ratio/log_ratios.h"

#include <math.h>

#include "base/memory.h"
#include "model/density.h"
#include "model/impute.h"

static const double LOG_2 = 0.6931471805599453;

/* A refit stops once a step gains this much log-likelihood in all, which is small beside the half a
 * unit that chance gives each parameter; or, on many rows, this much for each. */
static const double LEAST_GAIN = 0.03, LEAST_GAIN_PER_ROW = 2e-6;
enum { MOST_STEPS = 100 };

/* By the rule of three, a side may hold fewer rows than this of a component that it lacks. */
static const double FEWEST_ROWS = 3;

/* Log densities stop here, so that their differences are numbers. */
static const double LOWEST_LOG = -1e12;

typedef struct {
  gk_rows rows; /* a copy, so that the many passes need no index */
  double size;
  gk_mixture fit;
} side;

static gmmkl_status view_numbers(gmmkl_context *ctx, const double *numbers, gmmkl_data *data) {
  const double **columns = GK_NEW(ctx, const double *, data->d);
  GK_TRY(ctx->status);
  for (size_t j = 0; j < data->d; j++) columns[j] = numbers + j * data->rows;
  data->columns = columns;
  return GMMKL_OK;
}

static gmmkl_status gather(gmmkl_context *ctx, const gk_pool *pool, const double *hand, side *out) {
  const gk_rows *all = &pool->rows;
  size_t n = 0;
  for (size_t u = 0; u < all->data.rows; u++) n += hand[u] > 0;
  double *numbers = GK_NEW(ctx, double, gk_times(n, all->data.d));
  double *weights = all->weights ? GK_NEW(ctx, double, n) : NULL;
  GK_TRY(ctx->status);
  *out = (side){.rows = {.data = {.rows = n, .d = all->data.d}, .weights = weights}};
  for (size_t u = 0, i = 0; u < all->data.rows; u++) {
    if (!(hand[u] > 0)) continue;
    const double weight = hand[u] * (gk_weight_at(all, u) / pool->units.copies[u]);
    for (size_t j = 0; j < all->data.d; j++) numbers[j * n + i] = gk_value_at(all, u, j);
    if (weights) weights[i] = weight;
    out->size += weight;
    out->rows.complete += u < all->complete;
    i++;
  }
  GK_TRY(gk_poll(ctx, 4 * (double)(n * all->data.d)));
  return view_numbers(ctx, numbers, &out->rows.data);
}

/* The ratio at the values seen would leave out what the missing ones add to the divergence. */
static gmmkl_status complete(gmmkl_context *ctx, const side *own, uint64_t seed, gmmkl_data *data) {
  *data = own->rows.data;
  if (own->rows.complete == data->rows) return GMMKL_OK;
  double *numbers = GK_NEW(ctx, double, data->rows * data->d);
  GK_TRY(ctx->status);
  GK_TRY(gk_impute(ctx, &own->fit, data, 1, seed, numbers));
  return view_numbers(ctx, numbers, data);
}

/* A side's fit without the components that it holds too few rows of. The heaviest stays. */
static gmmkl_status without_borrowed(gmmkl_context *ctx, const side *own, gk_mixture *m) {
  GK_TRY(gk_mixture_new(ctx, own->fit.k, own->fit.d, own->fit.diagonal, m));
  gk_mixture_copy(m, &own->fit);
  double least = (FEWEST_ROWS + GK_BASE_ROWS) / (own->size + GK_BASE_ROWS * (double)m->k),
         heaviest = 0;
  for (size_t c = 0; c < m->k; c++) heaviest = fmax(heaviest, m->weights[c]);
  for (size_t c = 0; c < m->k; c++) {
    if (m->weights[c] < fmin(least, heaviest)) m->weights[c] = 0;
    gk_set_peak(m, c);
  }
  return GMMKL_OK;
}

static gmmkl_status log_densities(gmmkl_context *ctx, const gk_mixture *m, const gmmkl_data *data,
                                  double **logs) {
  *logs = GK_NEW(ctx, double, data->rows);
  GK_TRY(ctx->status);
  GK_TRY(gk_evaluate_with_noise(ctx, m, data, (gk_evaluation){.log_density = *logs}));
  for (size_t i = 0; i < data->rows; i++) (*logs)[i] = fmax((*logs)[i], LOWEST_LOG);
  return GMMKL_OK;
}

/* The mean T of min(ratio, T + reach), by Newton's steps from above. A sample of m rows cannot show
 * that a density is more than m times lower in one place than in the others, so with a reach of
 * log(m) a wild row counts for what the data say, and not for what a Gaussian tail does. */
static double limited_mean(const side *own, const double *ratios, double reach) {
  double mean = INFINITY, previous = INFINITY;
  do {
    previous = mean;
    double sum = 0, within = 0;
    for (size_t i = 0; i < own->rows.data.rows; i++) {
      const double weight = gk_weight_at(&own->rows, i);
      sum += weight * (ratios[i] > previous + reach ? reach : ratios[i]);
      within += ratios[i] > previous + reach ? 0 : weight;
    }
    mean = sum / within;
  } while (mean < previous);
  return mean;
}

/* Reads one direction of KL, and adds its half of the overlap, which is log(2) - JS. */
static gmmkl_status read_side(gmmkl_context *ctx, const side *own, const side *other, uint64_t seed,
                              gk_reading *reading, double *overlap) {
  gmmkl_data data;
  gk_mixture bare;
  double *ratios = NULL, *under_other = NULL, *under_bare = NULL;
  GK_TRY(complete(ctx, own, seed, &data));
  GK_TRY(without_borrowed(ctx, other, &bare));
  GK_TRY(log_densities(ctx, &own->fit, &data, &ratios));
  GK_TRY(log_densities(ctx, &other->fit, &data, &under_other));
  GK_TRY(log_densities(ctx, &bare, &data, &under_bare));
  for (size_t i = 0; i < data.rows; i++) {
    const double share = gk_weight_at(&own->rows, i) / own->size;
    reading->tails += share * (ratios[i] - under_bare[i]);
    ratios[i] -= under_other[i];
    const double inverse = exp(-fmax(ratios[i], GK_EXP_FLOOR));
    reading->unmatched += share / (1 + other->size * inverse);
    *overlap += 0.5 * share * log1p(inverse);
  }
  reading->value = limited_mean(own, ratios, log(2 + other->size));
  reading->tails -= reading->value;
  return gk_poll(ctx, 100 * (double)data.rows);
}

gmmkl_status gk_read_split(gmmkl_context *ctx, const gk_pool *pool, const gk_refit *base,
                           const double *hands, uint64_t seed, gk_reading readings[GK_MEASURES]) {
  const gk_mark mark = gk_mark_now(ctx);
  side sides[2];
  for (size_t s = 0; s < 2; s++) {
    GK_TRY(gather(ctx, pool, hands + s * pool->units.count, &sides[s]));
    const gk_stopping stopping = {fmax(LEAST_GAIN / sides[s].size, LEAST_GAIN_PER_ROW), MOST_STEPS};
    GK_TRY(gk_refit_from_base(ctx, base, &sides[s].rows, stopping, &sides[s].fit));
  }
  double overlap = 0;
  gk_reading *both = &readings[GK_JEFFREYS];
  *both = (gk_reading){0};
  for (size_t s = 0; s < 2; s++) {
    readings[s] = (gk_reading){0};
    GK_TRY(
        read_side(ctx, &sides[s], &sides[1 - s], gk_child_seed(seed, s), &readings[s], &overlap));
    both->value += readings[s].value;
    both->unmatched += readings[s].unmatched;
  }
  readings[GK_JENSEN_SHANNON] =
      (gk_reading){.value = -LOG_2 * fmax(log(overlap / LOG_2), GK_EXP_FLOOR)};
  gk_release(ctx, mark);
  return GMMKL_OK;
}

double gk_jensen_shannon_of(double value) { return -LOG_2 * expm1(-value / LOG_2); }

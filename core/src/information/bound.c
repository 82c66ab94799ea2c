/* Mixtures of 1, 2, 4, ... components are fitted to random halves of the rows, and their densities
 * are averaged. On rows that the fits did not see, the mean of log p(b | a) - log p(b) is a lower
 * bound (Barber and Agakov's), if p(b) is the best that any size gave; and so with a and b swapped.
 * That bound chooses the size and the scale.
 *
 * Say that noise in the parameters of a fit to all rows would cost N nats. The average over halves
 * then loses N on unseen rows, and a little more for averaging few, while on the rows that they saw
 * the halves read 4 N higher. So the estimate adds a share of that gap to the bound. */
#include "base/memory.h"
#include "base/parallel.h"
#include "fit/em/estep.h"
#include "fit/ties/tally.h"
#include "information/information.h"
#include "kernels/normal.h"
#include "linalg/linalg.h"

/* A few fits choose the scale. On curved dependence, 16 gained 0.07 nats over 4, and 32 gained 0.01
 * more. The largest size has 256 components. */
enum { PILOT_FITS = 4, MOST_FITS = 16, MOST_SIZES = 9 };

/* To first order 1/4 + 1/(2 * MOST_FITS). A third was unbiased for 10 and for 50 normal columns
 * with 10 to 20 rows for each. */
static const double LOST_SHARE = 1.0 / 3;

/* Operations in a pass over the rows. Below the first, sizes are tried even if they gain nothing,
 * since a fine pattern shows late. The second ends the climb after a few seconds. */
static const double CHEAP_PASS = 1e6, DEAREST_PASS = 5e8;

static const double LEAST_GAIN = 0.001; /* nats, for a size to count as likelier */

static const double PI = 3.14159265358979323846;

enum { FEW_VALUES = 20 }; /* enough for counts with a mean of 8, and for most rating scales */

/* Each value is spread at random over a range that no other shares, which loses nothing and leaves
 * a density. As given, one that a single row has takes the least room, to keep a thin relation
 * thin.
 */
static void rescale(const gk_pool *pool, size_t j, gk_scale scale, gk_random *random, double *out) {
  const gk_pool_column *column = &pool->columns[j];
  const double *values = column->values,
               median = values[gk_nearest(column->ranks, column->count, 0.5)];
  double spread = 0, least = INFINITY;
  for (size_t v = 0; v < column->count; v++) {
    spread += column->shares[v] * fabs(values[v] - median);
    if (v > 0) least = fmin(least, values[v] - values[v - 1]);
  }
  for (size_t i = 0; i < pool->rows; i++) {
    const size_t v = gk_codes_of(pool, pool->codes, j)[i];
    const double u = gk_uniform(random) - 0.5,
                 p = fmin(fmax(column->ranks[v] + u * column->shares[v], 1e-12), 1 - 1e-12),
                 room = column->shares[v] * (double)pool->rows < 1.5 * pool->weights[i]
                            ? least
                            : fmin(v > 0 ? values[v] - values[v - 1] : INFINITY,
                                   v + 1 < column->count ? values[v + 1] - values[v] : INFINITY);
    out[i] = scale == GK_AS_GIVEN       ? (values[v] - median + u * room) / spread
             : scale == GK_HEAVY_SCORES ? (p - 0.5) / sqrt(2 * p * (1 - p))
                                        : gk_normal_quantile(p);
  }
}

/* Two values make a factor on every scale, and a few do where numbers are taken as given. */
static gmmkl_status mix_rows(gmmkl_context *ctx, const gk_pool *pool, size_t in_a, gk_scale scale,
                             gk_random *random, gk_mixed_rows *rows) {
  const size_t n = pool->rows, few = scale == GK_AS_GIVEN ? gk_min(FEW_VALUES, n / 4) : 0;
  *rows = (gk_mixed_rows){n, .weights = pool->weights};
  rows->numbers = GK_NEW(ctx, double, n * pool->d);
  rows->codes = GK_NEW(ctx, size_t, n * pool->d);
  rows->shares = GK_NEW(ctx, double, GMMKL_MAX_LEVELS * pool->d);
  GK_TRY(ctx->status);
  for (size_t j = 0; j < pool->d; j++) {
    const gk_pool_column *column = &pool->columns[j];
    if (j == in_a) rows->sets[GK_SET_A] = (gk_set_columns){0, rows->d, 0, rows->factors};
    if (column->measured && column->count > few) {
      rescale(pool, j, scale, random, rows->numbers + rows->d++ * n);
    } else {
      size_t *codes = rows->codes + rows->factors++ * n;
      for (size_t i = 0; i < n; i++) codes[i] = rows->levels + gk_codes_of(pool, pool->codes, j)[i];
      for (size_t v = 0; v < column->count; v++) rows->shares[rows->levels++] = column->shares[v];
    }
    GK_TRY(gk_poll(ctx, 100 * (double)n));
  }
  const gk_set_columns a = rows->sets[GK_SET_A];
  rows->sets[GK_SET_B] = (gk_set_columns){a.d, rows->d - a.d, a.factors, rows->factors - a.factors};
  rows->sets[GK_BOTH_SETS] = (gk_set_columns){0, rows->d, 0, rows->factors};
  return GMMKL_OK;
}

/* Fits on random halves of the rows. Fits 2i and 2i + 1 have the two halves of one shuffle. */
typedef struct {
  gk_mixed_rows rows;
  const uint32_t *unit;
  size_t count;
  gk_mixed_model models[MOST_FITS];
  gk_random streams[MOST_FITS];
  size_t *shuffles;
  double *backgrounds;   /* n x GK_SET_COUNT */
  bool *saw;             /* count x n */
  double *log_densities; /* count x GK_SET_COUNT x n */
} ensemble;

static gmmkl_status refine_one(gmmkl_context *ctx, size_t fit, size_t slot, void *shared) {
  (void)slot;
  ensemble *e = shared;
  const size_t n = e->rows.n, count = fit % 2 ? n - n / 2 : n / 2;
  const size_t *listed = e->shuffles + fit / 2 * n + fit % 2 * (n / 2);
  for (size_t i = 0; i < count; i++) e->saw[fit * n + listed[i]] = true;
  GK_TRY(gk_refine_mixed(ctx, &e->rows, listed, count, e->streams + fit, e->models + fit));
  for (gk_set set = 0; set < GK_SET_COUNT; set++)
    GK_TRY(gk_mixed_density(ctx, &e->rows, e->models + fit, set,
                            e->log_densities + (fit * GK_SET_COUNT + set) * n));
  return GMMKL_OK;
}

/* The log of one row's share of a density in which all columns are independent, and numbers follow
 * Cauchy's law. It is added to every fit, so that a lone wild row counts for at most log n. */
static void find_background(const gk_mixed_rows *rows, size_t i, double *logs) {
  const double share = -log((double)rows->n);
  logs[GK_SET_A] = logs[GK_SET_B] = share;
  for (size_t j = 0; j < rows->d; j++)
    logs[j >= rows->sets[GK_SET_A].d] -= log(PI * (1 + pow(rows->numbers[j * rows->n + i], 2)));
  for (size_t f = 0; f < rows->factors; f++)
    logs[f >= rows->sets[GK_SET_A].factors] += log(rows->shares[rows->codes[f * rows->n + i]]);
  logs[GK_BOTH_SETS] = logs[GK_SET_A] + logs[GK_SET_B] - share;
}

/* Row i's log density, averaged over the fits that saw it or over those that did not. */
static double average(const ensemble *e, size_t i, gk_set set, bool seen) {
  const size_t n = e->rows.n;
  const double background = e->backgrounds[i * GK_SET_COUNT + set];
  double logs[MOST_FITS / 2], top = background, sum = 0;
  for (size_t pair = 0; pair < e->count / 2; pair++) {
    const size_t fit = 2 * pair + (e->saw[2 * pair * n + i] != seen);
    logs[pair] = e->log_densities[(fit * GK_SET_COUNT + set) * n + i];
    top = logs[pair] > top ? logs[pair] : top;
  }
  for (size_t pair = 0; pair < e->count / 2; pair++) sum += exp(logs[pair] - top);
  return top + log(2 * sum / (double)e->count + exp(background - top));
}

/* Means over the rows, for fits of one size. */
typedef struct {
  double held_out[GK_SET_COUNT]; /* log densities */
  double ratio, variance;        /* the held-out log ratio, and the variance of that mean */
  double units;                  /* the independent terms of that variance */
  double gap;                    /* how much higher it is on rows that the fits saw */
  double bound;
} reading;

static double log_ratio(const double *logs) {
  return logs[GK_BOTH_SETS] - logs[GK_SET_A] - logs[GK_SET_B];
}

/* `ratios` is room for n numbers. */
static reading read_off(const ensemble *e, double *ratios) {
  const double n = (double)e->rows.n;
  reading r = {0};
  for (size_t i = 0; i < e->rows.n; i++) {
    const double share = e->rows.weights[i] / n;
    double unseen[GK_SET_COUNT], seen[GK_SET_COUNT];
    for (gk_set set = 0; set < GK_SET_COUNT; set++) {
      unseen[set] = average(e, i, set, false);
      seen[set] = average(e, i, set, true);
      r.held_out[set] += share * unseen[set];
    }
    ratios[i] = log_ratio(unseen);
    r.gap += share * (log_ratio(seen) - ratios[i]);
  }
  r.ratio = log_ratio(r.held_out);
  double sum = 0;
  for (size_t i = 0; i < e->rows.n; i++) {
    sum += e->rows.weights[i] / n * (ratios[i] - r.ratio);
    if (e->unit && i + 1 < e->rows.n && e->unit[i + 1] == e->unit[i]) continue;
    r.variance += sum * sum;
    r.units++;
    sum = 0;
  }
  return r;
}

/* The size with the highest bound, and the next one up. */
typedef struct {
  reading best, finer;
  double beyond; /* what sizes past the last might add */
} choice;

/* With too few rows for any fit, the background alone describes a set best. */
static choice choose(const ensemble *e, reading *sizes, size_t count) {
  const double n = (double)e->rows.n;
  double a = log(n), b = log(n);
  for (size_t i = 0; i < e->rows.n; i++) {
    a += e->rows.weights[i] / n * e->backgrounds[i * GK_SET_COUNT + GK_SET_A];
    b += e->rows.weights[i] / n * e->backgrounds[i * GK_SET_COUNT + GK_SET_B];
  }
  size_t best = 0;
  for (const reading *r = sizes; r < sizes + count; r++) {
    a = fmax(a, r->held_out[GK_SET_A]);
    b = fmax(b, r->held_out[GK_SET_B]);
  }
  for (size_t size = 0; size < count; size++) {
    reading *r = sizes + size;
    r->bound = r->ratio - fmin(a - r->held_out[GK_SET_A], b - r->held_out[GK_SET_B]);
    if (r->bound > sizes[best].bound) best = size;
  }
  if (best + 1 < count) return (choice){sizes[best], sizes[best + 1], 0};
  /* At a sharp edge, each doubling gains about two thirds as much as the last. */
  return (choice){sizes[best], sizes[best],
                  2 * (sizes[best].bound - sizes[best - (best > 0)].bound)};
}

static gmmkl_status climb(gmmkl_context *ctx, const gk_pool *pool, size_t in_a, gk_scale scale,
                          size_t fits, choice *out) {
  const gk_mark mark = gk_mark_now(ctx);
  const size_t n = pool->rows;
  gk_random random = gk_pool_stream(pool, GK_SEED_RATIO, fits);
  ensemble e = {.unit = pool->unit, .count = fits, .shuffles = GK_NEW(ctx, size_t, fits / 2 * n)};
  e.backgrounds = GK_NEW(ctx, double, GK_SET_COUNT * n);
  e.saw = GK_NEW(ctx, bool, fits * n);
  e.log_densities = GK_NEW(ctx, double, fits * GK_SET_COUNT * n);
  double *ratios = GK_NEW(ctx, double, n);
  GK_TRY(mix_rows(ctx, pool, in_a, scale, &random, &e.rows));
  for (size_t i = 0; i < n; i++) find_background(&e.rows, i, e.backgrounds + i * GK_SET_COUNT);
  for (size_t fit = 0; fit < fits; fit++) e.streams[fit] = gk_pool_stream(pool, GK_SEED_FITS, fit);
  for (size_t pair = 0; pair < fits / 2; pair++)
    GK_TRY(gk_shuffle_runs(ctx, e.unit, n, &random, e.shuffles + pair * n));
  reading sizes[MOST_SIZES];
  size_t count = 0, likeliest = 0;
  for (bool more = true; more;) {
    GK_TRY(gk_parallel(ctx, "fitting mixtures", fits, refine_one, &e));
    sizes[count] = read_off(&e, ratios);
    if (sizes[count].held_out[GK_BOTH_SETS] > sizes[likeliest].held_out[GK_BOTH_SETS] + LEAST_GAIN)
      likeliest = count;
    const size_t k = (size_t)1 << ++count;
    const double pass = (double)n * gk_row_cost(k, e.rows.d + e.rows.factors, false);
    more = count < MOST_SIZES && k * (e.rows.d + 2) <= n && (pass < DEAREST_PASS || k <= 4) &&
           (count <= likeliest + 2 || pass < CHEAP_PASS);
  }
  *out = choose(&e, sizes, count);
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gk_bound_information(gmmkl_context *ctx, const gk_pool *pool, size_t in_a,
                                  double level, gmmkl_information *out, double *evidence) {
  choice found = {0};
  gk_scale chosen = GK_NORMAL_SCORES;
  double highest = -INFINITY;
  bool measured = false;
  for (size_t j = 0; j < pool->d; j++) measured |= pool->columns[j].measured;
  for (gk_scale scale = 0; measured && scale < GK_SCALES; scale++) {
    GK_TRY(climb(ctx, pool, in_a, scale, PILOT_FITS, &found));
    if (found.best.bound > highest) chosen = scale;
    highest = fmax(highest, found.best.bound);
  }
  GK_TRY(climb(ctx, pool, in_a, chosen, MOST_FITS, &found));
  const reading best = found.best, finer = found.finer;
  const double rows = pow((double)pool->rows, 2) /
                      gk_dot(pool->weights, pool->weights, pool->rows) / *pool->memory,
               z = gk_student_quantile((1 + level) / 2, fmax(1, best.units - 1)),
               margin = z * sqrt(best.variance);
  const double lost = LOST_SHARE * best.gap;
  /* The share is right only while noise costs less than the information. */
  out->estimate = fmax(0, best.bound + fmin(lost, best.bound));
  /* Where one set gives the other away, the noise is all in the margins, and the gap is negative.
   */
  out->lower = fmax(0, best.bound + 2 * fmin(lost, 0) - margin);
  /* Structure that is still being resolved makes the finer size read higher, and what lies beyond
   * that is about as large as what noise costs. Near 0 the variance is 2 I / rows, and grows with
   * I. */
  out->upper = fmax(fmax(0, best.bound) + fmax(0, lost), finer.bound + LOST_SHARE * finer.gap) +
               fabs(lost) + found.beyond + margin + z * z / rows;
  *evidence = rows * (best.bound - margin);
  return GMMKL_OK;
}

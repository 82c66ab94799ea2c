/* Divergences between the populations behind samples. A few samples are compared pair by pair, as
 * in a comparison. Of many, only some pairs are. Those set the scale of rough values for all the
 * pairs, which need just one fit for each sample. */
#include "base/memory.h"
#include "base/share.h"
#include "compare/refits.h"
#include "divergence/compare.h"
#include "ratio/tails.h"
#include "ratio/tilts.h"
#include "samples/serial.h"

enum { FEWEST_ROWS = 5, MOST_PAIRS = 28, SCALING_PAIRS = 10, ROWS_AT_ONCE = 8 * GK_BLOCK };

/* As the Jensen-Shannon divergence of two tilts grows between these, the samples cease to overlap.
 */
static const double NEAR = 0.55, FAR = 0.65;

typedef struct {
  const char *name;
  gk_ratio_measure measure;
  bool root;
} formula;

static const formula FORMULAS[] = {
    {"kl", GK_KL, false},     {"jeffreys", GK_JEFFREYS, false},  {"js", GK_JS, false},
    {"sqrt_js", GK_JS, true}, {"hellinger", GK_HELLINGER, true}, {"tv", GK_TV, true}};

/* What a sample's rows give against another: the means of h(r), of h(-r), and of Jensen-Shannon's.
 */
enum { FORWARD, BACKWARD, APART, SUMS };

typedef struct {
  gk_pool pool;
  gk_features features;
  const gk_measure *measure;
  const formula *formula;
  gk_tilts tilts;
  double *values; /* KL(s || t) stands in column t */
  size_t pair_count, pairs[MOST_PAIRS][2];
} job;

static gmmkl_status find_formula(gmmkl_context *ctx, const gmmkl_options *options, job *work) {
  gk_plan plan;
  GK_TRY(gk_refuse_integration(ctx, options, "a matrix from data"));
  GK_TRY(gk_plan_from(ctx, options, 0, &plan));
  work->measure = plan.measure;
  gk_text list = {""};
  for (size_t i = 0; i < GK_COUNT(FORMULAS); i++) {
    work->formula = &FORMULAS[i];
    if (gk_same_ignoring_case(FORMULAS[i].name, plan.measure->name)) return GMMKL_OK;
    gk_list_add(&list, gk_quote(FORMULAS[i].name).text, i, GK_COUNT(FORMULAS), "or");
  }
  return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                 "from data, \"%s\" must be %s; for \"%s\", fit the samples and compare the models",
                 gk_option_name(ctx, GK_MEASURE), list.text, plan.measure->name);
}

/* The packet has the pair's value each way, and the measure's ceiling. */
static gmmkl_status compare_pair(gmmkl_context *ctx, size_t number, size_t slot, void *shared,
                                 gmmkl_packet *packet) {
  (void)slot;
  const job *work = shared;
  const gk_ratio_measure measure = work->formula->measure;
  double *numbers = GK_NEW(ctx, double, 3);
  const gk_mark mark = gk_mark_now(ctx);
  gk_contrast contrast;
  gk_ratio ratio;
  GK_TRY(gk_contrast_new(ctx, &work->pool, work->pairs[number][0], work->pairs[number][1],
                         (const size_t[]){SIZE_MAX, SIZE_MAX}, &contrast));
  GK_TRY(gk_estimate_ratio(ctx, &contrast, &work->features, NULL, &ratio));
  numbers[0] = ratio.each[measure].estimate;
  numbers[1] = ratio.each[measure == GK_KL ? GK_KL_REVERSE : measure].estimate;
  numbers[2] = ratio.each[measure].ceiling;
  gk_release(ctx, mark);
  *packet = (gmmkl_packet){3, numbers};
  return GMMKL_OK;
}

static void add_pair(job *work, size_t s, size_t t) {
  work->pairs[work->pair_count][0] = s;
  work->pairs[work->pair_count++][1] = t;
}

static double *entry_of(const job *work, size_t pair, size_t way) {
  return work->values + work->pairs[pair][1 - way] * work->pool.groups + work->pairs[pair][way];
}

static gmmkl_status compare_all_pairs(gmmkl_context *ctx, job *work) {
  const gmmkl_packet *packets = NULL;
  for (size_t t = 1; t < work->pool.groups; t++)
    for (size_t s = 0; s < t; s++) add_pair(work, s, t);
  GK_TRY(gk_share(ctx, "Pairs compared", work->pair_count, compare_pair, work, &packets));
  for (size_t pair = 0; pair < work->pair_count; pair++)
    for (size_t way = 0; way < 2; way++) *entry_of(work, pair, way) = packets[pair].numbers[way];
  return GMMKL_OK;
}

static gmmkl_status list_group(gmmkl_context *ctx, const gk_pool *pool, size_t g,
                               gk_pool_rows *rows) {
  const size_t from = pool->starts[g], count = pool->starts[g + 1] - from;
  size_t *listed = GK_NEW(ctx, size_t, count);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < count; i++) listed[i] = from + i;
  *rows = (gk_pool_rows){count, listed, pool->weights + from};
  return GMMKL_OK;
}

static void add_ratios(const job *work, size_t s, size_t t, gk_pool_rows rows, const double *tilted,
                       double *sums) {
  const gk_ratio_measure measure = work->formula->measure;
  for (size_t i = 0; i < rows.count; i++) {
    const double share = rows.weights[i] / work->pool.sizes[s],
                 r = tilted[s * rows.count + i] - work->tilts.pulls[rows.rows[i]] -
                     tilted[t * rows.count + i],
                 h = gk_ratio_function(measure, r);
    sums[FORWARD] += share * h;
    sums[BACKWARD] += share * (measure == GK_KL ? h - r : -h);
    sums[APART] += measure <= GK_JEFFREYS ? share * gk_ratio_function(GK_JS, r) : 0;
  }
}

static gmmkl_status score_sample(gmmkl_context *ctx, size_t s, size_t slot, void *shared,
                                 gmmkl_packet *packet) {
  (void)slot;
  const job *work = shared;
  const size_t n = work->pool.groups;
  double *sums = GK_NEW(ctx, double, n * SUMS);
  const gk_mark mark = gk_mark_now(ctx);
  gk_pool_rows all;
  GK_TRY(list_group(ctx, &work->pool, s, &all));
  double *tilted = GK_NEW(ctx, double, n * gk_min(all.count, ROWS_AT_ONCE));
  GK_TRY(ctx->status);
  for (size_t from = 0; from < all.count; from += ROWS_AT_ONCE) {
    const gk_pool_rows rows = {gk_min(ROWS_AT_ONCE, all.count - from), all.rows + from,
                               all.weights + from};
    GK_TRY(gk_evaluate_ratios(ctx, work->tilts.each, n, rows, tilted));
    for (size_t t = 0; t < n; t++) {
      add_ratios(work, s, t, rows, tilted, sums + t * SUMS);
      GK_TRY(gk_poll(ctx, 200 * (double)rows.count));
    }
  }
  gk_release(ctx, mark);
  *packet = (gmmkl_packet){n * SUMS, sums};
  return GMMKL_OK;
}

/* `gaussians` are fitted when they are first needed. */
static gmmkl_status allow_for_distance(gmmkl_context *ctx, const job *work, const size_t pair[2],
                                       double apart, gk_mixture *gaussians, double *value) {
  for (const size_t *g = pair; g < pair + 2; g++) {
    gk_pool_rows rows;
    if (gaussians[*g].k > 0) continue;
    GK_TRY(list_group(ctx, &work->pool, *g, &rows));
    GK_TRY(gk_gaussian_of(ctx, &work->features, rows, gaussians + *g));
  }
  const size_t directions = work->formula->measure == GK_KL ? 1 : 2;
  double each[2] = {*value / (double)directions, *value / (double)directions};
  for (size_t way = 0; way < directions; way++)
    GK_TRY(gk_raise_to_gaussians(ctx, gaussians + pair[way], gaussians + pair[1 - way], apart,
                                 each + way));
  *value = directions == 1 ? each[0] : each[0] + each[1];
  return GMMKL_OK;
}

static gmmkl_status compare_tilts(gmmkl_context *ctx, job *work) {
  const size_t n = work->pool.groups;
  const gmmkl_packet *packets = NULL;
  gk_mixture *gaussians = GK_NEW(ctx, gk_mixture, n);
  GK_TRY(gk_fit_tilts(ctx, &work->features, &work->tilts));
  GK_TRY(gk_share(ctx, "Samples compared", n, score_sample, work, &packets));
  for (size_t t = 0; t < n; t++)
    for (size_t s = 0; s < n; s++) {
      const double *own = packets[s].numbers + t * SUMS, *other = packets[t].numbers + s * SUMS,
                   apart = fmin(1, (own[APART] + other[APART] - NEAR) / (FAR - NEAR));
      double *value = work->values + t * n + s;
      *value = s == t ? 0 : fmax(0, own[FORWARD] - other[BACKWARD]);
      if (work->formula->measure == GK_TV) *value *= *value;
      if (s != t && apart > 0 && work->features.m > 0)
        GK_TRY(allow_for_distance(ctx, work, (const size_t[]){s, t}, apart, gaussians, value));
      GK_TRY(gk_poll(ctx, 50));
    }
  return GMMKL_OK;
}

/* A pair's chance grows with the root of its rough value, so that a few large ones are not missed.
 */
static void choose_pairs(job *work) {
  const size_t n = work->pool.groups;
  double total = 0, passed = 0;
  for (size_t t = 1; t < n; t++)
    for (size_t s = 0; s < t; s++) total += sqrt(work->values[t * n + s] + work->values[s * n + t]);
  for (size_t t = 1; t < n; t++)
    for (size_t s = 0; s < t; s++) {
      passed += sqrt(work->values[t * n + s] + work->values[s * n + t]);
      if (passed * SCALING_PAIRS > ((double)work->pair_count + 0.5) * total) add_pair(work, s, t);
    }
}

/* Two tilts extend poorly into the tails, so their values are too low, the more so the larger they
 * are. Each is multiplied by the ratio that the compared pairs of about its size show. */
static gmmkl_status calibrate(gmmkl_context *ctx, job *work) {
  const size_t n = work->pool.groups;
  const gmmkl_packet *packets = NULL;
  double rough[2 * SCALING_PAIRS];
  choose_pairs(work);
  GK_TRY(gk_share(ctx, "Pairs compared", work->pair_count, compare_pair, work, &packets));
  for (size_t at = 0; at < 2 * work->pair_count; at++) rough[at] = *entry_of(work, at / 2, at % 2);
  for (double *value = work->values; value < work->values + n * n; value++) {
    if (*value == 0) continue;
    double direct_sum = *value, rough_sum = *value;
    for (size_t at = 0; at < 2 * work->pair_count; at++) {
      /* 1 for equal sizes, 0.39 for a factor of 2, and 0.03 for one of 4. */
      double weight = 4 * *value * rough[at] / ((*value + rough[at]) * (*value + rough[at]));
      for (size_t squarings = 0; squarings < 3; squarings++) weight *= weight;
      direct_sum += weight * packets[at / 2].numbers[at % 2];
      rough_sum += weight * rough[at];
    }
    *value = fmin(*value * direct_sum / rough_sum, packets[0].numbers[2]);
    GK_TRY(gk_poll(ctx, 20 * SCALING_PAIRS));
  }
  return GMMKL_OK;
}

/* A column that tells a sample's condition would put the conditions far apart all by itself. */
static void warn_of_sample_labels(gmmkl_context *ctx, const gk_pool *pool) {
  for (size_t j = 0; j < pool->d; j++) {
    const uint32_t *codes = gk_codes_of(pool, pool->codes, j);
    bool varies = pool->columns[j].count < 2;
    for (size_t i = 1; !varies && i < pool->rows; i++)
      varies = pool->group[i] == pool->group[i - 1] && codes[i] != codes[i - 1];
    if (!varies)
      gk_warn(ctx, "constant",
              "column %s has one value in each sample, so it alone sets them far apart; drop it "
              "unless it is a measurement",
              pool->named ? gk_quote(pool->columns[j].name).text : pool->columns[j].name);
  }
}

gmmkl_status gmmkl_dist_data(gmmkl_context *ctx, const gmmkl_data *data,
                             const gmmkl_labels *samples, const gmmkl_options *options,
                             const gmmkl_options *fit_options, gmmkl_matrix *result) {
  GK_TRY(gk_begin_pool_job(ctx, GMMKL_JOB_DIST, &options, &fit_options));
  const size_t n = samples->names.count;
  if (n > GMMKL_MAX_SAMPLES)
    return gk_fail(ctx, GMMKL_TOO_LARGE, "\"%s\" has %zu different labels; the limit is %d",
                   samples->argument, n, GMMKL_MAX_SAMPLES);
  job work = {.pool = {"a matrix from data", .keeps_small_groups = true},
              .values = GK_NEW(ctx, double, n * n)};
  gk_completed completed;
  GK_TRY(find_formula(ctx, options, &work));
  work.pool.seed = gk_pool_seed(ctx, options, fit_options);
  GK_TRY(
      gk_fill_pool(ctx, &(gmmkl_study){data, .groups = samples}, options, fit_options, &work.pool));
  GK_TRY(gk_require_rows(ctx, &work.pool, FEWEST_ROWS));
  GK_TRY(gk_find_stretches(ctx, NULL, &work.pool));
  GK_TRY(gk_complete(ctx, &work.pool, GK_WITHIN_GROUPS, &completed));
  GK_TRY(gk_study_features(ctx, &work.pool, completed, fit_options, &work.features));
  if (n * (n - 1) / 2 <= MOST_PAIRS) {
    GK_TRY(compare_all_pairs(ctx, &work));
  } else {
    GK_TRY(compare_tilts(ctx, &work));
    GK_TRY(calibrate(ctx, &work));
  }
  warn_of_sample_labels(ctx, &work.pool);
  gk_tally tally = {0};
  const gk_plan plan = {.measure = work.measure};
  for (size_t at = 0; at < n * n; at++) {
    if (work.formula->root) work.values[at] = sqrt(work.values[at]);
    if (at % n > at / n) gk_tally_add(&tally, &plan, &(gk_outcome){.estimate = work.values[at]});
  }
  gk_warn_tally(ctx, &plan, &tally);
  *result = (gmmkl_matrix){.rows = n,
                           .columns = n,
                           .values = work.values,
                           .symmetric = work.measure->symmetric,
                           .measure = work.measure->name,
                           .method = "fitted log ratio"};
  return GMMKL_OK;
}

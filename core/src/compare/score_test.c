/* A block's distance is the weighted sum of squares between the groups' mean scores. It is about
 * chi-squared, so its cube root is about normal (Wilson and Hilferty), and blocks of any size can
 * be compared once that is standardised. */
#include "compare/score_test.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/share.h"
#include "compare/resample.h"
#include "compare/scores.h"
#include "linalg/linalg.h"

/* Permutations of their own standardise the blocks, to 4% of an sd, so that the statistic does not
 * hang on B. A batch of permutations shares each read of the scores. */
enum { CALIBRATING = 256, BATCH = 16 };

/* A covariance has d (d + 1) / 2 scores, and a unit costs d^3. Past this only variances count. */
enum { MOST_FULL_VARIABLES = 40 };

typedef struct {
  gk_scorer scorer;
  gk_scores scores;
  size_t groups, splits; /* the calibrating ones, the observed one, and the null's */
  double *squares;       /* with uneven weights: each unit's sum of squares in each block */
  uint64_t seed;
} job;

enum { MEAN, COVARIANCE, MARGINS, COMPONENTS };

const char *gk_aspect_name(size_t aspect) {
  static const char *const names[] = {"mean",
                                      "covariance",
                                      "margins",
                                      "component weights",
                                      "component means",
                                      "component covariances"};
  return names[aspect];
}

double gk_p_value(double statistic, double tie, const double *null, size_t count) {
  size_t as_large = 0;
  for (size_t i = 0; i < count; i++) as_large += !(null[i] < statistic - tie);
  return (double)(1 + as_large) / (double)(1 + count);
}

/* What each group's mean counts for. Uneven weights may be spread differently in each group, so
 * each then has a variance of its own, as in Welch's test. A sample that misses its rare heavy rows
 * understates that, so it is never taken below the pooled one. */
static void find_precisions(const job *work, const double *hands, size_t block,
                            const double *weights, double *precisions) {
  const size_t count = work->scores.units.count;
  double squares = 0, weight = 0;
  for (size_t g = 0; g < work->groups; g++) {
    precisions[g] = work->squares ? gk_dot(hands + g * count, work->squares + block * count, count)
                                  : weights[g];
    squares += precisions[g];
    weight += weights[g];
  }
  for (size_t g = 0; g < work->groups; g++)
    precisions[g] = weights[g] / (fmax(precisions[g] / weights[g], squares / weight) + 1e-12);
}

/* The scores sum to 0, which gives the last group's sum. */
static double between_groups(const job *work, const double *hands, const double *values,
                             const double *weights, const double *precisions) {
  const size_t count = work->scores.units.count;
  double means[GMMKL_MAX_CONDITIONS], rest = 0, centre = 0, total = 0, squares = 0;
  for (size_t g = 0; g < work->groups; g++) {
    const double sum = g + 1 < work->groups ? gk_dot(hands + g * count, values, count) : rest;
    rest -= sum;
    means[g] = sum / weights[g];
    centre += precisions[g] * means[g];
    total += precisions[g];
  }
  for (size_t g = 0; g < work->groups; g++)
    squares += precisions[g] * (means[g] - centre / total) * (means[g] - centre / total);
  return squares;
}

static gmmkl_status run_batch(gmmkl_context *ctx, size_t batch, size_t slot, void *shared,
                              gmmkl_packet *packet) {
  (void)slot;
  const job *work = shared;
  const size_t first = batch * BATCH, splits = gk_min(BATCH, work->splits - first),
               groups = work->groups, count = work->scores.units.count,
               blocks = work->scorer.blocks;
  double *distances = GK_NEW(ctx, double, splits * blocks);
  const gk_mark mark = gk_mark_now(ctx);
  double *hands = GK_NEW(ctx, double, splits * groups * count),
                         *weights = GK_NEW(ctx, double, 2 * splits * groups);
  GK_TRY(ctx->status);
  double *precisions = weights + splits * groups;
  for (size_t i = 0; i < splits; i++) {
    gk_random random = gk_random_stream(work->seed, first + i);
    gk_deal(&work->scores.units, groups, first + i == CALIBRATING ? NULL : &random,
            hands + i * groups * count);
    GK_TRY(gk_poll(ctx, 40 * (double)(groups * count)));
  }
  for (size_t at = 0; at < splits * groups; at++)
    weights[at] = gk_dot(hands + at * count, work->scores.weights, count);
  const double *values = work->scores.values;
  for (size_t s = 0; s < work->scorer.segment_count; s++) {
    const gk_segment segment = work->scorer.segments[s];
    for (size_t at = 0; at < splits * groups; at += groups)
      find_precisions(work, hands + at * count, segment.block, weights + at, precisions + at);
    for (size_t j = 0; j < segment.size; j++, values += count) {
      for (size_t i = 0, at = 0; i < splits; i++, at += groups)
        distances[i * blocks + segment.block] +=
            between_groups(work, hands + at * count, values, weights + at, precisions + at);
      GK_TRY(gk_poll(ctx, 2 * (double)(splits * groups * count)));
    }
  }
  for (size_t at = 0; at < splits * blocks; at++) distances[at] = cbrt(distances[at]);
  gk_release(ctx, mark);
  *packet = (gmmkl_packet){splits * blocks, distances};
  return GMMKL_OK;
}

static gmmkl_status add_squares(gmmkl_context *ctx, job *work) {
  const size_t count = work->scores.units.count;
  const double *values = work->scores.values;
  work->squares = GK_NEW(ctx, double, work->scorer.blocks * count);
  GK_TRY(ctx->status);
  for (size_t s = 0; s < work->scorer.segment_count; s++) {
    const gk_segment segment = work->scorer.segments[s];
    for (size_t at = 0; at < segment.size * count; at++, values++)
      work->squares[segment.block * count + at % count] += *values * *values;
    GK_TRY(gk_poll(ctx, 20 * (double)(segment.size * count)));
  }
  return GMMKL_OK;
}

/* One Gaussian for all the rows, which is full if there are two rows for each variable. */
static gmmkl_status fit_gaussian(gmmkl_context *ctx, const gk_pool *pool, const gk_mixture *m,
                                 gk_mixture *gaussian) {
  const gk_rules rules = gk_with_floors(
      (gk_rules){.k = 1, .family = gk_family_named(m->diagonal ? "diagonal" : "full", false)},
      &pool->columns);
  GK_TRY(gk_mixture_new(ctx, 1, m->d, m->diagonal, gaussian));
  gk_component_copy(gaussian, 0, m, 0);
  gaussian->weights[0] = 1;
  gk_set_peak(gaussian, 0);
  return gk_climb(ctx, &rules, &pool->rows, (gk_stopping){1e-8, 100}, gaussian, NULL);
}

static gmmkl_status choose_scorer(gmmkl_context *ctx, const gk_pool *pool, const gk_mixture *m,
                                  gk_score_parts parts, gk_scorer *scorer) {
  if (parts == GK_BY_VARIABLE) return gk_rank_scorer(ctx, pool, scorer);
  gk_mixture *both = GK_NEW(ctx, gk_mixture, 2);
  GK_TRY(ctx->status);
  GK_TRY(gk_with_storage(ctx, m, m->diagonal || m->d > MOST_FULL_VARIABLES, &both[1]));
  if (parts == GK_BY_COMPONENT) return gk_mixture_scorer(ctx, &both[1], scorer);
  GK_TRY(fit_gaussian(ctx, pool, &both[1], &both[0]));
  const size_t count = m->k > 1 || *m->noise > 0 ? 3 : 2;
  gk_scorer *each = GK_NEW(ctx, gk_scorer, count);
  GK_TRY(ctx->status);
  GK_TRY(gk_mixture_scorer(ctx, &both[0], &each[0]));
  GK_TRY(gk_rank_scorer(ctx, pool, &each[1]));
  if (count > 2) GK_TRY(gk_mixture_scorer(ctx, &both[1], &each[2]));
  GK_TRY(gk_join_scorers(ctx, each, count, scorer));
  /* One Gaussian's weight has the score 0, which may join any block. */
  gk_segment *next = scorer->segments;
  for (size_t s = 0; s < GK_SCORE_KINDS; s++)
    next++->block = s == GK_COVARIANCE_SCORES ? COVARIANCE : MEAN;
  for (size_t j = 0; j < m->d; j++) next++->block = MARGINS;
  for (size_t s = 0; count > 2 && s < each[2].segment_count; s++)
    next++->block = COMPONENTS + s % GK_SCORE_KINDS;
  scorer->blocks = next[-1].block + 1;
  return GMMKL_OK;
}

/* A change often shows in several aspects, so those above 0 are combined by their 4-norm, which
 * lies between their largest and their sum. Otherwise the largest counts. */
static double combine(gk_score_parts parts, double so_far, double z) {
  const bool both = parts == GK_BY_ASPECT && so_far > 0 && z > 0;
  return both ? sqrt(hypot(so_far * so_far, z * z)) : fmax(so_far, z);
}

/* Gives each split's statistic, and the observed split's largest block for each part. */
static gmmkl_status standardise(gmmkl_context *ctx, const job *work, const gmmkl_packet *batches,
                                gk_score_parts parts, double *combined, gk_score_result *result) {
  const size_t blocks = work->scorer.blocks;
  for (size_t i = 0; i < work->splits; i++) combined[i] = -INFINITY;
  for (size_t part = 0; part < result->parts; part++) result->statistics[part] = -INFINITY;
  for (size_t block = 0; block < blocks; block++) {
    double mean = 0, squares = 0;
    for (size_t i = 0; i < work->splits; i++) {
      const double root = batches[i / BATCH].numbers[i % BATCH * blocks + block];
      if (i < CALIBRATING) {
        const double change = root - mean;
        mean += change / (double)(i + 1);
        squares += change * (root - mean);
        continue;
      }
      /* Only rounding varies by less: the sd of a real block is about 0.47 / size^(1/6). */
      const double sd = sqrt(squares / (CALIBRATING - 1)), z = sd > 1e-4 ? (root - mean) / sd : 0;
      double *own = result->statistics + block / (blocks / result->parts);
      combined[i] = combine(parts, combined[i], z);
      if (i == CALIBRATING) *own = fmax(*own, z);
    }
    GK_TRY(gk_poll(ctx, 50 * (double)work->splits));
  }
  return GMMKL_OK;
}

gmmkl_status gk_score_test(gmmkl_context *ctx, const gk_pool *pool, const gk_mixture *m,
                           gk_score_parts parts, size_t permutations, gk_score_result *result) {
  job work = {.groups = pool->groups,
              .splits = CALIBRATING + 1 + permutations,
              .seed = gk_child_seed(pool->seed, GK_SEED_SCORES)};
  GK_TRY(choose_scorer(ctx, pool, m, parts, &work.scorer));
  GK_TRY(gk_check_cells(ctx, "the table of permutations", work.splits, work.scorer.blocks));
  *result = (gk_score_result){.parts = parts == GK_BY_COMPONENT ? m->k : work.scorer.blocks};
  result->statistics = GK_NEW(ctx, double, result->parts);
  result->p_adjusted = GK_NEW(ctx, double, result->parts);
  double *combined = GK_NEW(ctx, double, work.splits);
  const gk_mark mark = gk_mark_now(ctx);
  GK_TRY(gk_score_units(ctx, pool, &work.scorer, &work.scores));
  if (work.scores.units.uneven) GK_TRY(add_squares(ctx, &work));
  const gmmkl_packet *batches = NULL;
  GK_TRY(gk_share(ctx, "Batches of permutations", gk_ceil_div(work.splits, BATCH), run_batch, &work,
                  &batches));
  GK_TRY(standardise(ctx, &work, batches, parts, combined, result));
  gk_release(ctx, mark);
  /* Equal splits give equal statistics only up to rounding, which the cube root magnifies. */
  const double tie = 1e-4;
  result->statistic = combined[CALIBRATING];
  result->null = combined + CALIBRATING + 1;
  result->p_value = gk_p_value(result->statistic, tie, result->null, permutations);
  for (size_t part = 0; part < result->parts; part++)
    result->p_adjusted[part] =
        gk_p_value(result->statistics[part], tie, result->null, permutations);
  return GMMKL_OK;
}

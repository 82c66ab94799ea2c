/* A statistic is the sum of squares between the groups' means, over what their own variances would
 * give it, as in Welch's test. That keeps it fair where units differ in size or weight. It is about
 * a chi-squared, so its cube root is about normal (Wilson and Hilferty), and statistics of any size
 * can be compared once that is standardised. */
#include "compare/permutations.h"

#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/share.h"
#include "linalg/linalg.h"

/* Permutations of their own standardise the statistics, to 5% of an sd, so that they do not hang on
 * the number that was asked for. A batch of permutations is one product of matrices. */
enum { CALIBRATING = 192, BATCH = 48 };

/* Equal splits give equal statistics only up to rounding, which the cube root magnifies. */
static const double TIE = 1e-4;

typedef struct {
  const gk_permuting *test;
  size_t asked, permutations, dealt, lines, width, statistics, most_hypotheses;
  double *by_unit, *by_group;       /* a row of that width for each */
  double *totals;                   /* of each line, over all units */
  double *inverse_squares;          /* of each line */
  double *roots, *centres, *scales; /* of the statistics in the calibrating splits */
} job;

/* What a group's squares count for: between the groups, and within it. */
typedef struct {
  double between, within, own_mean, pooled;
} factors;

void gk_assign_split(const gk_units *units, uint64_t seed, size_t asked, size_t split,
                     uint32_t *groups) {
  gk_random random = gk_random_stream(seed, split);
  if (split == 0)
    memcpy(groups, units->group, units->count * sizeof *groups);
  else if (units->ways <= (double)asked)
    gk_assign_in_turn(units, split - 1, groups);
  else
    gk_assign_at_random(units, &random, groups);
}

double gk_p_value(double least, const double *null, size_t count, bool enumerated) {
  size_t reaching = 0;
  for (size_t i = 0; i < count; i++) reaching += !(null[i] < least);
  return (double)(enumerated ? gk_max(reaching, 1) : reaching + 1) / (double)(count + !enumerated);
}

static factors factors_of(const job *work, const double *group_sums) {
  const double *own = group_sums + work->width - 2, *all = work->totals + work->width - 2;
  const double share = own[1] / (own[0] * own[0]), several = share < 0.999 ? share : 0;
  return (factors){1 / own[0], (1 / own[0] - 1 / all[0]) / (1 - several), several,
                   (1 - several) * (work->test->alike ? own[0] / all[0] : own[1] / all[1])};
}

/* `sums` has a row for each group: of the lines, of each probe's squares, and of the masses. */
static void measure_split(const job *work, const double *sums, double *out) {
  const gk_permuting *test = work->test;
  const size_t groups = test->units->groups;
  factors each[GMMKL_MAX_CONDITIONS];
  double noises[GK_BLOCK_KINDS] = {0}, unexplained = 1;
  for (size_t g = 0; g < groups; g++) each[g] = factors_of(work, sums + g * work->width);
  for (size_t p = 0, from = 0; p < test->probe_count; from += test->probes[p++].lines) {
    const gk_probe probe = test->probes[p];
    const double all = work->totals[work->lines + p];
    const bool alike = test->alike && probe.block != GK_BLOCK_KINDS;
    double between = 0, noise = 1e-300, peak = 0;
    for (size_t g = 0; g < groups; g++) {
      const double *own = sums + g * work->width,
                   squares = gk_dot(own + from, own + from, probe.lines),
                   within = own[work->lines + p] - each[g].own_mean * squares,
                   pooled = each[g].pooled * all;
      between += each[g].between * squares;
      noise += each[g].within * (alike ? pooled : fmax(within, 0.01 * pooled));
    }
    /* As in any regression, only the part of a contrast that the regressors leave can vary. */
    if (p == 0) unexplained = fmax(0.1, 1 - between / (double)(groups - 1));
    noise *= unexplained;
    out[gk_of_probe(p)] = between / noise;
    if (probe.block == GK_BLOCK_KINDS) continue;
    out[gk_sum_of_block(probe.block)] += between;
    noises[probe.block] += noise;
    for (size_t j = from; j < from + probe.lines && gk_has_peak(probe.block); j++) {
      double own = 0;
      for (size_t g = 0; g < groups; g++)
        own += each[g].between * sums[g * work->width + j] * sums[g * work->width + j];
      own *= work->inverse_squares[j] * all / noise;
      peak = own > peak ? own : peak;
    }
    out[gk_peak_of_block(probe.block)] = fmax(out[gk_peak_of_block(probe.block)], peak);
  }
  for (gk_block_kind kind = 0; kind < GK_BLOCK_KINDS; kind++)
    out[gk_sum_of_block(kind)] /= noises[kind] + 1e-300;
}

static void take_cube_roots(double *values, size_t count) {
  for (size_t from = 0; from < count; from += GK_BLOCK) {
    double logs[GK_BLOCK];
    const size_t size = gk_min(GK_BLOCK, count - from);
    for (size_t i = 0; i < GK_BLOCK; i++) logs[i] = (i < size ? values[from + i] : 0) + 1e-30;
    gk_kernels()->log(logs, GK_BLOCK, logs);
    for (size_t i = 0; i < GK_BLOCK; i++) logs[i] /= 3;
    gk_kernels()->exp(logs, GK_BLOCK, logs);
    memcpy(values + from, logs, size * sizeof *logs);
  }
}

/* A row of `hands` for each of the groups that are dealt to says how much of each unit it gets. */
static void deal(const job *work, size_t asked, size_t split, uint32_t *groups, double *hands) {
  const gk_units *units = work->test->units;
  const size_t n = units->count;
  const uint32_t *stretches = work->test->stretches;
  const uint64_t signs = gk_child_seed(work->test->seed, split);
  gk_assign_split(units, work->test->seed, asked, stretches ? 0 : split, groups);
  for (size_t u = 0; u < n; u++) {
    const bool flipped = stretches && split > 0 &&
                         gk_child_seed(signs, stretches[units->rows[units->starts[u]]]) & 1U;
    if (groups[u] < work->dealt) hands[groups[u] * n + u] = flipped ? -1 : 1;
  }
}

/* The last group's sums are what the others leave. */
static void complete_permuted(const job *work, double *sums) {
  double *last = sums + work->dealt * work->width;
  gk_copy(last, work->totals, work->width);
  for (size_t g = 0; g < work->dealt; g++)
    gk_add_scaled(last, -1, sums + g * work->width, work->width);
}

/* The lines are centred again. Squares and masses have no sign, and are the observed ones. */
static void complete_flipped(const job *work, double *sums, double *total) {
  const size_t lines = work->lines, width = work->width;
  gk_zero(total, lines);
  for (size_t g = 0; g < work->dealt; g++) gk_add_scaled(total, 1, sums + g * width, lines);
  for (size_t g = 0; g < work->dealt; g++) {
    double *own = sums + g * width;
    gk_copy(own + lines, work->by_group + g * width + lines, width - lines);
    gk_add_scaled(own, -own[width - 2] / work->totals[width - 2], total, lines);
  }
}

/* Writes the cube roots of all statistics, for each of `count` splits. Completing a split writes
 * over the next one's sums, so the last comes first. */
static gmmkl_status measure_splits(gmmkl_context *ctx, const job *work, size_t asked, size_t first,
                                   size_t count, double *roots) {
  const size_t n = work->test->units->count, dealt = work->dealt, width = work->width;
  const gk_mark mark = gk_mark_now(ctx);
  uint32_t *groups = GK_NEW(ctx, uint32_t, n);
  double *hands = GK_NEW(ctx, double, count * dealt * n);
  double *sums = GK_NEW(ctx, double, (count * dealt + 1) * width);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < count; i++) deal(work, asked, first + i, groups, hands + i * dealt * n);
  GK_TRY(gk_multiply_add(ctx, sums, count * dealt, width, n, 1, gk_matrix(hands, n),
                         gk_matrix(work->by_unit, width)));
  for (size_t i = count; i-- > 0;) {
    double *own = sums + i * dealt * width;
    if (work->test->stretches)
      complete_flipped(work, own, own + dealt * width);
    else
      complete_permuted(work, own);
    measure_split(work, own, roots + i * work->statistics);
  }
  take_cube_roots(roots, count * work->statistics);
  gk_release(ctx, mark);
  return gk_poll(ctx, (double)(10 * count * (dealt + 1) * width));
}

static gmmkl_status calibrate_batch(gmmkl_context *ctx, size_t batch, size_t slot, void *shared) {
  (void)slot;
  const job *work = shared;
  return measure_splits(ctx, work, 0, SIZE_MAX / 2 + batch * BATCH, BATCH,
                        work->roots + batch * BATCH * work->statistics);
}

static gmmkl_status calibrate(gmmkl_context *ctx, job *work) {
  const size_t count = work->statistics;
  work->centres = GK_NEW(ctx, double, count);
  work->scales = GK_NEW(ctx, double, count);
  work->roots = GK_NEW(ctx, double, CALIBRATING * count);
  GK_TRY(gk_parallel(ctx, NULL, CALIBRATING / BATCH, calibrate_batch, work));
  for (const double *row = work->roots; row < work->roots + CALIBRATING * count; row += count)
    for (size_t s = 0; s < count; s++) {
      work->centres[s] += row[s] / CALIBRATING;
      work->scales[s] += row[s] * row[s] / CALIBRATING;
    }
  for (size_t s = 0; s < count; s++) {
    /* Only rounding varies by less: the sd of a real block is about 0.47 / sqrt(its size). */
    const double variance = work->scales[s] - work->centres[s] * work->centres[s];
    work->scales[s] = variance > 1e-9 ? 1 / sqrt(variance) : 0;
  }
  return GMMKL_OK;
}

/* A change often shows in several statistics, so those above 0 are combined by their 4-norm, which
 * lies between their largest and their sum. This gives the fourth powers. */
static double judge_family(const job *work, const gk_hypotheses *family, const double *roots,
                           double *each) {
  double whole = 0;
  memset(each, 0, family->count * sizeof *each);
  for (const struct gk_member *m = family->members; m < family->members + family->member_count;
       m++) {
    const double z = m->weight * (roots[m->statistic] - work->centres[m->statistic]) *
                     work->scales[m->statistic];
    each[m->hypothesis] += z > 0 ? (z * z) * (z * z) : 0;
  }
  for (size_t h = 0; h < family->count; h++)
    whole = family->joint ? whole + each[h] : each[h] > whole ? each[h] : whole;
  return whole;
}

static double fourth_root(double value) { return sqrt(sqrt(value)); }

static gmmkl_status run_batch(gmmkl_context *ctx, size_t batch, size_t slot, void *shared,
                              gmmkl_packet *packet) {
  (void)slot;
  const job *work = shared;
  const size_t count = gk_min(BATCH, work->permutations - batch * BATCH),
               families = work->test->family_count;
  double *results = GK_NEW(ctx, double, count * families);
  const gk_mark mark = gk_mark_now(ctx);
  double *roots = GK_NEW(ctx, double, count * work->statistics),
                         *each = GK_NEW(ctx, double, work->most_hypotheses);
  GK_TRY(measure_splits(ctx, work, work->asked, 1 + batch * BATCH, count, roots));
  for (size_t at = 0; at < count * families; at++)
    results[at] = fourth_root(judge_family(work, &work->test->families[at % families],
                                           roots + at / families * work->statistics, each));
  gk_release(ctx, mark);
  *packet = (gmmkl_packet){count * families, results};
  return GMMKL_OK;
}

/* A row for each unit: its lines, each probe's sum of squares, its mass and the square of that. */
static gmmkl_status tabulate_units(gmmkl_context *ctx, job *work) {
  const gk_permuting *test = work->test;
  const size_t n = test->units->count, lines = work->lines;
  work->by_unit = GK_NEW(ctx, double, n * work->width);
  work->by_group = GK_NEW(ctx, double, test->units->groups * work->width);
  work->totals = GK_NEW(ctx, double, work->width);
  work->inverse_squares = GK_NEW(ctx, double, lines);
  GK_TRY(ctx->status);
  for (size_t p = 0, j = 0; p < test->probe_count; p++)
    for (const double *line = test->probes[p].values;
         line < test->probes[p].values + test->probes[p].lines * n; line += n, j++) {
      work->inverse_squares[j] = 1 / (gk_dot(line, line, n) + 1e-300);
      for (size_t u = 0; u < n; u++) {
        work->by_unit[u * work->width + j] = line[u];
        work->by_unit[u * work->width + lines + p] += line[u] * line[u];
      }
    }
  for (size_t u = 0; u < n; u++) {
    double *row = work->by_unit + u * work->width;
    row[work->width - 2] = test->masses[u];
    row[work->width - 1] = test->masses[u] * test->masses[u];
    gk_add_scaled(work->totals, 1, row, work->width);
    gk_add_scaled(work->by_group + test->units->group[u] * work->width, 1, row, work->width);
  }
  return GMMKL_OK;
}

static gmmkl_status conclude(gmmkl_context *ctx, const job *work, const gmmkl_packet *batches,
                             const double *observed, size_t f) {
  gk_hypotheses *family = &work->test->families[f];
  const size_t count = work->permutations;
  const bool enumerated = work->test->units->ways <= (double)work->asked;
  family->null = GK_NEW(ctx, double, count);
  family->statistics = GK_NEW(ctx, double, family->count);
  family->p_adjusted = GK_NEW(ctx, double, family->count);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < count; i++)
    family->null[i] = batches[i / BATCH].numbers[i % BATCH * work->test->family_count + f];
  family->statistic = fourth_root(judge_family(work, family, observed, family->statistics));
  family->p_value = gk_p_value(family->statistic - TIE, family->null, count, enumerated);
  for (size_t h = 0; h < family->count; h++) {
    family->statistics[h] = fourth_root(family->statistics[h]);
    family->p_adjusted[h] =
        gk_p_value(family->statistics[h] - TIE, family->null, count, enumerated);
    GK_TRY(gk_poll(ctx, (double)count));
  }
  return GMMKL_OK;
}

gmmkl_status gk_permute(gmmkl_context *ctx, gk_permuting *test, size_t asked) {
  job work = {test, asked, gk_permutations_of(test->units, asked),
              test->units->groups - !test->stretches, .statistics = gk_of_probe(test->probe_count)};
  for (size_t p = 0; p < test->probe_count; p++) work.lines += test->probes[p].lines;
  for (size_t f = 0; f < test->family_count; f++)
    work.most_hypotheses = gk_max(work.most_hypotheses, test->families[f].count);

  work.width = work.lines + test->probe_count + 2;
  double *observed = GK_NEW(ctx, double, work.statistics);
  const gmmkl_packet *batches = NULL;
  GK_TRY(tabulate_units(ctx, &work));
  GK_TRY(calibrate(ctx, &work));
  GK_TRY(gk_share(ctx, "Batches of permutations", gk_ceil_div(work.permutations, BATCH), run_batch,
                  &work, &batches));
  GK_TRY(measure_splits(ctx, &work, asked, 0, 1, observed));
  for (size_t s = 0; s < work.statistics; s++) observed[s] /= cbrt(test->unseen);
  for (size_t f = 0; f < test->family_count; f++)
    GK_TRY(conclude(ctx, &work, batches, observed, f));
  return GMMKL_OK;
}

#include "compare/score_test.h"

#include "base/memory.h"
#include "base/table.h"
#include "linalg/linalg.h"
#include "samples/informative.h"
#include "samples/thinning.h"

enum { MOST_PAIRED = 128 };

/* Each completes "The samples differ in". */
static const char *const ASPECTS[GK_ASPECTS] = {
    "the variables' averages",        "the variables' spreads",
    "the shapes of single variables", "how often values or levels occur",
    "how the variables go together",  "the sizes of sub-populations",
    "the places of sub-populations",  "the shapes of sub-populations",
    "where rows lie densely"};

/* Each block has a weight for one measured column, and one for 50 or more. Blocks that say much the
 * same share theirs. They were set on 22 problems, among them those of the benchmark. */
// clang-format off
static const struct {
  size_t aspect;
  double narrow, wide;
} BLOCKS[GK_BLOCK_KINDS] = {
  [GK_SCORES] = {0, 0.8, 1.6},      [GK_MEAN] = {0, 0.8, 1.2},      [GK_SHIFT] = {0, 0.6, 0.8},
  [GK_SPREADS] = {1, 0.7, 0.8},     [GK_RADIUS] = {1, 0.6, 1},      [GK_STRETCH] = {1, 0.7, 0.7},
  [GK_CURVES] = {2, 0.9, 0.6},      [GK_LEVELS] = {3, 1.1, 1.1},
  [GK_INTERACTIONS] = {4, 0.9, 0.9},                                [GK_PRODUCTS] = {4, 1, 1},
  [GK_SHARES] = {5, 1.2, 1},        [GK_MEANS] = {6, 1, 0.8},
  [GK_RADII] = {7, 1.2, 0.6},       [GK_COMPONENT_PRODUCTS] = {7, 1.2, 1},
  [GK_WIDE_BUMPS] = {8, 0.7, 0.8},  [GK_MEDIUM_BUMPS] = {8, 1.1, 0.8},
  [GK_NARROW_BUMPS] = {8, 1.6, 1.1}};
// clang-format on
static const double PEAK_WEIGHT = 0.9;

static void standardise(const gk_features *f, gk_grouped_rows grouped, size_t j, double *means,
                        double *scales) {
  const uint32_t *codes = gk_codes_of(f->pool, f->completed.codes, j);
  for (size_t g = 0; g < 2; g++) {
    double total = 0, sum = 0, squares = 0;
    for (size_t i = grouped.starts[g]; i < grouped.starts[g + 1]; i++) {
      const double score = f->pool->columns[j].scores[codes[gk_pool_row(grouped.rows, i)]],
                   weight = grouped.rows.weights[i];
      total += weight;
      sum += weight * score;
      squares += weight * score * score;
    }
    means[g] = sum / total;
    const double variance = squares / total - means[g] * means[g];
    scales[g] = variance > 1e-9 ? 1 / sqrt(variance) : 0;
  }
}

/* Standardising within each group keeps a change of one variable from showing as one of a pair. */
static gmmkl_status choose_extras(gmmkl_context *ctx, const gk_features *f, gk_grouped_rows grouped,
                                  gk_extra_lines *extra) {
  const gk_pool *pool = f->pool;
  size_t *gappy = GK_NEW(ctx, size_t, 2 * pool->d), *paired = gappy + pool->d;
  double *means = GK_NEW(ctx, double, 4 * pool->d), *scales = means + 2 * pool->d;
  GK_TRY(ctx->status);
  *extra = (gk_extra_lines){.gappy = gappy, .paired = paired, .means = means, .scales = scales};
  for (size_t j = 0; j < pool->d; j++) {
    const gk_pool_column *column = &pool->columns[j];
    const size_t at = 2 * extra->paired_count;
    if (column->given) continue;
    if (pool->has_gaps) gappy[extra->gappy_count++] = j;
    if ((!column->measured && column->count != 2) || extra->paired_count == MOST_PAIRED) continue;
    standardise(f, grouped, j, means + at, scales + at);
    if (scales[at] * scales[at + 1] > 0) paired[extra->paired_count++] = j;
  }
  return GMMKL_OK;
}

static gmmkl_status find_correlations(gmmkl_context *ctx, const gk_unit_sums *sums, size_t pairs,
                                      double **out) {
  const gk_units *units = sums->units;
  double *correlations = *out = GK_NEW(ctx, double, 2 * pairs), masses[2] = {0};
  GK_TRY(ctx->status);
  for (size_t u = 0; pairs > 0 && u < units->count; u++) masses[units->group[u]] += sums->masses[u];
  const double *next = sums->values + (sums->lines - pairs) * units->count;
  for (size_t pair = 0; pair < pairs; pair++)
    for (size_t u = 0; u < units->count; u++)
      correlations[2 * pair + units->group[u]] += *next++ / masses[units->group[u]];
  for (size_t at = 0; at < 2 * pairs; at++) correlations[at] = fmax(-1, fmin(1, correlations[at]));
  return GMMKL_OK;
}

static void enrol(gk_hypotheses *family, size_t hypothesis, size_t statistic, double weight) {
  family->members[family->member_count++] = (struct gk_member){hypothesis, statistic, weight};
}

/* Bumps are meant to hold equally many rows, but their widths come from a small sample. It is
 * not for series: a bump that a chain chanced to miss varies little, and would gain weight. */
static void equalise(double *lines, size_t count, size_t units) {
  const double least = 0.01 * gk_dot(lines, lines, count * units) / (double)count + 1e-300;
  for (double *line = lines; line < lines + count * units; line += units) {
    const double scale = 1 / sqrt(gk_dot(line, line, units) + least);
    for (size_t u = 0; u < units; u++) line[u] *= scale;
  }
}

static gmmkl_status list_probes(gmmkl_context *ctx, const gk_features *f, const size_t *clusters,
                                gk_unit_sums *sums, gk_probe *probes, gk_permuting *test) {
  const size_t n = sums->units->count;
  gk_hypotheses *families = test->families;
  probes[test->probe_count++] = (gk_probe){sums->regressors, sums->removed, GK_BLOCK_KINDS};
  for (const gk_piece *piece = f->pieces; piece < f->pieces + f->piece_count; piece++) {
    if (piece->column != GK_NO_COLUMN && f->pool->columns[piece->column].given) continue;
    const size_t statistic = gk_of_probe(test->probe_count);
    double *values = sums->values + piece->range.from * n;
    gk_probe *probe = &probes[test->probe_count++];
    *probe = (gk_probe){values, piece->range.count, piece->kind};
    if (piece->kind >= GK_WIDE_BUMPS && f->pool->kind != GK_STRETCHES)
      equalise(values, probe->lines, n);
    if (!gk_has_peak(piece->kind)) GK_TRY(gk_condense_lines(ctx, n, values, &probe->lines));
    if (piece->column != GK_NO_COLUMN)
      enrol(&families[GK_BY_VARIABLE], piece->column, statistic, 1);
    if (!clusters || piece->frame == 0) continue;
    enrol(&families[GK_BY_COMPONENT], piece->frame - 1, statistic, 1);
    enrol(&families[GK_BY_CLUSTER], clusters[piece->frame - 1], statistic, 1);
  }
  const double width = fmin(1, log((double)gk_max(f->m, 1)) / log(50));
  for (gk_block_kind kind = 0; kind < GK_BLOCK_KINDS; kind++) {
    enrol(&families[GK_BY_ASPECT], BLOCKS[kind].aspect, gk_sum_of_block(kind),
          BLOCKS[kind].narrow + width * (BLOCKS[kind].wide - BLOCKS[kind].narrow));
    if (gk_has_peak(kind) && f->blocks[kind].count > 1)
      enrol(&families[GK_BY_ASPECT], BLOCKS[kind].aspect, gk_peak_of_block(kind), PEAK_WEIGHT);
  }
  return GMMKL_OK;
}

gmmkl_status gk_score_test(gmmkl_context *ctx, const gk_features *features, gk_grouped_rows grouped,
                           const size_t *clusters, size_t permutations, gk_score_result *result) {
  const gk_pool *pool = features->pool;
  gk_extra_lines *extra = &result->extra;
  gk_units units;
  gk_unit_sums sums;
  GK_TRY(gk_units_new(ctx, pool, features->completed.codes, grouped, &units));
  if (pool->kind == GK_SUBJECTS) GK_TRY(gk_thin_visits(ctx, pool, GK_MATCHED_SIZES, &units));
  *result = (gk_score_result){gk_permutations_of(&units, permutations),
                              .enumerated = units.ways <= (double)permutations};
  result->ways = units.ways;
  result->overlap = gk_overlap_of(&units);
  if (clusters) GK_TRY(choose_extras(ctx, features, grouped, extra));
  GK_TRY(gk_sum_over_units(ctx, features, extra, &units, &sums));
  const size_t extras = sums.lines - features->count, pairs = extras - extra->gappy_count,
               counts[GK_FAMILIES] = {GK_ASPECTS,  pool->d, features->k,
                                      features->k, pool->d, pairs};
  GK_TRY(find_correlations(ctx, &sums, pairs, &result->correlations));
  GK_TRY(gk_adjust_sums(ctx, features, &sums));
  gk_probe *probes = GK_NEW(ctx, gk_probe, 1 + features->piece_count + extras);
  for (gk_test_family f = 0; f < GK_FAMILIES; f++)
    result->families[f] = (gk_hypotheses){
        counts[f], .joint = f == GK_BY_ASPECT,
        .members = GK_NEW(ctx, struct gk_member, gk_of_probe(features->piece_count + extras))};
  GK_TRY(ctx->status);
  gk_permuting test = {&units,
                       sums.masses,
                       0,
                       clusters ? GK_FAMILIES : GK_BY_COMPONENT,
                       probes,
                       result->families,
                       gk_child_seed(pool->seed, GK_SEED_PERMUTATIONS),
                       !pool->unit && !pool->has_given && (!pool->weighted || pool->counted),
                       pool->kind == GK_STRETCHES ? pool->unit : NULL,
                       gk_unseen_variance(pool, features->completed.codes, grouped)};
  GK_TRY(list_probes(ctx, features, clusters, &sums, probes, &test));
  for (size_t at = 0; at < extras; at++) {
    const bool gaps = at < extra->gappy_count;
    enrol(&result->families[gaps ? GK_BY_GAPS : GK_BY_PAIR],
          gaps ? extra->gappy[at] : at - extra->gappy_count, gk_of_probe(test.probe_count), 1);
    probes[test.probe_count++] =
        (gk_probe){sums.values + (features->count + at) * units.count, 1, GK_BLOCK_KINDS};
  }
  GK_TRY(gk_permute(ctx, &test, permutations));
  /* A part differs only if the whole does. Gaps are no part of the whole. */
  for (gk_test_family f = GK_BY_VARIABLE; f < test.family_count; f++)
    for (size_t h = 0; f != GK_BY_GAPS && h < counts[f]; h++)
      result->families[f].p_adjusted[h] =
          fmax(result->families[f].p_adjusted[h], result->families[GK_BY_ASPECT].p_value);
  return GMMKL_OK;
}

gmmkl_status gk_tabulate_aspects(gmmkl_context *ctx, const gk_features *features,
                                 const double *statistics, const double *p_adjusted,
                                 gmmkl_table *table) {
  const char **names = GK_NEW(ctx, const char *, GK_ASPECTS);
  double *numbers = GK_NEW(ctx, double, 2 * (size_t)GK_ASPECTS);
  GK_TRY(ctx->status);
  bool present[GK_ASPECTS] = {false};
  size_t rows = 0;
  for (gk_block_kind kind = 0; kind < GK_BLOCK_KINDS; kind++)
    present[BLOCKS[kind].aspect] |= features->blocks[kind].count > 0;
  for (size_t a = 0; a < GK_ASPECTS; a++) {
    if (!present[a]) continue;
    numbers[rows] = statistics[a];
    numbers[GK_ASPECTS + rows] = p_adjusted[a];
    names[rows++] = ASPECTS[a];
  }
  const gmmkl_column columns[] = {{"aspect", .words = names},
                                  {"statistic", .numbers = numbers},
                                  {"p.adjusted", .numbers = numbers + GK_ASPECTS}};
  return gk_table_new(ctx, rows, columns, GK_COUNT(columns), table);
}

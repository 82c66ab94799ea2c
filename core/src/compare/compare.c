/* The whole comparison, of one group or of many with a reference. */
#include "gmmkl/compare.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/packet.h"
#include "base/share.h"
#include "base/sort.h"
#include "base/text.h"
#include "clusters/join.h"
#include "compare/findings.h"
#include "compare/refits.h"
#include "ratio/moments.h"
#include "samples/study.h"

/* A reference that several groups share gives each so many rows for every one of the group's own,
 * which adds at most a quarter to a variance. */
enum { FEWEST_ROWS = 4, REFERENCE_ROWS = 4, FEWEST_OF_REFERENCE = 2000 };

static gmmkl_status find_reference(gmmkl_context *ctx, const gmmkl_study *study,
                                   const gmmkl_value *wanted, gk_setting *setting) {
  const gk_pool *pool = &setting->pool;
  setting->reference = study->groups ? 0 : 1;
  if (wanted->kind == GMMKL_ABSENT) return GMMKL_OK;
  if (!study->groups)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                   "\"%s\" is for groups; of two samples, the second is the reference",
                   gk_option_name(ctx, GK_REFERENCE));
  for (size_t g = 0; wanted->count == 1 && g < pool->groups; g++) {
    char *end = NULL;
    setting->reference = g;
    if (wanted->kind == GMMKL_WORDS
            ? wanted->words[0] && strcmp(wanted->words[0], pool->names[g]) == 0
            : wanted->kind == GMMKL_NUMBERS && strtod(pool->names[g], &end) == wanted->numbers[0] &&
                  !*end)
      return GMMKL_OK;
  }
  return gk_fail(
      ctx, GMMKL_BAD_ARGUMENT,
      "\"%s\" must be a label in \"%s\" that has more than a handful of rows, such as %s, not %s",
      gk_option_name(ctx, GK_REFERENCE), study->groups->argument, gk_quote(pool->names[0]).text,
      gk_describe(wanted).text);
}

static gmmkl_status find_clusters(gmmkl_context *ctx, gk_setting *setting) {
  const gk_features *f = &setting->features;
  size_t *clusters = setting->clusters = GK_NEW(ctx, size_t, f->k + 1);
  GK_TRY(ctx->status);
  if (gk_populations(f) > 1)
    GK_TRY(gk_join_components(ctx, &f->mixture, f->sample, 1, 0, clusters));
  for (size_t c = 0; c < gk_populations(f); c++)
    clusters[c] = clusters[c] == c ? setting->cluster_count++ : clusters[clusters[c]];
  return GMMKL_OK;
}

static gmmkl_status prepare(gmmkl_context *ctx, const gmmkl_options *fit_options,
                            gk_setting *setting) {
  const gk_pool *pool = &setting->pool;
  gk_completed completed;
  GK_TRY(gk_complete(ctx, pool, GK_WITHIN_GROUPS, &completed));
  GK_TRY(gk_study_features(ctx, pool, completed, fit_options, &setting->features));
  setting->tested = setting->features;
  GK_TRY(gk_complete(ctx, pool, GK_ACROSS_GROUPS, &setting->tested.completed));
  gk_features *given = pool->has_given ? GK_NEW(ctx, gk_features, 1) : NULL;
  setting->given = given;
  setting->variables = GK_NEW(ctx, size_t, pool->d);
  GK_TRY(ctx->status);
  if (given) GK_TRY(gk_pool_features(ctx, pool, completed, true, &(gk_components){0}, given));
  for (size_t j = 0; j < pool->d; j++) {
    if (pool->columns[j].given) continue;
    setting->variables[setting->variable_count++] = j;
    setting->level_count += pool->columns[j].measured ? 0 : pool->columns[j].count;
  }
  return find_clusters(ctx, setting);
}

/* Each row is weighted by its chance of being in the other sample, which leaves both with the same
 * covariates and no row with a large weight. */
static gmmkl_status balance(gmmkl_context *ctx, const gk_log_ratio *of_given, gk_contrast *c) {
  double *weights = GK_NEW(ctx, double, c->rows.count), sums[2] = {0}, squares[2] = {0};
  GK_TRY(ctx->status);
  GK_TRY(gk_evaluate_ratios(ctx, of_given, 1, c->rows, weights));
  for (size_t i = 0; i < c->rows.count; i++) {
    const size_t s = i >= c->first;
    weights[i] = c->rows.weights[i] / (1 + c->sizes[s] / c->sizes[1 - s] *
                                               exp(fmin(50, s == 0 ? weights[i] : -weights[i])));
    sums[s] += weights[i];
    squares[s] += weights[i] * weights[i] / c->copies[i];
  }
  for (size_t i = 0; i < c->rows.count; i++)
    weights[i] *= sums[i >= c->first] / squares[i >= c->first];
  for (size_t s = 0; s < 2; s++) c->sizes[s] = sums[s] * sums[s] / squares[s];
  c->rows.weights = weights;
  return GMMKL_OK;
}

static gmmkl_status list_pairs(gmmkl_context *ctx, const gk_score_result *test,
                               gk_findings *findings) {
  const gk_hypotheses *pairs = &test->families[GK_BY_PAIR];
  size_t *order = GK_NEW(ctx, size_t, pairs->count);
  GK_TRY(ctx->status);
  GK_TRY(gk_order(ctx, pairs->statistics, pairs->count, order));
  const size_t listed = gk_min(pairs->count, GK_MOST_PAIRS);
  findings->summary[GK_PAIRS_LISTED] = (double)listed;
  for (size_t row = 0; row < listed; row++) {
    const size_t pair = order[pairs->count - 1 - row];
    size_t first = pair, second = 1;
    while (first >= second) first -= second++;
    const double cells[GK_PAIR_COLUMNS] = {
        (double)test->extra.paired[first], (double)test->extra.paired[second],
        pairs->p_adjusted[pair], test->correlations[2 * pair], test->correlations[2 * pair + 1]};
    for (size_t c = 0; c < GK_PAIR_COLUMNS; c++)
      findings->pairs[c * GK_MOST_PAIRS + row] = cells[c];
  }
  return GMMKL_OK;
}

static gmmkl_status add_tests(gmmkl_context *ctx, const gk_setting *setting, const gk_contrast *c,
                              gk_findings *findings) {
  gk_score_result test;
  const gk_grouped_rows grouped = {c->rows, 2, (const size_t[]){0, c->first, c->rows.count}};
  GK_TRY(gk_score_test(ctx, &setting->tested, grouped, setting->clusters, setting->permutations,
                       &test));
  const gk_hypotheses *families = test.families;
  const size_t d = setting->variable_count, k = gk_populations(&setting->features);
  const double p_value = families[GK_BY_ASPECT].p_value, alpha = 1 - setting->level + 1e-12,
               critical =
                   test.enumerated || alpha * (double)(test.permutations + 1) >= 1 ? alpha : 1;
  const double summary[] = {
      p_value, (double)test.permutations, test.enumerated, test.ways, test.overlap, critical};
  memcpy(findings->summary, summary, sizeof summary);
  gk_copy(findings->aspects, families[GK_BY_ASPECT].statistics, GK_ASPECTS);
  gk_copy(findings->aspects + GK_ASPECTS, families[GK_BY_ASPECT].p_adjusted, GK_ASPECTS);
  for (size_t v = 0; v < d; v++) {
    double *row = findings->variables + v;
    row[GK_VARIABLE_P * d] =
        d > 1 ? families[GK_BY_VARIABLE].p_adjusted[setting->variables[v]] : p_value;
    row[GK_MISSING_P * d] = families[GK_BY_GAPS].p_adjusted[setting->variables[v]];
  }
  for (size_t part = 0; part < k; part++)
    findings->components[GK_PART_P * k + part] =
        k > 1 ? families[GK_BY_COMPONENT].p_adjusted[part] : p_value;
  for (size_t part = 0; part < setting->cluster_count; part++)
    findings->clusters[GK_PART_P * setting->cluster_count + part] =
        setting->cluster_count > 1 ? families[GK_BY_CLUSTER].p_adjusted[part] : p_value;
  return list_pairs(ctx, &test, findings);
}

/* Given the covariates, if there are any. */
static gmmkl_status find_log_ratios(gmmkl_context *ctx, const gk_ratio *ratio,
                                    gk_findings *findings) {
  for (size_t s = 0; s < 2; s++) {
    const size_t n = findings->shown[s].count;
    double *both = GK_NEW(ctx, double, 2 * n);
    GK_TRY(ctx->status);
    GK_TRY(gk_evaluate_ratios(ctx, (const gk_log_ratio[]){ratio->of_all, ratio->of_given}, 2,
                              findings->shown[s], both));
    for (size_t i = 0; i < n; i++) findings->log_ratios[s][i] = both[i] - both[n + i];
  }
  return GMMKL_OK;
}

static gmmkl_status compare_group(gmmkl_context *ctx, size_t number, size_t slot, void *shared,
                                  gmmkl_packet *packet) {
  (void)slot;
  const gk_setting *setting = shared;
  const gk_pool *pool = &setting->pool;
  const gk_mark mark = gk_mark_now(ctx);
  gk_findings findings;
  GK_TRY(gk_plan_findings(ctx, setting, number, &findings));
  double *numbers = GK_NEW(ctx, double, findings.size);
  gk_lay_out_findings(setting, numbers, &findings);
  const size_t x = findings.groups[0], own = pool->starts[x + 1] - pool->starts[x];
  const bool thin = pool->groups > 2 && !pool->copies && !pool->unit;
  gk_contrast contrast;
  gk_ratio ratio;
  GK_TRY(gk_contrast_new(
      ctx, pool, x, setting->reference,
      (const size_t[]){SIZE_MAX,
                       thin ? gk_max(REFERENCE_ROWS * own, FEWEST_OF_REFERENCE) : SIZE_MAX},
      &contrast));
  GK_TRY(gk_estimate_ratio(ctx, &contrast, &setting->features, setting->given, &ratio));
  gk_contrast balanced = contrast;
  if (setting->given) GK_TRY(balance(ctx, &ratio.of_given, &balanced));
  GK_TRY(add_tests(ctx, setting, &contrast, &findings));
  GK_TRY(gk_estimate_variables(ctx, setting, &contrast, &balanced, &ratio, &findings));
  GK_TRY(gk_describe_populations(ctx, setting, &balanced, &findings));
  GK_TRY(find_log_ratios(ctx, &ratio, &findings));
  findings.summary[GK_OVERLAP] = fmin(findings.summary[GK_OVERLAP], ratio.given_overlap);
  gk_release_except(ctx, mark, numbers);
  *packet = (gmmkl_packet){findings.size, numbers};
  return GMMKL_OK;
}

gmmkl_status gmmkl_run_comparisons(gmmkl_context *ctx, const gmmkl_study *study,
                                   const gmmkl_options *options, const gmmkl_options *fit_options,
                                   size_t *count, const gmmkl_comparison **results) {
  GK_TRY(gk_begin_pool_job(ctx, GMMKL_JOB_COMPARE, &options, &fit_options));
  gk_setting setting = {.pool.purpose = "a comparison",
                        .level = gk_option_number(options, GK_LEVEL),
                        .permutations = (size_t)gk_option_number(options, GK_PERMUTATIONS)};
  GK_TRY(gk_pool_study(ctx, study, options, fit_options, GMMKL_MAX_SAMPLES, &setting.pool));
  GK_TRY(gk_require_rows(ctx, &setting.pool, FEWEST_ROWS));
  GK_TRY(find_reference(ctx, study, gk_option_value(options, GK_REFERENCE), &setting));
  GK_TRY(prepare(ctx, fit_options, &setting));
  *count = setting.pool.groups - 1;
  gmmkl_comparison *each = GK_NEW(ctx, gmmkl_comparison, *count);
  const gmmkl_packet *packets = NULL;
  double ways = INFINITY, overlap = 1;
  GK_TRY(gk_share(ctx, "Groups compared", *count, compare_group, &setting, &packets));
  for (size_t number = 0; number < *count; number++) {
    gk_findings findings;
    gk_reader in = {ctx, packets[number]};
    GK_TRY(gk_plan_findings(ctx, &setting, number, &findings));
    double *numbers = GK_NEW(ctx, double, findings.size);
    GK_TRY(ctx->status);
    gk_get_into(&in, numbers, findings.size);
    gk_lay_out_findings(&setting, numbers, &findings);
    GK_TRY(gk_publish_findings(ctx, &setting, &findings, each + number));
    ways = fmin(ways, findings.summary[GK_WAYS]);
    overlap = fmin(overlap, findings.summary[GK_OVERLAP]);
  }
  gk_warn_of_design(ctx, &setting.pool, ways, overlap);
  *results = each;
  return GMMKL_OK;
}

gmmkl_status gmmkl_compare(gmmkl_context *ctx, const gmmkl_data *x, const gmmkl_data *y,
                           const gmmkl_options *options, const gmmkl_options *fit_options,
                           gmmkl_comparison *result) {
  const gmmkl_comparison *results = NULL;
  GK_TRY(gmmkl_run_comparisons(ctx, &(gmmkl_study){x, .y = y}, options, fit_options, &(size_t){0},
                               &results));
  *result = results[0];
  return GMMKL_OK;
}

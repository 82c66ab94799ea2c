#include "compare/findings.h"

#include <string.h>

#include "base/table.h"
#include "base/text.h"
#include "ratio/moments.h"
#include "samples/study.h"
#include "samples/subjects.h"

/* Points are evenly spaced through the cumulative weights, so they need no weights themselves. */
static gmmkl_status list_shown(gmmkl_context *ctx, const gk_pool *pool, size_t g, bool all,
                               size_t *points, gk_pool_rows *shown) {
  const size_t from = pool->starts[g], to = pool->starts[g + 1];
  const size_t n = *points = (size_t)fmin(round(pool->sizes[g]), GMMKL_MAX_POINTS);
  size_t *rows = GK_NEW(ctx, size_t, n + (all ? to - from : 0));
  GK_TRY(ctx->status);
  *shown = (gk_pool_rows){n, .rows = rows};
  double passed = 0;
  for (size_t point = 0, i = from; point < n; point++) {
    const double target = ((double)point + 0.5) * pool->sizes[g] / (double)n;
    while (i + 1 < to && passed + pool->weights[i] < target) passed += pool->weights[i++];
    rows[point] = i;
  }
  for (size_t i = from; all && i < to; i++) rows[shown->count++] = i;
  return GMMKL_OK;
}

gmmkl_status gk_plan_findings(gmmkl_context *ctx, const gk_setting *setting, size_t number,
                              gk_findings *findings) {
  const gk_pool *pool = &setting->pool;
  *findings =
      (gk_findings){.groups = {number + (number >= setting->reference), setting->reference}};
  for (size_t s = 0; s < 2; s++) {
    const size_t g = findings->groups[s];
    GK_TRY(list_shown(ctx, pool, g, s == 0 || pool->groups == 2, findings->points + s,
                      findings->shown + s));
    for (size_t i = pool->starts[g]; pool->kind == GK_SUBJECTS && i < pool->starts[g + 1];
         i = gk_visit_end(pool, i))
      findings->visits++;
  }
  gk_lay_out_findings(setting, NULL, findings);
  return GMMKL_OK;
}

static gk_mixture shape_of_fits(const gk_features *f) {
  return (gk_mixture){gk_populations(f), f->m, f->diagonal,
                      .cells = f->diagonal ? f->m : f->m * f->m};
}

void gk_lay_out_findings(const gk_setting *setting, double *numbers, gk_findings *findings) {
  const gk_mixture fit = shape_of_fits(&setting->features);
  const struct {
    double **array;
    size_t size;
  } parts[] = {{&findings->summary, GK_SUMMARY_SIZE},
               {&findings->estimates, (size_t)GK_REPORTED_MEASURES * GK_INTERVAL_COLUMNS},
               {&findings->aspects, 2 * (size_t)GK_ASPECTS},
               {&findings->variables, setting->variable_count * GK_VARIABLE_COLUMNS},
               {&findings->levels, 2 * setting->level_count},
               {&findings->pairs, (size_t)GK_MOST_PAIRS * GK_PAIR_COLUMNS},
               {&findings->components, fit.k * GK_PART_COLUMNS},
               {&findings->clusters, setting->cluster_count * GK_PART_COLUMNS},
               {&findings->shares, findings->visits * fit.k},
               {&findings->fits[0], gk_parameter_count(&fit)},
               {&findings->fits[1], gk_parameter_count(&fit)},
               {&findings->log_ratios[0], findings->shown[0].count},
               {&findings->log_ratios[1], findings->shown[1].count}};
  findings->size = 0;
  for (size_t i = 0; i < GK_COUNT(parts); findings->size += parts[i++].size)
    if (numbers) *parts[i].array = numbers + findings->size;
}

/* The columns that hold nothing yet take those of `numbers` in turn, which lie `step` apart. */
static gmmkl_status tabulate(gmmkl_context *ctx, size_t rows, gmmkl_column *columns, size_t count,
                             const double *numbers, size_t step, gmmkl_table *table) {
  for (size_t c = 0, taken = 0; c < count; c++)
    if (!columns[c].words && !columns[c].numbers) columns[c].numbers = numbers + taken++ * step;
  return gk_table_new(ctx, rows, columns, count, table);
}

static gmmkl_status publish_variables(gmmkl_context *ctx, const gk_setting *setting,
                                      const gk_findings *findings, gmmkl_comparison *result) {
  const size_t d = setting->variable_count, count = setting->level_count;
  const char **names = GK_NEW(ctx, const char *, 2 * (d + count));
  GK_TRY(ctx->status);
  const char **moved = names + d, **owners = moved + d, **levels = owners + count;
  for (size_t v = 0, at = 0; v < d; v++) {
    const gk_pool_column *column = &setting->pool.columns[setting->variables[v]];
    double most = -1;
    names[v] = column->name;
    moved[v] = "";
    for (size_t l = 0; !column->measured && l < column->count; l++, at++) {
      /* Of two levels, the second is the one that a flag marks. */
      const double change = fabs(findings->levels[at] - findings->levels[count + at]);
      owners[at] = column->name;
      levels[at] =
          column->levels ? column->levels[l] : gk_keep_text(ctx, gk_number(column->values[l]).text);
      if (change > most - 1e-12) moved[v] = levels[at];
      most = fmax(most, change);
    }
  }
  gmmkl_column variables[] = {
      {"variable", .words = names}, {.name = "estimate"},   {.name = "conf_low"},
      {.name = "conf_high"},        {.name = "p_adjusted"}, {.name = "js"},
      {.name = "jeffreys"},         {.name = "missing_x"},  {.name = "missing_y"},
      {.name = "p_missing"},        {.name = "shift"},      {"level", .words = moved}};
  gmmkl_column shares[] = {{"variable", .words = owners},
                           {"level", .words = levels},
                           {.name = "share_x"},
                           {.name = "share_y"}};
  GK_TRY(
      tabulate(ctx, d, variables, GK_COUNT(variables), findings->variables, d, &result->variables));
  return tabulate(ctx, count, shares, GK_COUNT(shares), findings->levels, count, &result->levels);
}

static gmmkl_status publish_pairs(gmmkl_context *ctx, const gk_pool *pool,
                                  const gk_findings *findings, gmmkl_table *table) {
  const char **names = GK_NEW(ctx, const char *, 2 * (size_t)GK_MOST_PAIRS);
  GK_TRY(ctx->status);
  for (size_t at = 0; at < 2 * (size_t)GK_MOST_PAIRS; at++)
    names[at] = pool->columns[(size_t)findings->pairs[at]].name;
  gmmkl_column columns[] = {{"first", .words = names},
                            {"second", .words = names + GK_MOST_PAIRS},
                            {.name = "p_adjusted"},
                            {.name = "cor_x"},
                            {.name = "cor_y"}};
  return tabulate(ctx, (size_t)findings->summary[GK_PAIRS_LISTED], columns, GK_COUNT(columns),
                  findings->pairs + (size_t)GK_PAIR_P * GK_MOST_PAIRS, GK_MOST_PAIRS, table);
}

static gmmkl_status publish_parts(gmmkl_context *ctx, const gk_setting *setting,
                                  const gk_findings *findings, gmmkl_comparison *result) {
  const size_t k = gk_populations(&setting->features), clusters = setting->cluster_count;
  double *numbers = GK_NEW(ctx, double, 2 * k);
  GK_TRY(ctx->status);
  for (size_t c = 0; c < k; c++) {
    numbers[c] = (double)(c + 1);
    numbers[k + c] = (double)(setting->clusters[c] + 1);
  }
  for (size_t joined = 0; joined < 2; joined++) {
    gmmkl_column columns[] = {{joined ? "cluster" : "component", .numbers = numbers},
                              {.name = "share_x"},
                              {.name = "share_y"},
                              {.name = "log_ratio"},
                              {.name = "p_adjusted"},
                              {.name = "conf_low"},
                              {.name = "conf_high"},
                              {.name = "p_share"},
                              {"cluster", .numbers = numbers + k}};
    GK_TRY(joined ? tabulate(ctx, clusters, columns, GK_COUNT(columns) - 1, findings->clusters,
                             clusters, &result->clusters)
                  : tabulate(ctx, k, columns, GK_COUNT(columns), findings->components, k,
                             &result->components));
  }
  return GMMKL_OK;
}

/* A paired subject's name is followed by its group's. */
static gmmkl_status name_visits(gmmkl_context *ctx, const gk_pool *pool,
                                const gk_findings *findings, gmmkl_comparison *result) {
  const char **next = GK_NEW(ctx, const char *, findings->visits);
  GK_TRY(ctx->status);
  result->subjects = next;
  for (const size_t *g = findings->groups; findings->visits > 0 && g < findings->groups + 2; g++)
    for (size_t i = pool->starts[*g]; i < pool->starts[*g + 1]; i = gk_visit_end(pool, i)) {
      const char *own = pool->subject_names[pool->unit[i]];
      const gk_text both = gk_print("%s.%s", own, pool->names[*g]);
      *next++ = result->design.paired ? gk_keep_text(ctx, both.text) : own;
    }
  return ctx->status;
}

static gmmkl_status publish_rows(gmmkl_context *ctx, const gk_setting *setting,
                                 const gk_findings *findings, size_t s, gmmkl_comparison *result) {
  const gk_pool *pool = &setting->pool;
  const gk_features *f = &setting->features;
  const gk_pool_rows shown = findings->shown[s];
  const size_t n = result->point_counts[s] = findings->points[s],
               label = pool->labels[findings->groups[s]];
  double *points = GK_NEW(ctx, double, gk_times(n, f->m));
  GK_TRY(ctx->status);
  for (size_t at = 0; at < n * f->m; at++) {
    const uint32_t code = gk_codes_of(pool, pool->codes, f->measured[at / n])[shown.rows[at % n]];
    points[at] = code == GK_GAP ? NAN : pool->columns[f->measured[at / n]].values[code];
  }
  result->points[s] = points;
  result->point_ratios[s] = findings->log_ratios[s];
  if (shown.count == n) return GMMKL_OK;
  const size_t count = result->row_counts[s] = pool->label_sizes[label];
  double *ratios = GK_NEW(ctx, double, count);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < count; i++) ratios[i] = NAN;
  for (size_t i = n; i < shown.count; i++)
    ratios[pool->places[pool->origin[shown.rows[i]]]] = findings->log_ratios[s][i];
  result->log_ratios[s] = ratios;
  return GMMKL_OK;
}

gmmkl_status gk_publish_findings(gmmkl_context *ctx, const gk_setting *setting,
                                 const gk_findings *findings, gmmkl_comparison *result) {
  static const char *const measures[GK_REPORTED_MEASURES] = {"kl", "kl_reverse", "jeffreys", "js",
                                                             "tv"};
  const gk_pool *pool = &setting->pool;
  const gk_mixture fit = shape_of_fits(&setting->features);
  const char **names = GK_NEW(ctx, const char *, fit.d);
  *result = (gmmkl_comparison){.level = setting->level,
                               .p_value = findings->summary[GK_P_VALUE],
                               .permutations = (size_t)findings->summary[GK_PERMUTED],
                               .subject_count = findings->visits,
                               .shares = findings->shares};
  GK_TRY(gk_describe_design(ctx, pool, findings->groups, 2, &result->design));
  result->design.enumerated = findings->summary[GK_ENUMERATED] != 0;
  for (size_t j = 0; j < fit.d; j++) names[j] = pool->columns[setting->features.measured[j]].name;
  /* Where a column is left out, only their numbers tell which the others are. */
  const bool named =
      pool->named || fit.d < pool->d || strcmp(names[fit.d - 1], gk_print("%zu", fit.d).text) != 0;
  for (size_t s = 0; s < 2; s++) {
    const double *own = findings->fits[s];
    result->sizes[s] = result->design.effective[s];
    result->labels[s] = pool->labels[findings->groups[s]];
    result->fits[s] = (gmmkl_model){fit.k,
                                    fit.d,
                                    fit.diagonal,
                                    own,
                                    own + fit.k,
                                    .covariances = own + fit.k * (1 + fit.d),
                                    .names = named ? names : NULL};
    GK_TRY(publish_rows(ctx, setting, findings, s, result));
  }
  gmmkl_column estimates[] = {{"measure", .words = measures},
                              {.name = "estimate"},
                              {.name = "conf_low"},
                              {.name = "conf_high"}};
  GK_TRY(tabulate(ctx, GK_REPORTED_MEASURES, estimates, GK_COUNT(estimates), findings->estimates,
                  GK_REPORTED_MEASURES, &result->estimates));
  GK_TRY(gk_tabulate_aspects(ctx, &setting->features, findings->aspects,
                             findings->aspects + GK_ASPECTS, &result->aspects));
  GK_TRY(publish_variables(ctx, setting, findings, result));
  GK_TRY(publish_pairs(ctx, pool, findings, &result->pairs));
  GK_TRY(publish_parts(ctx, setting, findings, result));
  return name_visits(ctx, pool, findings, result);
}

#include "report/stored.h"

#include "base/memory.h"
#include "base/sort.h"
#include "store/nodes.h"

static bool same_name(const char *stored, const char *name) {
  for (; *stored && *name; stored++, name++)
    if (*stored != *name && (*stored != '.' || *name != '_')) return false;
  return *stored == *name;
}

const gmmkl_node *gk_part_of(const gmmkl_node *record, const char *name) {
  record = gk_bare(record);
  for (size_t i = 0; record && record->kind == GMMKL_NODE_RECORD && i < record->count; i++)
    if (record->items[i].name && same_name(record->items[i].name, name))
      return gk_bare(&record->items[i]);
  return NULL;
}

size_t gk_count_of(const gmmkl_node *list) { return list ? gk_length(list) : 0; }

const gmmkl_node *gk_item_of(const gmmkl_node *list, size_t i) {
  return i < gk_count_of(list) ? gk_bare(gk_item(list, i)) : NULL;
}

double gk_number_of(const gmmkl_node *node) {
  const bool numeric = node && (node->kind == GMMKL_NODE_NUMBER || node->kind == GMMKL_NODE_FLAG);
  return numeric ? node->number : (double)NAN;
}

const char *gk_word_of(const gmmkl_node *node) {
  return node && node->kind == GMMKL_NODE_WORD ? node->word : "";
}

size_t gk_row_count(const gmmkl_node *table) {
  table = gk_bare(table);
  if (!table || table->kind != GMMKL_NODE_RECORD) return gk_count_of(table);
  return table->count > 0 ? gk_length(gk_bare(table->items)) : 0;
}

const gmmkl_node *gk_cell(const gmmkl_node *table, const char *column, size_t row) {
  table = gk_bare(table);
  if (table && table->kind == GMMKL_NODE_RECORD) return gk_item_of(gk_part_of(table, column), row);
  return gk_part_of(gk_item_of(table, row), column);
}

size_t gk_row_named(const gmmkl_node *table, const char *variable) {
  size_t row = 0;
  while (row < gk_row_count(table) && strcmp(gk_cell_word(table, "variable", row), variable) != 0)
    row++;
  return row;
}

gmmkl_status gk_rank_rows(gmmkl_context *ctx, const gmmkl_node *table, const char *column,
                          double level, size_t **order, size_t *differing) {
  const size_t count = gk_row_count(table);
  double *keys = GK_NEW(ctx, double, count);
  *order = GK_NEW(ctx, size_t, count);
  GK_TRY(ctx->status);
  *differing = 0;
  for (size_t i = 0; i < count; i++) {
    const double size = fabs(gk_cell_number(table, column, i));
    const double place = isnan(size) ? gk_cell_number(table, "p_adjusted", i) : 1 / (1 + size);
    const bool differs = gk_differs(table, i, level);
    keys[i] = fmin(place, 1) + (differs ? 0 : 2);
    *differing += differs;
  }
  return gk_order(ctx, keys, count, *order);
}

gk_interval gk_interval_at(const gmmkl_node *table, size_t row) {
  return (gk_interval){gk_cell_number(table, "estimate", row),
                       gk_cell_number(table, "conf_low", row),
                       gk_cell_number(table, "conf_high", row)};
}

static const gmmkl_node *either(const gmmkl_node *record, const char *r_name,
                                const char *matlab_name) {
  const gmmkl_node *found = gk_part_of(record, r_name);
  return found ? found : gk_part_of(record, matlab_name);
}

gmmkl_status gk_refuse_comparison(gmmkl_context *ctx) {
  const bool r = ctx->host.spelling == GMMKL_SPELL_R;
  return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "\"%s\" must be the whole result of %s", r ? "x" : "r",
                 r ? "gmm_compare()" : "gmmcompare");
}

gmmkl_status gk_read_comparison(gmmkl_context *ctx, const gmmkl_node *result,
                                gk_stored_comparison *comparison) {
  const bool r = ctx->host.spelling == GMMKL_SPELL_R, clustered = gk_part_of(result, "clusters");
  gk_stored_comparison c = {.estimates = gk_part_of(result, "estimates"),
                            .variables = gk_part_of(result, "variables"),
                            .levels = gk_part_of(result, "levels"),
                            .pairs = gk_part_of(result, "pairs"),
                            .design = gk_part_of(result, "design"),
                            .components = gk_part_of(result, "components"),
                            .clusters = either(result, "clusters", "components"),
                            .cluster_word = clustered ? "Cluster" : "Component",
                            .level = gk_number_of(gk_part_of(result, "level")),
                            .p_value = gk_number_of(either(result, "p_value", "p")),
                            .symbols = {r ? "x" : "X", r ? "y" : "Y"}};
  for (size_t side = 0; side < 2; side++) {
    const char *name = gk_word_of(gk_item_of(gk_part_of(result, "data_name"), side)),
               *group = gk_word_of(gk_item_of(gk_part_of(c.design, "groups"), side));
    c.grouped = *group && !gk_same_ignoring_case(group, c.symbols[side]);
    c.names[side] = c.grouped ? group : *name ? name : c.symbols[side];
    c.sizes[side] = gk_number_of(gk_item_of(gk_part_of(result, "n"), side));
    c.ratios[side] = gk_part_of(gk_part_of(result, "point_ratios"), side == 0 ? "x" : "y");
  }
  c.variable_count = gk_row_count(c.variables);
  if (!isfinite(c.level + c.p_value) || !gk_cell(c.estimates, "conf_high", GK_ROW_JS) ||
      !gk_cell(c.variables, "p_adjusted", 0))
    return gk_refuse_comparison(ctx);
  GK_TRY(gk_rank_rows(ctx, c.variables, "estimate", c.level, &c.ranking, &c.differing));
  *comparison = c;
  return GMMKL_OK;
}

gmmkl_status gk_read_groups(gmmkl_context *ctx, const gmmkl_node *result,
                            gk_stored_groups *groups) {
  const gmmkl_node *list = gk_part_of(result, "comparisons");
  const size_t count = gk_count_of(list);
  if (count == 0) return gk_refuse_comparison(ctx);
  gk_stored_comparison *each = GK_NEW(ctx, gk_stored_comparison, count);
  GK_TRY(ctx->status);
  *groups = (gk_stored_groups){count, .each = each};
  for (size_t g = 0; g < count; g++) {
    GK_TRY(gk_read_comparison(ctx, gk_item_of(list, g), &each[g]));
    groups->differing += gk_significant_at(each[g].p_value, each[g].level);
    groups->unbounded |= isinf(gk_interval_at(each[g].estimates, GK_ROW_KL).high) != 0;
  }
  return GMMKL_OK;
}

gmmkl_status gk_read_test(gmmkl_context *ctx, const gmmkl_node *result, gk_stored_test *test) {
  *test = (gk_stored_test){.null = gk_part_of(result, "null"),
                           .aspects = gk_part_of(result, "aspects"),
                           .variables = gk_part_of(result, "variables"),
                           .design = gk_part_of(result, "design"),
                           .measure = gk_word_of(gk_part_of(result, "measure")),
                           .statistic = gk_number_of(gk_part_of(result, "statistic")),
                           .p_value = gk_number_of(either(result, "p_value", "p"))};
  if (gk_count_of(test->null) > 0 && !isnan(test->statistic + test->p_value)) return GMMKL_OK;
  return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "%s",
                 ctx->host.spelling == GMMKL_SPELL_R
                     ? "\"x\" must be the result of gmm_test()"
                     : "\"stats\" must be the second output of gmmtest");
}

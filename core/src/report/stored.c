#include "report/stored.h"

#include <math.h>

#include "base/memory.h"
#include "base/sort.h"
#include "store/nodes.h"

const char *const gk_stored_fields[] = {
    "estimates",    "variables", "components", "level", "p.value",   "p",       "B",
    "permutations", "n",         "data.name",  "null",  "statistic", "measure", NULL};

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

gmmkl_status gk_rank_rows(gmmkl_context *ctx, const gmmkl_node *table, const char *column,
                          size_t **order) {
  const size_t count = gk_row_count(table);
  double *keys = GK_NEW(ctx, double, count);
  *order = GK_NEW(ctx, size_t, count);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < count; i++) keys[i] = fmin(-fabs(gk_cell_number(table, column, i)), 1);
  return gk_order(ctx, keys, count, *order);
}

gk_interval gk_interval_at(const gmmkl_node *table, size_t row) {
  return (gk_interval){gk_cell_number(table, "estimate", row),
                       gk_cell_number(table, "conf_low", row),
                       gk_cell_number(table, "conf_high", row)};
}

bool gk_differs(const gmmkl_node *table, size_t row, double level) {
  return gk_cell_number(table, "p_adjusted", row) <= 1 - level + 1e-12;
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
  const bool r = ctx->host.spelling == GMMKL_SPELL_R;
  gk_stored_comparison c = {.estimates = gk_part_of(result, "estimates"),
                            .variables = gk_part_of(result, "variables"),
                            .components = gk_part_of(result, "components"),
                            .level = gk_number_of(gk_part_of(result, "level")),
                            .p_value = gk_number_of(either(result, "p_value", "p")),
                            .permutations = gk_number_of(either(result, "B", "permutations")),
                            .symbols = {r ? "x" : "X", r ? "y" : "Y"}};
  for (size_t side = 0; side < 2; side++) {
    const char *name = gk_word_of(gk_item_of(gk_part_of(result, "data_name"), side));
    c.names[side] = *name ? name : c.symbols[side];
    c.sizes[side] = gk_number_of(gk_item_of(gk_part_of(result, "n"), side));
  }
  *comparison = c;
  const bool whole = isfinite(c.level + c.p_value) &&
                     gk_cell(c.estimates, "conf_high", GK_ROW_JS) &&
                     gk_cell(c.variables, "p_adjusted", 0) && gk_cell(c.components, "share_x", 0);
  return whole ? GMMKL_OK : gk_refuse_comparison(ctx);
}

gmmkl_status gk_read_test(gmmkl_context *ctx, const gmmkl_node *result, gk_stored_test *test) {
  *test = (gk_stored_test){.null = gk_part_of(result, "null"),
                           .measure = gk_word_of(gk_part_of(result, "measure")),
                           .statistic = gk_number_of(gk_part_of(result, "statistic")),
                           .p_value = gk_number_of(either(result, "p_value", "p"))};
  if (gk_count_of(test->null) > 0 && !isnan(test->statistic + test->p_value)) return GMMKL_OK;
  return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "%s",
                 ctx->host.spelling == GMMKL_SPELL_R
                     ? "\"x\" must be the result of gmm_test()"
                     : "\"stats\" must be the second output of gmmtest");
}

#include "store/nodes.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "model/validate.h"

/* Far more than any of our tables has. Finding a row's cells takes the square of this. */
enum { MOST_COLUMNS = 100 };

gmmkl_status gk_fail_source(const gk_source *source, const char *format, ...) {
  gk_text fault;
  va_list arguments;
  va_start(arguments, format);
  gk_format(fault.text, sizeof fault.text, format, arguments);
  va_end(arguments);
  if (!source->is_file) return gk_fail_model(source->ctx, source->label, "%s", fault.text);
  return gk_fail(source->ctx, GMMKL_BAD_FILE, "cannot read %s: %s", gk_quote(source->label).text,
                 fault.text);
}

static gk_text describe(const gmmkl_node *node) {
  switch (node->kind) {
  case GMMKL_NODE_FLAG: return gk_print("%s", node->number != 0 ? "true" : "false");
  case GMMKL_NODE_NUMBER: return gk_number(node->number);
  case GMMKL_NODE_WORD: return gk_quote(node->word);
  case GMMKL_NODE_LIST: return gk_print("%zu values", node->count);
  case GMMKL_NODE_RECORD: return gk_print("named values");
  case GMMKL_NODE_OTHER: return gk_print("%s", node->word ? node->word : "something else");
  default: return gk_print("a missing value");
  }
}

gmmkl_status gk_refuse_node(const gk_source *source, const char *name, const char *wanted,
                            const gmmkl_node *found) {
  if (!found) return gk_fail_source(source, "it has no %s", gk_quote(name).text);
  return gk_fail_source(source, "%s must be %s, not %s", gk_quote(name).text, wanted,
                        describe(gk_bare(found)).text);
}

const gmmkl_node *gk_bare(const gmmkl_node *node) {
  while (node && node->kind == GMMKL_NODE_LIST && node->count == 1) node = node->items;
  return node;
}

const gmmkl_node *gk_member(const gmmkl_node *record, const char *name) {
  if (!record || record->kind != GMMKL_NODE_RECORD) return NULL;
  for (size_t i = record->count; i-- > 0;) {
    if (strcmp(record->items[i].name, name) != 0) continue;
    const gmmkl_node *value = gk_bare(&record->items[i]);
    return value->kind == GMMKL_NODE_NULL || gk_length(value) == 0 ? NULL : &record->items[i];
  }
  return NULL;
}

bool gk_is_flag(const gmmkl_node *node) {
  return node->kind == GMMKL_NODE_FLAG ||
         (node->kind == GMMKL_NODE_NUMBER && (node->number == 0 || node->number == 1));
}

static const gmmkl_node *cell_at(const gmmkl_node *rows, size_t i, const char *name) {
  return gk_bare(gk_member(gk_bare(gk_item(rows, i)), name));
}

static gmmkl_status read_column(const gk_source *source, const gmmkl_node *rows, const char *name,
                                gmmkl_column *column) {
  gmmkl_context *ctx = source->ctx;
  const size_t count = gk_length(rows);
  const gmmkl_node *first = NULL;
  for (size_t i = 0; !first && i < count; i++) first = cell_at(rows, i, name);
  const gmmkl_node_kind kind = first ? first->kind : GMMKL_NODE_NUMBER;
  double *numbers = kind == GMMKL_NODE_NUMBER ? GK_NEW(ctx, double, count) : NULL;
  bool *flags = kind == GMMKL_NODE_FLAG ? GK_NEW(ctx, bool, count) : NULL;
  const char **words = kind == GMMKL_NODE_WORD ? GK_NEW(ctx, const char *, count) : NULL;
  GK_TRY(ctx->status);
  for (size_t i = 0; i < count; i++) {
    const gmmkl_node *cell = cell_at(rows, i, name);
    if (numbers && (!cell || cell->kind == kind))
      numbers[i] = cell ? cell->number : (double)NAN;
    else if (words && (!cell || cell->kind == kind))
      words[i] = cell ? cell->word : NULL;
    else if (flags && cell && gk_is_flag(cell))
      flags[i] = cell->number != 0;
    else
      return gk_refuse_node(source, name, "a column of plain values of one type",
                            cell ? cell : &(gmmkl_node){GMMKL_NODE_NULL, .name = NULL});
  }
  *column = (gmmkl_column){name, numbers, flags, words};
  return gk_poll(ctx, (double)count * MOST_COLUMNS);
}

gmmkl_status gk_read_table(const gk_source *source, const char *name, const gmmkl_node *rows,
                           gmmkl_table *table) {
  for (size_t i = 0; i < gk_length(rows); i++) {
    const gmmkl_node *row = gk_bare(gk_item(rows, i));
    if (row->kind != GMMKL_NODE_RECORD || row->count == 0 || row->count > MOST_COLUMNS)
      return gk_refuse_node(source, name, gk_print("a table of 1 to %d columns", MOST_COLUMNS).text,
                            row);
  }
  const gmmkl_node *head = gk_bare(gk_item(rows, 0));
  gmmkl_column *columns = GK_NEW(source->ctx, gmmkl_column, head->count);
  GK_TRY(source->ctx->status);
  for (size_t j = 0; j < head->count; j++)
    GK_TRY(read_column(source, rows, head->items[j].name, &columns[j]));
  *table = (gmmkl_table){gk_length(rows), head->count, columns};
  return GMMKL_OK;
}

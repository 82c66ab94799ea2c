/* A host's arrays and tables as rows. */
#include <string.h>

#include "bridge/bridge.h"

gmmkl_status gk_keep_columns(gmmkl_context *ctx, const bool *taken, gk_argument *rows) {
  gmmkl_data *data = rows->data;
  const double **columns = GK_NEW(ctx, const double *, data->d);
  const char **types = GK_NEW(ctx, const char *, data->d);
  const char **names = data->names ? GK_NEW(ctx, const char *, data->d) : NULL;
  gmmkl_categories *categories = GK_NEW(ctx, gmmkl_categories, data->d);
  GK_TRY(ctx->status);
  size_t d = 0;
  for (size_t j = 0; j < data->d; j++) {
    if (taken && taken[j]) continue;
    const gk_table_column column =
        rows->columns ? rows->columns[j] : (gk_table_column){.numbers = data->columns[j]};
    if (rows->columns) rows->columns[d] = column;
    if (names) names[d] = data->names[j];
    columns[d] = column.numbers;
    types[d] = column.type;
    categories[d++] = column.text;
  }
  *data = (gmmkl_data){data->rows, d, columns, types, NULL, names, rows->label, categories};
  return GMMKL_OK;
}

static gmmkl_status read_column(gk_call *call, size_t rows, gk_table_column *column) {
  const gmmkl_reader *reader = call->reader;
  size_t count = 0;
  bool factor = false;
  const gmmkl_categories text = reader->categories(reader->user, column->object, &count, &factor);
  if (text.codes && count == rows) {
    column->text = text;
    return gk_read_text(call->ctx, factor, rows, column);
  }
  const gmmkl_value value = reader->value(reader->user, column->object);
  if (value.kind == GMMKL_NUMBERS && value.count == rows)
    column->numbers = value.numbers;
  else
    column->type = reader->describe(reader->user, column->object);
  return GMMKL_OK;
}

/* A file that was read with the wrong separator arrives as one column. R mends its name. */
static gmmkl_status check_separator(const gk_call *call, const gk_argument *rows) {
  const gmmkl_categories *text = &rows->columns->text;
  const char *line = call->matlab ? *rows->data->names : text->count ? *text->levels : "";
  const char *separator = strpbrk(line, ";\t|");
  if (!separator) return GMMKL_OK;
  return gk_fail(call->ctx, GMMKL_BAD_DATA,
                 "%s has only one column, which holds %s; read the file with %s as its separator",
                 gk_quote(rows->label).text, gk_quote(line).text,
                 *separator == '\t' ? "a tab" : gk_print("\"%c\"", *separator).text);
}

static gmmkl_status read_table(gk_call *call, gk_argument *rows) {
  static const char byte_order_mark[] = "\xEF\xBB\xBF";
  const gmmkl_reader *reader = call->reader;
  gmmkl_data *data = rows->data;
  const gmmkl_inputs given = reader->columns(reader->user, rows->object, rows->label, &data->rows);
  const char **names = GK_NEW(call->ctx, const char *, given.count);
  rows->columns = GK_NEW(call->ctx, gk_table_column, given.count);
  GK_TRY(call->ctx->status);
  data->d = given.count;
  data->names = names;
  for (size_t j = 0; j < data->d; j++) {
    names[j] = given.each[j].name ? given.each[j].name : "";
    if (strncmp(names[j], byte_order_mark, 3) == 0) names[j] += 3;
    rows->columns[j].object = given.each[j].object;
    GK_TRY(read_column(call, data->rows, rows->columns + j));
  }
  if (data->d == 1) GK_TRY(check_separator(call, rows));
  return gk_keep_columns(call->ctx, NULL, rows);
}

gmmkl_status gk_read_rows(gk_call *call, const gmmkl_model *model, bool sample, gk_argument *rows) {
  const gmmkl_reader *reader = call->reader;
  rows->data = GK_NEW(call->ctx, gmmkl_data, 1);
  GK_TRY(call->ctx->status);
  const gmmkl_form form = gk_form(call, rows->object);
  if (form == GMMKL_FORM_TABLE || (call->matlab && form == GMMKL_FORM_LIST))
    return read_table(call, rows);
  bool factor = false;
  if (sample && reader->categories(reader->user, rows->object, &rows->data->rows, &factor).codes) {
    rows->data->d = 1;
    rows->columns =
        gk_clone(call->ctx, &(gk_table_column){.object = rows->object}, 1, sizeof *rows->columns);
    GK_TRY(call->ctx->status);
    GK_TRY(read_column(call, rows->data->rows, rows->columns));
    return gk_keep_columns(call->ctx, NULL, rows);
  }
  const gmmkl_value names =
      call->matlab ? gk_value_of(call, call->variable_names)
                   : reader->variable_names(reader->user, rows->object, rows->label, model);
  const gmmkl_value matrix = reader->value(reader->user, rows->object);
  return gmmkl_data_new(call->ctx, rows->label, &matrix, &names, model, rows->data);
}

gmmkl_status gmmkl_read_rows(gmmkl_context *ctx, const gmmkl_reader *reader, gmmkl_input rows,
                             gmmkl_object names, const gmmkl_model *model, gmmkl_data *data) {
  gk_begin(ctx);
  gk_call call = {ctx, reader, ctx->host.spelling == GMMKL_SPELL_MATLAB, .variable_names = names};
  gk_argument argument = {rows.name, .object = rows.object};
  GK_TRY(gk_read_rows(&call, model, false, &argument));
  *data = *argument.data;
  return GMMKL_OK;
}

/* A host's arrays and tables as rows. */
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

static bool may_use(const gmmkl_model *model, const char *name) {
  if (!model || !model->names || model->tentative_names || !*name) return true;
  for (size_t j = 0; j < model->d; j++)
    if (!*model->names[j] || strcmp(model->names[j], name) == 0) return true;
  return false;
}

gmmkl_status gk_read_column(gk_call *call, bool used, size_t rows, gk_table_column *column) {
  const gmmkl_reader *reader = call->reader;
  const gmmkl_text_kind kind = reader->text_kind(reader->user, column->object);
  if (kind == GMMKL_NOT_TEXT) {
    const gmmkl_value value = reader->value(reader->user, column->object);
    if (value.kind == GMMKL_NUMBERS && value.count == rows)
      column->numbers = value.numbers;
    else
      column->type = reader->describe(reader->user, column->object);
    return GMMKL_OK;
  }
  column->type = kind == GMMKL_FACTOR ? "a factor" : "text";
  if (!used) return GMMKL_OK;
  size_t count = 0;
  const gmmkl_categories text = reader->categories(reader->user, column->object, &count);
  if (!text.codes || count != rows) return GMMKL_OK;
  column->text = text;
  return gk_read_text(call->ctx, kind == GMMKL_FACTOR, rows, column);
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

static gmmkl_status read_table(gk_call *call, const gmmkl_model *model, gk_argument *rows) {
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
    GK_TRY(gk_read_column(call, data->d == 1 || may_use(model, names[j]), data->rows,
                          rows->columns + j));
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
    return read_table(call, sample ? NULL : model, rows);
  if (sample && reader->text_kind(reader->user, rows->object) != GMMKL_NOT_TEXT) {
    (void)reader->categories(reader->user, rows->object, &rows->data->rows);
    rows->data->d = 1;
    rows->columns =
        gk_clone(call->ctx, &(gk_table_column){.object = rows->object}, 1, sizeof *rows->columns);
    GK_TRY(call->ctx->status);
    GK_TRY(gk_read_column(call, true, rows->data->rows, rows->columns));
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

/* A host's arrays and tables as rows, and the labels that go with them. */
#include <string.h>

#include "bridge/bridge.h"

static gmmkl_status read_table(gk_call *call, gk_argument *rows) {
  const gmmkl_reader *reader = call->reader;
  gmmkl_data *data = rows->data;
  const gmmkl_inputs given = reader->columns(reader->user, rows->object, rows->label, &data->rows);
  const size_t d = given.count;
  const double **columns = GK_NEW(call->ctx, const double *, d);
  const char **types = GK_NEW(call->ctx, const char *, d);
  const char **names = GK_NEW(call->ctx, const char *, d);
  rows->columns = gk_clone(call->ctx, given.each, d, sizeof *given.each);
  GK_TRY(call->ctx->status);
  for (size_t j = 0; j < d; j++) {
    const gmmkl_object column = given.each[j].object;
    const gmmkl_value value = reader->value(reader->user, column);
    names[j] = given.each[j].name ? given.each[j].name : "";
    if (value.kind == GMMKL_NUMBERS && value.count == data->rows)
      columns[j] = value.numbers;
    else
      types[j] = reader->describe(reader->user, column);
  }
  *data = (gmmkl_data){data->rows, d, columns, types, .names = names, .label = rows->label};
  return GMMKL_OK;
}

gmmkl_status gk_read_rows(gk_call *call, const gmmkl_model *model, gk_argument *rows) {
  const gmmkl_reader *reader = call->reader;
  rows->data = GK_NEW(call->ctx, gmmkl_data, 1);
  GK_TRY(call->ctx->status);
  if (reader->columns && gk_form(call, rows->object) == GMMKL_FORM_TABLE)
    return read_table(call, rows);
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
  GK_TRY(gk_read_rows(&call, model, &argument));
  *data = *argument.data;
  return GMMKL_OK;
}

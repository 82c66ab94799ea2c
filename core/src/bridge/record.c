/* Making a call's outputs. What a call may hold on its stack is copied. */
#include "bridge/call.h"

gmmkl_item gk_number_item(gk_call *call, double number) {
  return gk_row_item(gk_clone(call->ctx, &number, 1, sizeof number), 1);
}

gmmkl_item gk_flag_item(gk_call *call, bool flag) {
  gmmkl_item item = gk_number_item(call, flag);
  item.kind = GMMKL_ITEM_FLAGS;
  return item;
}

gmmkl_item gk_word_item(gk_call *call, const char *word) {
  const char *copy = gk_keep_text(call->ctx, word);
  gmmkl_item item = gk_words_item(gk_clone(call->ctx, (const void *)&copy, 1, sizeof copy), 1);
  item.kind = GMMKL_ITEM_WORD;
  return item;
}

gmmkl_item gk_model_item(gk_call *call, const gmmkl_model *model) {
  if (!model) return (gmmkl_item){.kind = GMMKL_ITEM_NOTHING};
  return (gmmkl_item){
      GMMKL_ITEM_MODEL,
      .value = {GMMKL_MODEL, .model = gk_clone(call->ctx, model, 1, sizeof *model)}};
}

gmmkl_item gk_fit_item(gk_call *call, const gmmkl_fit *fit) {
  gmmkl_item item = gk_model_item(call, fit ? &fit->model : NULL);
  gmmkl_figures *figures = fit ? GK_NEW(call->ctx, gmmkl_figures, 1) : NULL;
  if (figures) gmmkl_figures_of(fit, call->ctx->host.spelling, figures);
  item.figures = figures;
  return item;
}

void gk_add(gk_call *call, gmmkl_item *record, const char *name, gmmkl_item member) {
  if (!name && record->kind == GMMKL_ITEM_RECORD) return;
  gmmkl_item *members = gk_grow(call->ctx, record->members, record->count, sizeof member);
  if (!members) return;
  record->members = members;
  member.name = name;
  record->members[record->count++] = member;
}

gmmkl_status gk_return(gk_call *call, const char *name, gmmkl_item output) {
  gmmkl_item *outputs = &call->result.outputs;
  gk_add(call, outputs, call->matlab || outputs->count == 0 ? "" : name, output);
  return call->ctx->status;
}

gmmkl_status gk_return_array(gk_call *call, const char *name, gmmkl_item shape, double **numbers) {
  const gmmkl_value *value = &shape.value;
  const size_t columns = value->rank < 2 ? 1 : value->dims[1];
  GK_TRY(call->ctx->status);
  GK_TRY(gk_check_cells(call->ctx, "the result", value->rank < 2 ? value->count : value->dims[0],
                        value->rank == 3 ? gk_times(columns, value->dims[2]) : columns));
  *numbers = call->reader->new_array(call->reader->user, &shape, shape.object);
  return gk_return(call, name, shape);
}

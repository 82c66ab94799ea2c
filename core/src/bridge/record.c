/* Making a call's outputs. What a call may hold on its stack is copied. */
#include <string.h>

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
  const char *copy = gk_clone(call->ctx, word, strlen(word) + 1, 1);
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
  const size_t count = record->count;
  if (!name && record->kind == GMMKL_ITEM_RECORD) return;
  if ((count & (count - 1)) == 0) { /* the room doubles at each power of 2 */
    gmmkl_item *members = GK_NEW(call->ctx, gmmkl_item, gk_max(1, 2 * count));
    if (!members) return;
    if (count > 0) memcpy(members, record->members, count * sizeof *members);
    record->members = members;
  }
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

gmmkl_status gk_return_reported(gk_call *call, gmmkl_item result) {
  if (call->wanted > 0) GK_TRY(gk_return(call, NULL, result));
  GK_TRY(call->ctx->status);
  if (call->wanted == 1) return GMMKL_OK;
  const char *report = call->reader->report(call->reader->user, &result);
  if (call->wanted == 0) call->result.printout = report;
  return call->wanted > 1 ? gk_return(call, NULL, gk_word_item(call, report)) : GMMKL_OK;
}

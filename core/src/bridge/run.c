/* One call of a host, from its inputs to its record. */
#include "bridge/bridge.h"

#define GMMKL_CALL(name) extern const gmmkl_call gk_call_##name;
#include "gmmkl/call_list.h"
#undef GMMKL_CALL

const gmmkl_call *gmmkl_call_named(const char *function) {
#define GMMKL_CALL(name) &gk_call_##name,
  static const gmmkl_call *const calls[] = {
#include "gmmkl/call_list.h"
  };
  const size_t length = strlen(function);
  for (size_t i = 0; i < GK_COUNT(calls); i++) {
    const char *name = calls[i]->usage ? strchr(calls[i]->usage, '=') + 2 : "";
    if (strncmp(name, function, length) == 0 && name[length] == ' ') return calls[i];
  }
  return NULL;
}

void *gmmkl_alloc(gmmkl_context *ctx, size_t count, size_t size) {
  return gk_alloc(ctx, count, size);
}

static bool is_empty(const gmmkl_value *value) {
  return (value->kind == GMMKL_NUMBERS || value->kind == GMMKL_WORDS) && value->count == 0;
}

static gmmkl_status read_argument(gk_call *call, const gmmkl_call *table, size_t i, bool labelled,
                                  const gmmkl_model *model) {
  gk_argument *argument = &call->in[i];
  gk_input_kind kind = table->arguments[i].kind;
  if (kind == GK_IN_SAMPLE_OR_LIST) kind = labelled ? GK_IN_SAMPLE : GK_IN_MODELS;
  if (call->matlab && i == 0 && kind == GK_IN_SAMPLE) argument->label = "X";
  const bool fitted = table->job == GMMKL_JOB_FIT && kind == GK_IN_ROWS;
  if (fitted && gk_form(call, argument->object) == GMMKL_FORM_PIECES) return GMMKL_OK;
  GK_TRY(gk_read(call, kind, model, argument));
  if (call->matlab && i >= table->required && is_empty(&argument->value))
    *argument = (gk_argument){.label = argument->label};
  return GMMKL_OK;
}

static gmmkl_status read_arguments(gk_call *call, const gmmkl_call *table, gmmkl_inputs *rest) {
  bool labelled = false, has_rows = false;
  for (size_t i = 0; i < GK_MAX_ARGUMENTS; i++) {
    labelled |= table->arguments[i].kind == GK_IN_LABELS && call->in[i].given;
    has_rows |= gk_holds_rows(table->arguments[i].kind);
  }
  if (call->matlab && has_rows) call->variable_names = gk_take(call, rest, "VariableNames");
  const gmmkl_model *model = NULL;
  for (size_t i = 0; i < GK_MAX_ARGUMENTS; i++) {
    if (!call->in[i].given) continue;
    GK_TRY(read_argument(call, table, i, labelled, model));
    if (!model) model = call->in[i].models ? call->in[i].models[0] : call->in[i].model;
  }
  const bool for_model = table->arguments[1].kind == GK_IN_ROWS && model;
  return labelled || (has_rows && !for_model) ? gk_read_all_labels(call, table, *rest) : GMMKL_OK;
}

gmmkl_status gmmkl_run(gmmkl_context *ctx, const gmmkl_reader *reader, const gmmkl_call *table,
                       gmmkl_inputs inputs, size_t wanted, gmmkl_result *result) {
  gk_begin(ctx);
  gk_call call = {ctx, reader, ctx->host.spelling == GMMKL_SPELL_MATLAB, wanted,
                  .result = {GK_RECORD, NULL}};
  GK_TRY(gk_match(&call, table, &inputs));
  GK_TRY(read_arguments(&call, table, &inputs));
  GK_TRY(gk_read_options(&call, table, inputs));
  GK_TRY(table->run(&call));
  *result = call.result;
  if (wanted <= result->outputs.count) return GMMKL_OK;
  return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "the last output needs the option \"By\"");
}

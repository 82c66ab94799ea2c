/* Reading one argument as its kind says. */
#include "bridge/bridge.h"

gmmkl_value gk_value_of(const gk_call *call, gmmkl_object object) {
  const gmmkl_value absent = {.kind = GMMKL_ABSENT};
  const gmmkl_value value = object ? call->reader->value(call->reader->user, object) : absent;
  return call->matlab && value.count == 0 && value.kind != GMMKL_OTHER ? absent : value;
}

double gk_field_number(const gk_call *call, gmmkl_object record, const char *name) {
  const gmmkl_value value = gk_value_of(call, gk_field(call, record, name));
  return value.kind == GMMKL_NUMBERS && value.count == 1 ? value.numbers[0] : NAN;
}

gmmkl_status gk_read_members(const gk_call *call, gmmkl_object object, const char *const *names,
                             size_t count, gmmkl_node *record) {
  gmmkl_node *members = GK_NEW(call->ctx, gmmkl_node, count);
  GK_TRY(call->ctx->status);
  *record = (gmmkl_node){GMMKL_NODE_RECORD, .items = members};
  for (size_t i = 0; i < count; i++) {
    const gmmkl_object member = gk_field(call, object, names[i]);
    if (!member) continue;
    members[record->count] = gk_node_of(call, member);
    members[record->count++].name = names[i];
  }
  return GMMKL_OK;
}

gmmkl_status gk_refuse_object(const gk_call *call, const char *label, const char *wanted,
                              gmmkl_object object) {
  return gmmkl_refuse(call->ctx, GMMKL_BAD_ARGUMENT, label, wanted,
                      call->reader->describe(call->reader->user, object));
}

static gmmkl_status read_flag(const gk_call *call, gk_argument *argument) {
  const gmmkl_value value = gk_value_of(call, argument->object);
  const double flag = value.kind == GMMKL_NUMBERS && value.count == 1 ? value.numbers[0] : -1;
  argument->flag = flag == 1;
  if (flag == 0 || flag == 1) return GMMKL_OK;
  return gk_refuse_object(call, argument->label, gk_spelled(call, "TRUE or FALSE", "true or false"),
                          argument->object);
}

static gmmkl_status read_word(const gk_call *call, gk_argument *argument) {
  const gmmkl_value value = gk_value_of(call, argument->object);
  if (value.kind != GMMKL_WORDS || value.count != 1)
    return gk_refuse_object(call, argument->label, "one string", argument->object);
  argument->word = value.words[0];
  return GMMKL_OK;
}

static gmmkl_status unmask(gmmkl_context *ctx, gmmkl_value *mask) {
  double *places = GK_NEW(ctx, double, mask->count);
  GK_TRY(ctx->status);
  size_t count = 0;
  for (size_t j = 0; j < mask->count; j++)
    if (mask->numbers[j] != 0) places[count++] = (double)(j + 1);
  *mask = (gmmkl_value){GMMKL_NUMBERS, count, .numbers = places};
  return GMMKL_OK;
}

static gmmkl_status read_figures(gk_call *call, gk_argument *fit) {
  gmmkl_figures *figures = GK_NEW(call->ctx, gmmkl_figures, 1);
  GK_TRY(call->ctx->status);
  gmmkl_figures_of(NULL, call->ctx->host.spelling, figures);
  const char *names[GMMKL_MAX_FIGURES];
  for (size_t i = 0; i < figures->count; i++) names[i] = figures->each[i].name;
  gmmkl_node record;
  GK_TRY(gk_read_members(call, fit->object, names, figures->count, &record));
  fit->figures = figures;
  return gmmkl_check_figures(call->ctx, fit->model, &record, figures);
}

/* In R, the names in the list are what messages call its models. */
static gmmkl_status read_models(gk_call *call, gk_argument *list) {
  const gmmkl_form form = gk_form(call, list->object);
  if (form == GMMKL_FORM_ARRAY)
    return gk_refuse_object(call, list->label,
                            gk_spelled(call, "a list of models", "a cell array of models"),
                            list->object);
  const gmmkl_inputs items = gk_items(call, list->object);
  const gmmkl_model **models = GK_NEW(call->ctx, const gmmkl_model *, items.count + 1);
  for (size_t i = 0; i < items.count; i++) {
    const gk_text own =
        gk_print(form == GMMKL_FORM_LIST ? "%s{%zu}" : "%s(%zu)", list->label, i + 1);
    const char *label = items.each[i].name ? items.each[i].name : gk_keep_text(call->ctx, own.text);
    GK_TRY(call->ctx->status);
    models[i] = call->reader->model(call->reader->user, items.each[i].object, label);
  }
  list->models = models;
  list->count = items.count;
  return call->ctx->status;
}

gmmkl_status gk_read(gk_call *call, gk_input_kind kind, const gmmkl_model *model,
                     gk_argument *argument) {
  const gmmkl_reader *reader = call->reader;
  if (kind == GK_IN_SAMPLE_OR_MODEL)
    kind = gk_form(call, argument->object) == GMMKL_FORM_MODEL ? GK_IN_MODEL : GK_IN_SAMPLE;
  switch (kind) {
  case GK_IN_FLAG: return read_flag(call, argument);
  case GK_IN_WORD: return read_word(call, argument);
  case GK_IN_MODELS: return read_models(call, argument);
  case GK_IN_ROWS:
  case GK_IN_SAMPLE: return gk_read_rows(call, model, kind == GK_IN_SAMPLE, argument);
  case GK_IN_MODEL:
  case GK_IN_FIT:
    argument->model = reader->model(reader->user, argument->object, argument->label);
    return kind == GK_IN_FIT ? read_figures(call, argument) : GMMKL_OK;
  case GK_IN_VALUE:
  case GK_IN_VARIABLES:
    argument->value = reader->value(reader->user, argument->object);
    if (kind == GK_IN_VALUE || !call->matlab || !argument->value.logical) return GMMKL_OK;
    return unmask(call->ctx, &argument->value);
  default: return GMMKL_OK;
  }
}

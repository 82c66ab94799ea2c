/* A call's options, and those that it passes on to its fits. */
#include "bridge/bridge.h"

/* A fit's rows have lost that column by now. In those that go with a model it is still unread. */
static gmmkl_status read_named_labels(gk_call *call, gmmkl_input input, gmmkl_value *value) {
  const gk_argument *rows = call->in + (call->in[0].model != NULL);
  const bool unread = rows->data && !rows->whole.columns;
  const gmmkl_data *data = unread ? rows->data : &rows->whole;
  const size_t j = gk_column_of_labels(call, data, input);
  *value =
      (gmmkl_value){GMMKL_NUMBERS, data->rows, .numbers = j < data->d ? data->columns[j] : NULL};
  if (j == data->d || value->numbers) return GMMKL_OK;
  gk_table_column column =
      unread ? rows->columns[j] : (gk_table_column){.text = data->categories[j]};
  if (unread) GK_TRY(gk_read_column(call, true, data->rows, &column));
  value->numbers = column.numbers ? column.numbers : column.text.codes;
  return GMMKL_OK;
}

static gmmkl_status read_setting(gk_call *call, gmmkl_input input, gmmkl_value *value) {
  GK_TRY(read_named_labels(call, input, value));
  if (value->numbers) return GMMKL_OK;
  const bool start = gk_same_name(call, input.name, gk_spelled(call, "start", "Start"));
  const gmmkl_form form = start ? gk_form(call, input.object) : GMMKL_FORM_ARRAY;
  if (form == GMMKL_FORM_ARRAY || form == GMMKL_FORM_LIST) {
    *value = gk_value_of(call, input.object);
    return GMMKL_OK;
  }
  gk_argument model = {gk_option_name(call->ctx, GK_START), .object = input.object};
  GK_TRY(gk_read(call, GK_IN_MODEL, NULL, &model));
  *value = (gmmkl_value){GMMKL_MODEL, .model = model.model};
  return GMMKL_OK;
}

static gmmkl_status set_all(gk_call *call, gmmkl_job job, gmmkl_inputs pairs,
                            gmmkl_options **options) {
  GK_TRY(gmmkl_options_new(call->ctx, job, options));
  for (size_t i = 0; i < pairs.count; i++) {
    const gmmkl_input input = pairs.each[i];
    if (!input.object && !call->matlab) continue;
    if (!input.name) return gk_refuse_object(call, "...", "named options", input.object);
    gmmkl_value value;
    GK_TRY(read_setting(call, input, &value));
    GK_TRY(gmmkl_set(call->ctx, *options, input.name, &value));
  }
  return GMMKL_OK;
}

/* The weights of two samples may be a list with a vector for each, of which an absent one is ones.
 */
static gmmkl_status join_weights(gk_call *call, gmmkl_object weights, gmmkl_value *joined) {
  const gmmkl_data *samples[] = {call->in[0].data, call->in[1].data};
  const bool listed = samples[0] && samples[1] && gk_form(call, weights) == GMMKL_FORM_LIST;
  const gmmkl_inputs items = listed ? gk_items(call, weights) : (gmmkl_inputs){0};
  if (!listed || items.count != 2) {
    *joined = gk_value_of(call, weights);
    return GMMKL_OK;
  }
  const size_t count = samples[0]->rows + samples[1]->rows;
  const bool swapped =
      gk_same_name(call, items.each[0].name, "y") && gk_same_name(call, items.each[1].name, "x");
  double *next = GK_NEW(call->ctx, double, count);
  GK_TRY(call->ctx->status);
  *joined = (gmmkl_value){GMMKL_NUMBERS, count, .numbers = next};
  for (size_t side = 0; side < 2; side++) {
    const gmmkl_object own = items.each[swapped ? 1 - side : side].object;
    const gmmkl_value value = gk_value_of(call, own);
    const size_t rows = samples[side]->rows;
    if (value.kind != GMMKL_ABSENT && (value.kind != GMMKL_NUMBERS || value.count != rows))
      return gk_refuse_object(
          call, gk_spelled(call, "weights", side ? "Weights{2}" : "Weights{1}"),
          gk_print("a number for each of the %zu rows of \"%s\"", rows, samples[side]->label).text,
          own);
    for (size_t i = 0; i < rows; i++) *next++ = value.count ? value.numbers[i] : 1;
  }
  return GMMKL_OK;
}

static gmmkl_status read_fit_list(gk_call *call, gmmkl_object list, gmmkl_inputs *pairs) {
  *pairs = (gmmkl_inputs){0};
  if (!list) return GMMKL_OK;
  bool usable = gk_form(call, list) == GMMKL_FORM_LIST;
  if (usable) *pairs = gk_items(call, list);
  for (size_t i = 0; !call->matlab && i < pairs->count; i++) usable &= pairs->each[i].name != NULL;
  if (!usable)
    return gk_refuse_object(
        call, gk_spelled(call, "fit", "Fit"),
        gk_spelled(call, "a named list of options", "a cell array of names and values"), list);
  return call->matlab ? gk_fit_pairs(call, pairs) : GMMKL_OK;
}

/* Those in "fit" come first, so that those lifted from the call itself replace them. */
static gmmkl_status read_fit_options(gk_call *call, gmmkl_job job, gmmkl_inputs *rest) {
  gmmkl_inputs listed;
  GK_TRY(read_fit_list(call, gk_take(call, rest, gk_spelled(call, "fit", "Fit")), &listed));
  gmmkl_inputs pairs = {0, GK_NEW(call->ctx, gmmkl_input, listed.count + rest->count)};
  GK_TRY(call->ctx->status);
  for (size_t i = 0; i < listed.count; i++) pairs.each[pairs.count++] = listed.each[i];
  size_t kept = 0;
  for (size_t i = 0; i < rest->count; i++) {
    const gmmkl_input input = rest->each[i];
    if (gk_is_option(call, job, input.name) || !gk_is_option(call, GMMKL_JOB_FIT, input.name))
      rest->each[kept++] = input;
    else if (input.object)
      pairs.each[pairs.count++] = input;
  }
  rest->count = kept;
  call->has_fit_options = pairs.count > 0;
  if (call->matlab && pairs.count > listed.count) GK_TRY(gk_fit_pairs(call, &pairs));
  const char *name = gk_option_name(call->ctx, GK_WEIGHTS);
  gmmkl_value weights;
  GK_TRY(join_weights(call, gk_take(call, &pairs, name), &weights));
  GK_TRY(set_all(call, GMMKL_JOB_FIT, pairs, &call->fit_options));
  return gmmkl_set(call->ctx, call->fit_options, name, &weights);
}

/* A fit stores a list of words as one, with spaces. */
static gmmkl_status split_words(gmmkl_context *ctx, gmmkl_value *value) {
  const size_t length = strlen(value->words[0]);
  char *text = gk_clone(ctx, value->words[0], length + 1, 1);
  const char **words = GK_NEW(ctx, const char *, length);
  GK_TRY(ctx->status);
  size_t count = 0;
  for (size_t i = 0; i < length; i++)
    if (text[i] == ' ')
      text[i] = '\0';
    else if (i == 0 || !text[i - 1])
      words[count++] = text + i;
  *value = (gmmkl_value){count ? GMMKL_WORDS : GMMKL_ABSENT, count, .words = words};
  return GMMKL_OK;
}

gmmkl_status gk_recall_options(gk_call *call) {
  static const gk_option stored[] = {GK_PRIOR, GK_RIDGE, GK_FIXED, GK_WEIGHT_TYPE};
  for (size_t i = 0; i < GK_COUNT(stored); i++) {
    if (gk_given(call->fit_options, stored[i])) continue;
    const char *name = gk_option_name(call->ctx, stored[i]);
    gmmkl_value value = gk_value_of(call, gk_field(call, call->in[0].object, name));
    if (value.kind == GMMKL_WORDS && value.count == 1) GK_TRY(split_words(call->ctx, &value));
    GK_TRY(gmmkl_set(call->ctx, call->fit_options, name, &value));
  }
  return GMMKL_OK;
}

static gmmkl_status refuse_option(const gk_call *call, const gmmkl_call *table, const char *name) {
  const char *known[GK_OPTION_COUNT + GK_MAX_ARGUMENTS + 2];
  size_t count = 0;
  bool has_rows = false;
  for (const gk_option_row *row = NULL; (row = gk_option_row_after(table->job, row));)
    if (row->matlab_name) known[count++] = row->matlab_name;
  for (size_t i = 0; i < GK_MAX_ARGUMENTS; i++) {
    const char *own = table->arguments[i].matlab_name;
    if (i >= table->required && gk_is_capital(own) && own[1]) known[count++] = own;
    has_rows |= gk_holds_rows(table->arguments[i].kind);
  }
  if (has_rows) known[count++] = "VariableNames";
  if (table->job == GMMKL_JOB_FIT) known[count++] = "Options";
  if (table->fits) known[count++] = "those of gmmfit, also within Fit";
  gk_text list = {""};
  for (size_t i = 0; i < count; i++) gk_list_add(&list, known[i], i, count, "and");
  return gk_fail(call->ctx, GMMKL_BAD_ARGUMENT, "unknown option %s; the options here are %s",
                 gk_quote(name).text, list.text);
}

gmmkl_status gk_read_options(gk_call *call, const gmmkl_call *table, gmmkl_inputs rest) {
  if (table->fits) GK_TRY(read_fit_options(call, table->job, &rest));
  for (size_t i = 0; call->matlab && i < rest.count; i++)
    if (!gk_is_option(call, table->job, rest.each[i].name))
      return refuse_option(call, table, rest.each[i].name);
  return table->job == GK_NO_OPTIONS ? GMMKL_OK : set_all(call, table->job, rest, &call->options);
}

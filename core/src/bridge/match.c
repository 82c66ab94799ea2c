/* Which input is which argument. Octave gives a few by position, and then name-value pairs. */
#include "bridge/bridge.h"

bool gk_same_name(const gk_call *call, const char *a, const char *b) {
  return a && b && (call->matlab ? gk_same_ignoring_case(a, b) : strcmp(a, b) == 0);
}

bool gk_is_option(const gk_call *call, gmmkl_job job, const char *name) {
  for (const gk_option_row *row = NULL; (row = gk_option_row_after(job, row));)
    if (gk_same_name(call, gk_spelled(call, row->r_name, row->matlab_name), name)) return true;
  return false;
}

/* NULL if no optional argument has that name. */
static const gk_parameter *parameter_named(const gk_call *call, const gmmkl_call *table,
                                           const char *name) {
  for (size_t i = table->required; i < GK_MAX_ARGUMENTS; i++) {
    const gk_parameter *parameter = &table->arguments[i];
    if (gk_same_name(call, gk_spelled(call, parameter->r_name, parameter->matlab_name), name))
      return parameter;
  }
  return NULL;
}

static bool is_listed(const char *word, const char *(*name_at)(size_t)) {
  for (size_t i = 0; word && name_at(i); i++)
    if (gk_same_ignoring_case(word, name_at(i))) return true;
  return false;
}

/* Whether `word` begins the pairs, when `left` inputs remain. A misspelt word is taken for what it
 * resembles, so that its error lists the right alternatives. */
static bool begins_pairs(const gk_call *call, const gmmkl_call *table, const char *word,
                         size_t left) {
  if (!word || is_listed(word, gmmkl_method_name) || is_listed(word, gmmkl_measure_name))
    return false;
  const gk_parameter *parameter = parameter_named(call, table, word);
  return (parameter && gk_is_capital(parameter->matlab_name)) ||
         gk_is_option(call, table->job, word) || gk_same_name(call, word, "Fit") ||
         gk_same_name(call, word, "VariableNames") || (left % 2 == 0 && gk_is_capital(word));
}

/* With "Group", the second sample may be left out, and a row of numbers in its place is k. */
static bool skips_sample(const gk_call *call, gmmkl_inputs left) {
  bool grouped = false;
  for (size_t i = 0; i < left.count; i++) grouped |= gk_same_name(call, left.each[i].word, "Group");
  if (!grouped) return false;
  const gmmkl_value value = gk_value_of(call, left.each->object);
  return value.kind == GMMKL_NUMBERS && value.dims[0] == 1;
}

static gmmkl_inputs after(gmmkl_inputs inputs, size_t count) {
  return (gmmkl_inputs){inputs.count - count, inputs.each + count};
}

/* This and the next write the named inputs over those that they have read. */
static gmmkl_inputs name_positions(const gk_call *call, const gmmkl_call *table, gmmkl_inputs left,
                                   gmmkl_inputs *pairs) {
  for (size_t p = 0; p < GK_MAX_POSITIONS && table->positions[p] && left.count > 0; p++) {
    const char *name = table->positions[p], *word = left.each->word;
    const gk_parameter *parameter = parameter_named(call, table, name);
    const gk_input_kind kind = parameter ? parameter->kind : GK_IN_VALUE;
    /* A variable may have any name, so only the count tells it from an option's. */
    if (kind == GK_IN_VARIABLES ? left.count % 2 == 0 : begins_pairs(call, table, word, left.count))
      break;
    if (word && strcmp(name, "NumDraws") == 0) break;
    if (strcmp(name, "Measure") == 0 && is_listed(word, gmmkl_method_name)) continue;
    if (gk_holds_rows(kind) && skips_sample(call, left)) continue;
    pairs->each[pairs->count++] = (gmmkl_input){name, left.each->object, word};
    left = after(left, 1);
  }
  return left;
}

static gmmkl_status name_pairs(const gk_call *call, gmmkl_inputs left, gmmkl_inputs *pairs) {
  for (; left.count > 0; left = after(left, 2)) {
    const char *name = left.each->word;
    if (!name)
      return gk_fail(call->ctx, GMMKL_BAD_ARGUMENT, "expected an option's name, not %s",
                     call->reader->describe(call->reader->user, left.each->object));
    if (left.count == 1)
      return gk_fail(call->ctx, GMMKL_BAD_ARGUMENT, "option %s has no value", gk_quote(name).text);
    pairs->each[pairs->count] = left.each[1];
    pairs->each[pairs->count++].name = name;
  }
  return GMMKL_OK;
}

gmmkl_status gk_fit_pairs(const gk_call *call, gmmkl_inputs *options) {
  const gmmkl_inputs spelled = call->reader->fit_pairs(call->reader->user, *options);
  *options = (gmmkl_inputs){0, spelled.each};
  return name_pairs(call, spelled, options);
}

gmmkl_object gk_take(const gk_call *call, gmmkl_inputs *pairs, const char *name) {
  gmmkl_object object = NULL;
  size_t kept = 0;
  for (size_t i = 0; i < pairs->count; i++)
    if (gk_same_name(call, pairs->each[i].name, name))
      object = pairs->each[i].object;
    else
      pairs->each[kept++] = pairs->each[i];
  pairs->count = kept;
  return object;
}

static gmmkl_status misuse(const gk_call *call, const gmmkl_call *table, const char *fault) {
  return gk_fail(call->ctx, GMMKL_BAD_ARGUMENT, "too %s; call %s", fault,
                 table->usage ? table->usage : "it as the package does");
}

static size_t count_outputs(const char *usage) {
  size_t count = 1;
  for (; *usage != '='; usage++) count += *usage == ',';
  return count;
}

static gmmkl_status name_rest(const gk_call *call, const gmmkl_call *table, gmmkl_inputs *rest) {
  if (table->job == GMMKL_JOB_FIT) return gk_fit_pairs(call, rest);
  const gmmkl_inputs given = *rest;
  rest->count = 0;
  const gmmkl_inputs left = name_positions(call, table, given, rest);
  if (left.count > 0 && !strstr(table->usage, "...")) return misuse(call, table, "many arguments");
  const gmmkl_input *named = rest->each + rest->count;
  GK_TRY(name_pairs(call, left, rest));
  for (const gmmkl_input *early = rest->each; early < named; early++)
    for (const gmmkl_input *late = named; late < rest->each + rest->count; late++)
      if (gk_same_name(call, early->name, late->name) && parameter_named(call, table, late->name))
        return gk_fail(call->ctx, GMMKL_BAD_ARGUMENT, "\"%s\" is given twice", early->name);
  return GMMKL_OK;
}

gmmkl_status gk_match(gk_call *call, const gmmkl_call *table, gmmkl_inputs *inputs) {
  const gmmkl_input *first = inputs->each;
  if (inputs->count < table->required) return misuse(call, table, "few arguments");
  if (call->wanted > 1 && call->wanted > count_outputs(table->usage))
    return misuse(call, table, "many outputs");
  *inputs = after(*inputs, table->required);
  if (call->matlab) GK_TRY(name_rest(call, table, inputs));
  for (size_t i = 0; i < GK_MAX_ARGUMENTS; i++) {
    const gk_parameter *parameter = &table->arguments[i];
    gk_argument *argument = &call->in[i];
    argument->label = gk_spelled(call, parameter->r_name, parameter->matlab_name);
    if (!argument->label) continue;
    const bool required = i < table->required;
    if (required && first[i].name) argument->label = first[i].name;
    argument->object = required ? first[i].object : gk_take(call, inputs, argument->label);
    argument->given = required || argument->object;
  }
  return GMMKL_OK;
}

#include "arguments.h"

#include "convert.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static bool same_name(const char *a, const char *b) { return a && b && strcasecmp(a, b) == 0; }

static bool is_listed(const char *word, const char *(*name_at)(size_t)) {
  for (size_t i = 0; name_at(i); i++)
    if (same_name(word, name_at(i))) return true;
  return false;
}

/* Whether `word` begins the pairs, when `left` arguments remain. A misspelt word is taken for what
 * it resembles, so that its error lists the right alternatives. */
static bool begins_pairs(const char *word, size_t left, gmmkl_job job) {
  if (!word || is_listed(word, gmmkl_method_name) || is_listed(word, gmmkl_measure_name))
    return false;
  gmmkl_option_info option;
  for (size_t i = 0; gmmkl_option_at(job, i, &option); i++)
    if (same_name(word, option.matlab_name)) return true;
  return same_name(word, "Against") || same_name(word, "Fit") || same_name(word, "VariableNames") ||
         (left % 2 == 0 && isupper((unsigned char)*word));
}

static argument_list new_list(size_t room) {
  return (argument_list){.items = mxCalloc(room + 1, sizeof(named_argument))};
}

/* `value` is NULL if the arguments end with the name. */
static void add_pair(argument_list *list, const mxArray *name, const mxArray *value) {
  const char *word = to_word(name);
  if (!word)
    host_fail(GMMKL_BAD_ARGUMENT, host_format("expected an option's name, not %s", describe(name)));
  if (!value) host_fail(GMMKL_BAD_ARGUMENT, host_format("option \"%s\" has no value", word));
  list->items[list->count++] = (named_argument){word, value};
}

argument_list name_arguments(host_call *call, size_t first, gmmkl_job job,
                             const char *const *positions) {
  argument_list list = new_list(call->count);
  size_t i = first;
  for (; positions && *positions && i < call->count; positions++) {
    const char *word = to_word(call->args[i]);
    if (begins_pairs(word, call->count - i, job)) break;
    if (word && same_name(*positions, "NumDraws")) break;
    if (same_name(*positions, "Measure") && is_listed(word, gmmkl_method_name)) continue;
    list.items[list.count++] = (named_argument){*positions, call->args[i++]};
  }
  for (; i < call->count; i += 2)
    add_pair(&list, call->args[i], i + 1 < call->count ? call->args[i + 1] : NULL);
  return list;
}

argument_list name_fit_arguments(size_t count, const mxArray *const *args) {
  mxArray *cells = NULL;
  host_feval("__gmm_fit_options__", count, args, 1, &cells);
  count = mxGetNumberOfElements(cells);
  argument_list list = new_list(count);
  for (size_t i = 0; i < count; i += 2)
    add_pair(&list, mxGetCell(cells, (mwIndex)i),
             i + 1 < count ? mxGetCell(cells, (mwIndex)i + 1) : NULL);
  return list;
}

const mxArray *find_argument(const argument_list *list, const char *name) {
  const mxArray *value = NULL;
  for (size_t i = 0; i < list->count; i++)
    if (same_name(list->items[i].name, name)) value = list->items[i].value;
  return value && mxIsDouble(value) && mxIsEmpty(value) ? NULL : value;
}

const mxArray *take_argument(argument_list *list, const char *name) {
  const mxArray *value = find_argument(list, name);
  for (size_t i = 0; i < list->count; i++)
    if (same_name(list->items[i].name, name)) list->items[i].name = NULL;
  return value;
}

void refuse_other_arguments(const argument_list *list, const char *known) {
  for (size_t i = 0; i < list->count; i++)
    if (list->items[i].name)
      host_fail(GMMKL_BAD_ARGUMENT,
                host_format("unknown option \"%s\"; the only %s \"%s\"", list->items[i].name,
                            strchr(known, '"') ? "ones are" : "one is", known));
}

static gmmkl_value to_setting(host_call *call, const named_argument *argument) {
  if (!same_name(argument->name, "Start") || !looks_like_model(argument->value))
    return to_optional(argument->value);
  return (gmmkl_value){.kind = GMMKL_MODEL, .model = to_model(call, argument->value, "Start")};
}

gmmkl_options *to_options(host_call *call, gmmkl_job job, const argument_list *list) {
  gmmkl_options *options = NULL;
  host_check(call, gmmkl_options_new(call->ctx, job, &options));
  for (size_t i = 0; i < list->count; i++) {
    const named_argument *argument = &list->items[i];
    if (!argument->name) continue;
    const gmmkl_value value = to_setting(call, argument);
    host_check(call, gmmkl_set(call->ctx, options, argument->name, &value));
  }
  return options;
}

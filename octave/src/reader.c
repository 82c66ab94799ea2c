/* What the core asks of Octave's values. */
#include "binding.h"
#include "internals.h"

#include <stdlib.h>
#include <string.h>

static const mxArray *as_array(gmmkl_object object) {
  return object ? object : mxCreateDoubleMatrix(0, 0, mxREAL);
}

static gmmkl_input to_input(const mxArray *array) {
  const bool nothing =
      !array || (mxIsDouble(array) && mxIsEmpty(array) && mxGetM(array) == 0 && mxGetN(array) == 0);
  return (gmmkl_input){NULL, nothing ? NULL : array, to_word(array)};
}

gmmkl_inputs to_inputs(size_t count, const mxArray *const *arrays) {
  gmmkl_input *each = mxMalloc((count + 1) * sizeof *each);
  for (size_t i = 0; i < count; i++) each[i] = to_input(arrays[i]);
  return (gmmkl_inputs){count, each};
}

mxArray *from_item(const gmmkl_item *item) {
  if (item->object) return (mxArray *)item->object;
  mxArray *array = mxCreateDoubleScalar(0);
  become(array, item);
  return array;
}

static gmmkl_form form(void *user, gmmkl_object object) {
  (void)user;
  if (!object) return GMMKL_FORM_ARRAY;
  if (mxIsCell(object)) return GMMKL_FORM_LIST;
  if (!mxIsStruct(object))
    return mxIsClass(object, "gmdistribution") ? GMMKL_FORM_MODEL : GMMKL_FORM_ARRAY;
  const bool pieces = mxGetNumberOfElements(object) == 1 && mxGetField(object, 0, "keys") &&
                      mxGetField(object, 0, "read");
  if (pieces) return GMMKL_FORM_PIECES;
  const bool table =
      mxGetNumberOfElements(object) == 1 && !mxGetField(object, 0, "ComponentProportion");
  return table ? GMMKL_FORM_TABLE : GMMKL_FORM_MODEL;
}

static const char *describe_object(void *user, gmmkl_object object) {
  (void)user;
  return describe(as_array(object));
}

static gmmkl_value value(void *user, gmmkl_object object) {
  (void)user;
  return to_value(as_array(object));
}

static const gmmkl_model *model(void *call, gmmkl_object object, const char *label) {
  return to_model(call, as_array(object), label);
}

static gmmkl_node node(void *user, gmmkl_object object) {
  (void)user;
  return to_node(object);
}

static const char *bytes(void *user, gmmkl_object object, size_t *length) {
  (void)user;
  *length = object && mxIsUint8(object) ? mxGetNumberOfElements(object) : 0;
  return *length ? mxGetData(object) : "";
}

static gmmkl_object field(void *user, gmmkl_object record, const char *name) {
  (void)user;
  if (!record || !mxIsStruct(record) || mxGetNumberOfElements(record) != 1) return NULL;
  char *spelled = (char *)host_format("%s", name);
  for (char *dot = strchr(spelled, '.'); dot; dot = strchr(dot, '.')) *dot = '_';
  return to_input(mxGetField(record, 0, spelled)).object;
}

/* A struct array is a list of structs, and anything else but a cell array a list of itself. */
static gmmkl_inputs items(void *user, gmmkl_object object) {
  (void)user;
  const mxArray *list = object && mxIsStruct(object) ? host_apply("num2cell", object) : object;
  if (!list || !mxIsCell(list)) return to_inputs(list ? 1 : 0, &list);
  const size_t count = mxGetNumberOfElements(list);
  gmmkl_input *each = mxMalloc((count + 1) * sizeof *each);
  for (size_t i = 0; i < count; i++) each[i] = to_input(mxGetCell(list, (mwIndex)i));
  return (gmmkl_inputs){count, each};
}

static gmmkl_inputs columns(void *call, gmmkl_object table, const char *label, size_t *rows) {
  enum { COLUMNS, NAMES, FAULT, OUTPUTS };
  mxArray *out[OUTPUTS];
  host_feval("__gmm_table__", 1, (const mxArray *[]){table}, OUTPUTS, out);
  if (!mxIsEmpty(out[FAULT]))
    host_refuse(call, GMMKL_BAD_DATA, label, "a matrix of numbers or a table", to_word(out[FAULT]));
  const size_t count = mxGetNumberOfElements(out[COLUMNS]);
  gmmkl_input *each = mxMalloc((count + 1) * sizeof *each);
  for (mwIndex j = 0; j < (mwIndex)count; j++)
    each[j] =
        (gmmkl_input){to_word(mxGetCell(out[NAMES], j)), .object = mxGetCell(out[COLUMNS], j)};
  *rows = mxGetNumberOfElements(each->object);
  return (gmmkl_inputs){count, each};
}

static gmmkl_text_kind text_kind(void *user, gmmkl_object column) {
  (void)user;
  const bool text =
      column && mxIsCell(column) && mxIsLogicalScalarTrue(host_apply("iscellstr", column));
  return text ? GMMKL_TEXT : GMMKL_NOT_TEXT;
}

static gmmkl_categories categories(void *user, gmmkl_object text, size_t *rows) {
  (void)user;
  enum { LEVELS, FIRSTS, CODES, OUTPUTS };
  mxArray *out[OUTPUTS];
  host_feval("unique", 1, (const mxArray *[]){text}, OUTPUTS, out);
  const gmmkl_value levels = to_value(out[LEVELS]), codes = to_value(out[CODES]);
  *rows = codes.count;
  return (gmmkl_categories){levels.count, levels.words, levels.words ? codes.numbers : NULL};
}

static gmmkl_object filled(void *user, gmmkl_object table, gmmkl_item values, gmmkl_item places) {
  (void)user;
  mxArray *tables = NULL;
  host_feval("__gmm_filled__", 3,
             (const mxArray *[]){table, from_item(&values), from_item(&places)}, 1, &tables);
  return tables;
}

static gmmkl_labels labels(void *user, gmmkl_inputs parts, size_t samples, const char *argument,
                           gmmkl_object *distinct) {
  (void)user;
  enum { MEMBERSHIP, NAMES, DISTINCT, OUTPUTS, FIRST_PART = 2 };
  const mxArray **args = (const mxArray **)mxCalloc(FIRST_PART + parts.count, sizeof(mxArray *));
  args[0] = mxCreateString(argument);
  args[1] = mxCreateDoubleScalar((double)samples);
  for (size_t i = 0; i < parts.count; i++) args[FIRST_PART + i] = as_array(parts.each[i].object);
  mxArray *out[OUTPUTS];
  host_feval("__gmm_groups__", FIRST_PART + parts.count, args, OUTPUTS, out);
  *distinct = out[DISTINCT];
  return (gmmkl_labels){argument, to_value(out[MEMBERSHIP]), to_value(out[NAMES])};
}

/* Octave 7 would copy an array from mxCreateDoubleMatrix() on return, but not one of its own. */
static double *new_array(void *user, gmmkl_item *item, gmmkl_object like) {
  (void)user;
  const size_t count = item->value.count;
  void *volatile trial = malloc(count * sizeof(double) + 1);
  if (!trial)
    host_fail(GMMKL_NO_MEMORY, host_format("out of memory: a result of %zu numbers needs %zu MB",
                                           count, count * sizeof(double) / 1000000));
  free(trial);
  item->object = NULL;
  item->object = like && count == mxGetNumberOfElements(like)
                     ? host_apply("zeros", host_apply("size", like))
                     : from_item(item);
  return mxGetPr(item->object);
}

static gmmkl_inputs fit_pairs(void *user, gmmkl_inputs options) {
  const mxArray **args = (const mxArray **)mxCalloc(2 * options.count + 1, sizeof(mxArray *));
  size_t count = 0;
  for (size_t i = 0; i < options.count; i++) {
    if (options.each[i].name) args[count++] = mxCreateString(options.each[i].name);
    args[count++] = as_array(options.each[i].object);
  }
  mxArray *cells = NULL;
  host_feval("__gmm_fit_options__", count, args, 1, &cells);
  return items(user, cells);
}

static const char *report(void *user, const gmmkl_item *result) {
  (void)user;
  return to_word(host_apply("__gmm_report__", from_item(result)));
}

gmmkl_reader make_reader(host_call *call) {
  return (gmmkl_reader){call,      form,       describe_object, value,     model,
                        node,      bytes,      field,           items,     columns,
                        text_kind, categories, labels,          new_array, fit_chunks,
                        NULL,      fit_pairs,  report,          filled};
}

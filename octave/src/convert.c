/* Octave's values and models, as the core takes them. */
#include "binding.h"
#include "internals.h"

#include <string.h>

static bool is_real_array(const mxArray *array) {
  return (mxIsNumeric(array) || mxIsLogical(array)) && !mxIsComplex(array) && !mxIsSparse(array);
}

const char *describe(const mxArray *array) {
  if (mxIsSparse(array)) return "a sparse matrix";
  if (mxIsComplex(array)) return "complex numbers";
  if (is_real_array(array)) return mxIsEmpty(array) ? "an empty array" : "numbers";
  if (mxIsChar(array)) return "text";
  if (mxIsCell(array)) return "a cell array";
  if (mxIsStruct(array)) return mxGetNumberOfElements(array) == 1 ? "a struct" : "a struct array";
  if (mxIsFunctionHandle(array)) return "a function";
  return host_format("an object of class %s", mxGetClassName(array));
}

const char *to_word(const mxArray *array) {
  if (!array || !mxIsChar(array) || mxGetM(array) > 1) return NULL;
  const size_t length = mxGetNumberOfElements(array);
  char *word = mxCalloc(length + 1, 1);
  if (length) mxGetString(array, word, (mwSize)length + 1);
  return strlen(word) == length ? word : NULL;
}

static gmmkl_value other(const char *type) {
  return (gmmkl_value){.kind = GMMKL_OTHER, .type = type};
}

static gmmkl_value to_numbers(const mxArray *array) {
  gmmkl_value value = {
      .kind = GMMKL_NUMBERS, .count = mxGetNumberOfElements(array), .logical = mxIsLogical(array)};
  /* The numbers first: Octave 7 leaks a range's dimensions if they are asked for before. */
  if (value.count) value.numbers = mxGetPr(mxIsDouble(array) ? array : host_apply("double", array));
  value.rank = (size_t)mxGetNumberOfDimensions(array);
  if (value.rank > 3) /* only calls that work element by element look at these numbers */
    return (gmmkl_value){GMMKL_OTHER, value.count, value.numbers,
                         .type = host_format("an array of %zu dimensions", value.rank)};
  const mwSize *dims = mxGetDimensions(array);
  for (size_t i = 0; i < value.rank; i++) value.dims[i] = (size_t)dims[i];
  return value;
}

static gmmkl_value to_words(const mxArray *array) {
  const bool is_cell = mxIsCell(array);
  const size_t count = is_cell ? mxGetNumberOfElements(array) : 1;
  const char **words = (const char **)mxCalloc(count + 1, sizeof *words);
  for (size_t i = 0; i < count; i++) {
    words[i] = to_word(is_cell ? mxGetCell(array, (mwIndex)i) : array);
    if (!words[i]) return other(is_cell ? "a cell array" : "text that is not a plain string");
  }
  return (gmmkl_value){.kind = GMMKL_WORDS, .count = count, .words = words};
}

gmmkl_value to_value(const mxArray *array) {
  if (!array) return (gmmkl_value){.kind = GMMKL_ABSENT};
  if (is_real_array(array)) return to_numbers(array);
  if (mxIsChar(array) && mxGetM(array) > 1 && mxGetNumberOfDimensions(array) == 2)
    return to_words(host_apply("cellstr", array));
  if (mxIsChar(array) || mxIsCell(array)) return to_words(array);
  return other(describe(array));
}

static gmmkl_value to_optional(const mxArray *array) {
  const bool empty = array && (is_real_array(array) || mxIsCell(array)) && mxIsEmpty(array);
  return to_value(empty ? NULL : array);
}

enum { REQUIRED_FIELDS = 3, MODEL_FIELDS = 11 };
static const char *const FIELDS[MODEL_FIELDS] = {
    "mu",        "Sigma",          "ComponentProportion", "VariableNames",
    "Collapsed", "CovarianceType", "SharedCovariance",    "Noise",
    "NoiseBox",  "DiagonalSigma",  "NumFactors"};

static const gmmkl_model *from_fields(host_call *call, const gmmkl_value *fields,
                                      const char *label) {
  const gmmkl_model_parts parts = {.label = label,
                                   .spread_kind = GMMKL_SIGMA,
                                   .means = fields[0],
                                   .spread = fields[1],
                                   .weights = fields[2],
                                   .names = fields[3],
                                   .collapsed = fields[4],
                                   .family = fields[5],
                                   .shared = fields[6],
                                   .noise = fields[7],
                                   .noise_box = fields[8],
                                   .diagonal = fields[9],
                                   .factors = fields[10]};
  const gmmkl_model *model = NULL;
  host_check(call, gmmkl_model_new(call->ctx, &parts, &model));
  return model;
}

const gmmkl_model *to_model(host_call *call, const mxArray *array, const char *label) {
  gmmkl_value fields[MODEL_FIELDS];
  bool usual = peek_fields(array, MODEL_FIELDS, FIELDS, fields);
  for (size_t i = 0; usual && i < REQUIRED_FIELDS; i++) usual = fields[i].kind == GMMKL_NUMBERS;
  if (usual) return from_fields(call, fields, label);
  if (mxIsClass(array, "gmdistribution")) array = host_apply("__gmm_struct__", array);
  if (!mxIsStruct(array) || mxGetNumberOfElements(array) != 1)
    host_refuse(call, GMMKL_BAD_MODEL, label, "a Gaussian mixture", describe(array));
  for (size_t i = 0; i < MODEL_FIELDS; i++) {
    const mxArray *field = mxGetField(array, 0, FIELDS[i]);
    if (!field && i < REQUIRED_FIELDS)
      host_refuse(call, GMMKL_BAD_MODEL, label, "a Gaussian mixture",
                  host_format("a struct without the field \"%s\"", FIELDS[i]));
    fields[i] = i < REQUIRED_FIELDS ? to_value(field) : to_optional(field);
  }
  return from_fields(call, fields, label);
}

/* From Octave's values to the core's. Doubles are borrowed; the rest lasts until the call ends. */
#ifndef GMMKL_OCTAVE_CONVERT_H
#define GMMKL_OCTAVE_CONVERT_H

#include "host.h"

#pragma GCC visibility push(hidden)

/* What `array` is, for a message: "a cell array". */
const char *describe(const mxArray *array);

/* A string of one row, or NULL for anything else. */
const char *to_word(const mxArray *array);

/* Numbers of any real class, a string, or several strings. NULL is absent. */
gmmkl_value to_value(const mxArray *array);

/* The same, but an empty array is absent too. */
gmmkl_value to_optional(const mxArray *array);

/* Names or numbers of variables, or a logical mask of them. */
gmmkl_value to_variables(const mxArray *array);

const gmmkl_model *new_model(host_call *call, const gmmkl_model_parts *parts);

/* A struct or a gmdistribution. */
bool looks_like_model(const mxArray *array);
const gmmkl_model *to_model(host_call *call, const mxArray *array, const char *label);

typedef struct {
  size_t count;
  const gmmkl_model **models;
} model_list;

/* A cell array of models, or a struct array. */
model_list to_models(host_call *call, const mxArray *array, const char *label);

/* `names` and `model` may be NULL. */
gmmkl_data to_data(host_call *call, const mxArray *matrix, const char *label, const mxArray *names,
                   const gmmkl_model *model);

#pragma GCC visibility pop

#endif

/* From the core's results to Octave's values. */
#ifndef GMMKL_OCTAVE_RESULTS_H
#define GMMKL_OCTAVE_RESULTS_H

#include "host.h"

#pragma GCC visibility push(hidden)

/* A matrix of zeros, for a result that may be large. */
mxArray *new_matrix(host_call *call, size_t rows, size_t columns);

/* A struct with no fields yet, and a way to add one to it. */
mxArray *new_struct(void);
void put(mxArray *target, const char *name, mxArray *value);
void put_number(mxArray *target, const char *name, double number);

mxArray *from_numbers(const double *numbers, size_t rows, size_t columns);

/* Every model has the same fields, so that any two join in a struct array. What it lacks is []. */
mxArray *from_model(const gmmkl_model *model);
mxArray *from_fit(const gmmkl_fit *fit);
mxArray *from_stored(const gmmkl_model *model, const gmmkl_figures *figures);

/* A struct of columns. A dot in a name becomes an underscore. */
mxArray *from_table(const gmmkl_table *table);

#pragma GCC visibility pop

#endif

/* What the functions that evaluate one model at many points share. */
#ifndef GMMKL_OCTAVE_EVALUATE_H
#define GMMKL_OCTAVE_EVALUATE_H

#include "host.h"

#pragma GCC visibility push(hidden)

typedef struct {
  const gmmkl_model *model;
  gmmkl_data data;
  const gmmkl_options *options;
} evaluation;

/* Reads (a, X, "Name", value, ...). `positions` is as for name_arguments(). */
evaluation to_evaluation(host_call *call, gmmkl_job job, const char *const *positions);

void evaluate_density(host_call *call, bool logarithm);

typedef gmmkl_status tail_function(gmmkl_context *ctx, const gmmkl_model *model,
                                   const gmmkl_value *in, bool upper, double *out);

/* Reads (a, x) or (a, x, "upper"). The result has the shape of x. */
void evaluate_tail(host_call *call, tail_function *function);

#pragma GCC visibility pop

#endif

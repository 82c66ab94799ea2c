/* What the gateways that take samples, groups or subjects share. */
#ifndef GMMKL_OCTAVE_SAMPLES_H
#define GMMKL_OCTAVE_SAMPLES_H

#include "arguments.h"

#pragma GCC visibility push(hidden)

/* Takes "Fit", "K", "Weights" and "WeightType" as the options of a fit. Where the call's first two
 * arguments are samples, the weights may be a cell array with a vector for each. */
gmmkl_options *take_pooled_options(host_call *call, argument_list *rest);

/* A label for each row. `distinct`, if not NULL, gets the labels in their order. */
gmmkl_labels to_labels(const mxArray *labels, const char *argument, mxArray **distinct);

#pragma GCC visibility pop

#endif

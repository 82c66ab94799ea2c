/* What the gateways that take samples, groups or subjects share. */
#ifndef GMMKL_OCTAVE_SAMPLES_H
#define GMMKL_OCTAVE_SAMPLES_H

#include "arguments.h"

#pragma GCC visibility push(hidden)

/* Takes "Fit", and the arguments that only a fit has, as the options of a fit. Where the call's
 * first two arguments are samples, the weights may be a cell array with a vector for each. */
gmmkl_options *take_pooled_options(host_call *call, argument_list *rest);

/* Whether the word stands among the call's arguments, before these are named. */
bool has_option(const host_call *call, const char *name);

/* A label for each row. `distinct`, unless NULL, gets the labels in their order. */
gmmkl_labels to_labels(const mxArray *labels, const char *argument, mxArray **distinct);

/* The same for an option, or NULL if it was not given. */
const gmmkl_labels *take_labels(argument_list *rest, const char *name, mxArray **distinct);

#pragma GCC visibility pop

#endif

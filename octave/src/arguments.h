/* The optional arguments of a call: a few by position, then name-value pairs. */
#ifndef GMMKL_OCTAVE_ARGUMENTS_H
#define GMMKL_OCTAVE_ARGUMENTS_H

#include "host.h"

#pragma GCC visibility push(hidden)

typedef struct {
  const char *name; /* NULL once taken */
  const mxArray *value;
} named_argument;

typedef struct {
  size_t count;
  named_argument *items;
} argument_list;

/* Names the arguments from number `first` (from 0) on. Those that come before the first option's
 * name are named after `positions`, a list that ends in NULL, or is NULL. */
argument_list name_arguments(host_call *call, size_t first, gmmkl_job job,
                             const char *const *positions);

/* Names gmmfit's arguments after the data, with fitgmdist's spellings put into the core's. */
argument_list name_fit_arguments(size_t count, const mxArray *const *args);

/* The last value given for `name`. NULL if there is none, or it is []. */
const mxArray *find_argument(const argument_list *list, const char *name);

/* The same, and removes it from the list, for the gateway to unpack. */
const mxArray *take_argument(argument_list *list, const char *name);

/* For a function that has no options in the core. The message puts quotes around `known`. */
void refuse_other_arguments(const argument_list *list, const char *known);

/* Hands every argument that is left to the core. */
gmmkl_options *to_options(host_call *call, gmmkl_job job, const argument_list *list);

#pragma GCC visibility pop

#endif

/* What the MEX interface cannot do, or does too slowly. Each `void *` is an mxArray, a name that
 * mex.h and Octave's C++ headers give to different types. */
#ifndef GMMKL_OCTAVE_INTERNALS_H
#define GMMKL_OCTAVE_INTERNALS_H

#include <gmmkl.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(hidden)

bool interrupt_is_pending(void *unused);

/* Reads `count` fields of one struct, if they have the usual classes. One that is missing or empty
 * is absent. Returns false for anything else, which convert.c then reads or refuses. */
bool peek_fields(const void *array, size_t count, const char *const *names, gmmkl_value *values);

/* Turns a new array into an item's value. Numbers that are NULL stand for zeros. */
void become(void *array, const gmmkl_item *item);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif

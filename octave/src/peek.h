#ifndef GMMKL_OCTAVE_PEEK_H
#define GMMKL_OCTAVE_PEEK_H

#include <gmmkl.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A short cut to `count` fields of one struct, for fields of the usual classes. One that is missing
 * or empty is absent. Returns false for anything else, which convert.c then reads or refuses.
 * `array` is an mxArray, a name that mex.h and the C++ headers give to different types. */
__attribute__((visibility("hidden"))) bool
peek_fields(const void *array, size_t count, const char *const *names, gmmkl_value *values);

#ifdef __cplusplus
}
#endif

#endif

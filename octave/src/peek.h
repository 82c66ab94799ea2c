#ifndef GMMKL_OCTAVE_PEEK_H
#define GMMKL_OCTAVE_PEEK_H

#include <gmmkl.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A short cut to the parts of a model that is one struct with fields of the usual classes. Returns
 * false for anything else, which convert.c then reads or refuses. `array` is an mxArray, a name
 * that mex.h and the C++ headers give to different types. */
__attribute__((visibility("hidden"))) bool peek_model(const void *array, gmmkl_model_parts *parts);

#ifdef __cplusplus
}
#endif

#endif

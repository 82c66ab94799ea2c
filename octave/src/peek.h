#ifndef GMMKL_OCTAVE_PEEK_H
#define GMMKL_OCTAVE_PEEK_H

#include <gmmkl.h>
#include <mex.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A short cut to the parts of a model that is one struct with fields of the usual classes. Returns
 * false for anything else, which convert.c then reads or refuses. */
__attribute__((visibility("hidden"))) bool peek_model(const mxArray *array,
                                                      gmmkl_model_parts *parts);

#ifdef __cplusplus
}
#endif

#endif

/* What gmmkl and its kin share: models in, estimates and their details out. */
#ifndef GMMKL_OCTAVE_COMPARE_H
#define GMMKL_OCTAVE_COMPARE_H

#include "host.h"

typedef gmmkl_status comparison(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g,
                                const gmmkl_options *options, gmmkl_estimates *result);

__attribute__((visibility("hidden"))) void compare_models(host_call *call, gmmkl_job job,
                                                          comparison *compare);

__attribute__((visibility("hidden"))) void return_estimates(host_call *call,
                                                            gmmkl_estimates result);

#endif

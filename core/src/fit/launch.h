/* Admits the candidates and finds their starts. */
#ifndef GK_LAUNCH_H
#define GK_LAUNCH_H

#include "fit/state.h"

/* Sets the candidates going from the last sample, and poses the next question. If the sample is
 * `whole`, all the rows, it finishes them too. */
gmmkl_status gk_launch_candidates(gmmkl_context *ctx, gk_driver *driver, const gk_sample *sample,
                                  bool whole);

#endif

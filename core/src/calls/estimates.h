/* How estimates reach a host. */
#ifndef GK_CALLS_ESTIMATES_H
#define GK_CALLS_ESTIMATES_H

#include "bridge/call.h"

/* The numbers. Their details are Octave's second output, and replace them in R if asked for. */
gmmkl_status gk_return_estimates(gk_call *call, gmmkl_estimates result);

#endif

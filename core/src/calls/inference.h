#ifndef GK_CALLS_INFERENCE_H
#define GK_CALLS_INFERENCE_H

#include "bridge/call.h"

/* Adds what the first argument's fit maximised to the call's options for fits. */
gmmkl_status gk_recall_options(gk_call *call);

#endif

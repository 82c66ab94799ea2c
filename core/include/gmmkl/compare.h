/* From two samples to divergences with intervals. */
#ifndef GMMKL_COMPARE_H
#define GMMKL_COMPARE_H

#include "gmmkl/fit.h"

#endif

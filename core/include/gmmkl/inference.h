/* Adaptation, standard errors and the test of the number of components. */
#ifndef GMMKL_INFERENCE_H
#define GMMKL_INFERENCE_H

#include "gmmkl/fit.h"

#endif

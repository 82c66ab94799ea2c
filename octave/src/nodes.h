/* From Octave's nested values to the core's nodes, which last until the call ends. */
#ifndef GMMKL_OCTAVE_NODES_H
#define GMMKL_OCTAVE_NODES_H

#include "host.h"

/* As jsonencode would see the value: an array's first dimension is the outermost list, and NaN is
 * null. `array` may be NULL. */
__attribute__((visibility("hidden"))) gmmkl_node to_node(const mxArray *array);

#endif

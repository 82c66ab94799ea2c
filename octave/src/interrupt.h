#ifndef GMMKL_OCTAVE_INTERRUPT_H
#define GMMKL_OCTAVE_INTERRUPT_H

#include <stdbool.h>

/* Whether Ctrl-C was pressed. The interrupt stays pending, for Octave to act on. */
__attribute__((visibility("hidden"))) bool interrupt_is_pending(void *unused);

#endif

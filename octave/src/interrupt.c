/* The MEX interface has no way to poll for Ctrl-C, so this file reads Octave's own counter. It
 * includes no header of Octave's, because their declaration of it differs between versions. */
#include "interrupt.h"

#include <signal.h>

extern volatile sig_atomic_t octave_interrupt_state;

bool interrupt_is_pending(void *unused) {
  (void)unused;
  return octave_interrupt_state > 0;
}

/* Rows in time order. */
#ifndef GK_SERIAL_H
#define GK_SERIAL_H

#include "samples/pool.h"

/* Makes stretches of rows the units, if the option "serial" or else the rows say so. A call that
 * has no such option passes NULL. */
gmmkl_status gk_find_stretches(gmmkl_context *ctx, const gmmkl_options *options, gk_pool *pool);

#endif

/* Tasks that can be shared among processes as well as threads: see gmmkl_do_part(). */
#ifndef GK_SHARE_H
#define GK_SHARE_H

#include "base/context.h"
#include "gmmkl/pieces.h"

/* A gk_task whose whole result is a packet, which it leaves allocated in `ctx`. */
typedef gmmkl_status (*gk_shared_task)(gmmkl_context *ctx, size_t task, size_t slot, void *shared,
                                       gmmkl_packet *result);

/* Gives every task's packet, computed here or joined from parts. When asked for one part, it
 * returns GMMKL_PART_DONE, for the caller to pass up. Only its first use in a public call is
 * shared. Leave warnings until after that, so that a joined call gives them all. */
gmmkl_status gk_share(gmmkl_context *ctx, const char *what, size_t count, gk_shared_task task,
                      void *shared, const gmmkl_packet **results);

#endif

/* A whole fit, as a series of questions about the rows. Whoever holds the rows answers them, from
 * memory or piece by piece, and then calls gk_driver_advance().
 *
 *   survey  ->  [a better sample]  ->  search on the sample  ->  [EM on all the rows]  ->  done
 */
#ifndef GK_DRIVER_H
#define GK_DRIVER_H

#include "fit/state.h"

/* The first six fields are set. */
gmmkl_status gk_driver_start(gmmkl_context *ctx, gk_driver *driver);
gmmkl_status gk_driver_advance(gmmkl_context *ctx, gk_driver *driver);

/* A piece's seed for the current draw. Only the importance sample depends on the fit's seed, so
 * that a fit from a given start is not random. */
uint64_t gk_draw_seed_of(gk_question question, uint64_t seed, size_t piece);

/* How many rows a sample should have. */
size_t gk_sample_size(const gk_fit_plan *plan, size_t d);

/* The sample that the answers to a draw make. */
gmmkl_status gk_driver_sample(gmmkl_context *ctx, gk_driver *driver, gk_sample *sample);

#endif

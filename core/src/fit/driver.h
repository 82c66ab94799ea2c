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

/* Whether the rows in memory can stand as the sample themselves, so that none need be drawn. */
static inline bool gk_borrows_rows(const gk_driver *driver) {
  const gk_rows *rows = driver->rows;
  return rows && !rows->weights && !rows->data.index && rows->data.rows <= 2 * driver->quota;
}

/* Makes the sample from the answers to a draw, and describes its columns. */
gmmkl_status gk_describe_draw(gmmkl_context *ctx, gk_driver *driver);

/* Sets the candidates going from the last sample, and poses the next question. If the sample is
 * whole, it finishes them too. */
gmmkl_status gk_launch_candidates(gmmkl_context *ctx, gk_driver *driver);

/* Writes the start that the options give, as the beginning of the candidate's run. */
gmmkl_status gk_take_given_start(gmmkl_context *ctx, const gk_driver *driver,
                                 gk_candidate *candidate);

/* One Gaussian on complete rows needs no search, and one pass. Writes `em` as a run that has ended
 * on the maximum, or that starts there if the covariance is so near singular that only the rows can
 * tell its likelihood. */
gmmkl_status gk_solve_single(gmmkl_context *ctx, const gk_rows *rows, const gk_rules *rules,
                             gk_em *em);

#endif

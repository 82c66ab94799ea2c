/* A whole fit, as a series of questions about the rows. Whoever holds the rows answers them, from
 * memory or piece by piece, and then calls gk_driver_advance().
 *
 *   survey  ->  [a better sample]  ->  search on the sample  ->  [EM on all the rows]  ->  done
 */
#ifndef GK_DRIVER_H
#define GK_DRIVER_H

#include "fit/candidate.h"
#include "gmmkl/pieces.h"

typedef enum {
  GK_ASK_SURVEY, /* add to `totals`, and draw `quota` rows evenly into the piece's `records` */
  GK_ASK_ALL,    /* the same draw, with a quota that takes every row */
  GK_ASK_NEEDY,  /* draw by `need` into the piece's `records` */
  GK_ASK_SUMS,   /* for each running candidate, add the statistics of its trial to its `sums` */
  GK_ASK_NOTHING
} gk_question;

typedef struct {
  const gk_fit_plan *plan;
  gk_variables variables;
  uint64_t seed;
  size_t pieces;
  const gk_rows *rows;       /* all of them, if they are in memory */
  const gk_columns *columns; /* found from the sample, unless set beforehand */

  gk_question question;
  size_t quota;
  gk_need need;
  gk_totals totals;
  gmmkl_packet *records;
  gk_candidate *candidates;
  gk_statistics *sums;

  gk_rows sample; /* on which the candidates were launched */
  size_t distinct_rows, passes;
  double total; /* the weight of the rows on which the candidates' EM runs */
} gk_driver;

/* The first six fields are set. */
gmmkl_status gk_driver_start(gmmkl_context *ctx, gk_driver *driver);
gmmkl_status gk_driver_advance(gmmkl_context *ctx, gk_driver *driver);

/* A piece's seed for the current draw. Only the needy draw depends on the fit's seed, so that a fit
 * from a given start is not random. */
uint64_t gk_draw_seed_of(gk_question question, uint64_t seed, size_t piece);

/* How many rows a sample should have. */
size_t gk_sample_size(const gk_fit_plan *plan, size_t d);

bool gk_drew_every_row(const gk_driver *driver);

/* The sample that the answers to a draw make. */
gmmkl_status gk_driver_sample(gmmkl_context *ctx, const gk_driver *driver, gk_sample *sample);

/* Sets the candidates going from the last sample, and poses the next question. */
gmmkl_status gk_launch_candidates(gmmkl_context *ctx, gk_driver *driver, const gk_sample *sample);

#endif

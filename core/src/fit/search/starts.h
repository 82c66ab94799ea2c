/* What the search for the best fit works on, whatever the family. */
#ifndef GK_STARTS_H
#define GK_STARTS_H

#include "fit/search/dense_cells.h"
#include "fit/search/scaled_rows.h"

typedef struct {
  const gk_columns *columns;
  const gk_sample *sample; /* on which fits are compared */
  const gk_sample
      *subsample; /* on which starts are made and first run: the sample, or part of it */
  gk_scaled_rows spaces[GK_SPACE_COUNT]; /* of the subsample */
  gk_scaled_rows dense[GK_SPACE_COUNT];  /* with noise: of the subsample's dense rows */
  gk_cells cells;                        /* of the sample */
} gk_search_rows;

/* For families up to `largest`. */
gmmkl_status gk_search_rows_new(gmmkl_context *ctx, const gk_sample *sample,
                                const gk_columns *columns, const gk_rules *largest,
                                gk_search_rows *search_rows);

/* Start number `index`. The kinds of start take turns, the most dependable first. */
gmmkl_status gk_make_start(gmmkl_context *ctx, const gk_search_rows *search_rows,
                           const gk_rules *rules, size_t index, uint64_t seed, gk_mixture *start);

#endif

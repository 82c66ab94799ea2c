/* What the search for the best fit works on, whatever the family. */
#ifndef GK_STARTS_H
#define GK_STARTS_H

#include "fit/search/crowds.h"
#include "fit/search/scaled_rows.h"

typedef struct {
  const gk_columns *columns;
  const gk_sample *sample; /* on which fits are compared */
  const gk_sample *screen; /* on which starts are made and first run: the sample, or part of it */
  gk_scaled_rows spaces[GK_SPACE_COUNT]; /* of the screen */
  gk_scaled_rows dense[GK_SPACE_COUNT];  /* with noise: of the screen's dense rows */
  gk_cells cells;                        /* of the sample */
} gk_landscape;

/* For families up to `largest`. */
gmmkl_status gk_landscape_new(gmmkl_context *ctx, const gk_sample *sample,
                              const gk_columns *columns, const gk_rules *largest,
                              gk_landscape *landscape);

/* Start number `index`. The kinds of start take turns, the most dependable first. */
gmmkl_status gk_make_start(gmmkl_context *ctx, const gk_landscape *landscape, const gk_rules *rules,
                           size_t index, uint64_t seed, const gk_mixture *start);

#endif

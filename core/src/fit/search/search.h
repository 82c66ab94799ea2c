/* The search for the best of the likelihood's many maxima. */
#ifndef GK_SEARCH_H
#define GK_SEARCH_H

#include "fit/search/starts.h"

typedef struct {
  size_t starts; /* 0 to let the size of the problem decide */
  bool hasty;    /* for a pilot, and for the many refits of a test */
  size_t max_iter;
  uint64_t seed;
} gk_effort;

typedef struct {
  size_t starts, at_best;
} gk_start_count;

/* Writes a mixture close to the best maximum found on the landscape's sample. */
gmmkl_status gk_search(gmmkl_context *ctx, const gk_landscape *landscape, const gk_rules *rules,
                       gk_effort effort, const gk_mixture *best, gk_start_count *count);

#endif

/* Columns that name or count the rows, and measure nothing. */
#ifndef GK_IDENTIFIERS_H
#define GK_IDENTIFIERS_H

#include "fit/ties/tally.h"

/* Whether column j looks like an identifier. `name` may be NULL. */
bool gk_looks_like_identifier(const gk_rows *sample, const gk_totals *totals,
                              const gk_frequencies *tally, size_t j, const char *name);

#endif

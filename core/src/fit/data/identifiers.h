/* Columns that name or count the rows, and measure nothing. */
#ifndef GK_IDENTIFIERS_H
#define GK_IDENTIFIERS_H

#include "fit/ties/tally.h"

/* Whether column j looks like an identifier. `name` may be NULL. */
bool gk_looks_like_identifier(const gk_rows *sample, const gk_totals *totals,
                              const gk_frequencies *tally, size_t j, const char *name);

/* Drops a first column of row numbers under a name that a reader of files gave it, with a note. */
gmmkl_status gk_leave_out_row_numbers(gmmkl_context *ctx, gmmkl_data *data);

#endif

/* Fits of rows in memory. */
#ifndef GK_IN_MEMORY_H
#define GK_IN_MEMORY_H

#include "fit/report/result.h"
#include "gmmkl/pieces.h"

/* Reads the options, and binds the data to them. The rows are still to be arranged. */
gmmkl_status gk_plan_fit(gmmkl_context *ctx, const gmmkl_data *data, const gmmkl_options *options,
                         gk_fit_plan *plan, gk_rows *rows);

/* The steps and floors of all the rows together, for fits of parts of them to share. */
gmmkl_status gk_pool_columns(gmmkl_context *ctx, const gk_fit_plan *plan, gk_rows rows,
                             gk_columns *columns);

/* Fits without a warning, as a parallel task must, and leaves only the outcome allocated. */
gmmkl_status gk_fit_quietly(gmmkl_context *ctx, const gk_fit_plan *plan, gk_rows rows,
                            const gk_columns *columns, uint64_t seed, gmmkl_packet *outcome);

#endif

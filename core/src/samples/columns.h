/* Which columns describe a population, and their values as codes. */
#ifndef GK_POOL_COLUMNS_H
#define GK_POOL_COLUMNS_H

#include "samples/pool.h"

/* Fills in the columns of a pool that has its rows. `resolution` is the option. */
gmmkl_status gk_code_columns(gmmkl_context *ctx, const gmmkl_data *data,
                             const gk_column_role *roles, const gmmkl_value *resolution,
                             gk_pool *pool);

#endif

#ifndef GK_TABLE_H
#define GK_TABLE_H

#include "base/memory.h"

/* Copies the list of columns, but not what they hold. */
static inline gmmkl_status gk_table_new(gmmkl_context *ctx, size_t rows,
                                        const gmmkl_column *columns, size_t count,
                                        gmmkl_table *table) {
  *table = (gmmkl_table){rows, count, gk_clone(ctx, columns, count, sizeof *columns)};
  return ctx->status;
}

/* Copies a table out of an array of structs of `size` bytes, one for each row. The columns, of
 * numbers or words, point at the fields of the first. */
gmmkl_status gk_table_of_structs(gmmkl_context *ctx, size_t rows, size_t size,
                                 const gmmkl_column *columns, size_t count, gmmkl_table *table);

#endif

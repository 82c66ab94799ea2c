#include "base/table.h"

static void *gather(gmmkl_context *ctx, const void *first, size_t rows, size_t step, size_t size) {
  char *cells = first ? gk_alloc(ctx, rows, size) : NULL;
  for (size_t i = 0; cells && i < rows; i++)
    memcpy(cells + i * size, (const char *)first + i * step, size);
  return cells;
}

gmmkl_status gk_table_of_structs(gmmkl_context *ctx, size_t rows, size_t size,
                                 const gmmkl_column *columns, size_t count, gmmkl_table *table) {
  gmmkl_column *own = gk_clone(ctx, columns, count, sizeof *columns);
  for (size_t j = 0; own && j < count; j++) {
    own[j].numbers = gather(ctx, own[j].numbers, rows, size, sizeof(double));
    own[j].words =
        (const char **)gather(ctx, (const void *)own[j].words, rows, size, sizeof(char *));
  }
  *table = (gmmkl_table){rows, count, own};
  return ctx->status;
}

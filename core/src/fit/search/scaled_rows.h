/* Rows as points in a space where Euclidean distance makes sense, for finding starts. Every such
 * space ignores the columns' units, offsets and order. */
#ifndef GK_SCALED_ROWS_H
#define GK_SCALED_ROWS_H

#include "base/random.h"
#include "fit/data/columns.h"

/* Distances and scores that differ by less count as equal, or rounding would let units matter. */
#define GK_ROUNDING_SLACK 1e-9

typedef enum {
  GK_BY_SPREAD,     /* each column over its spread */
  GK_BY_WIDTH,      /* each over its width, which lets a column with gaps lead */
  GK_HALF_WHITENED, /* times the inverse fourth root of the correlations */
  GK_WHITENED,      /* times their inverse root, which shows clusters across the main axis */
  GK_SPACE_COUNT
} gk_space;

/* In blocks. A missing value counts as its column's median. */
typedef struct {
  const gk_rows *rows;
  size_t count, d;
  double *blocks;
} gk_scaled_rows;

/* Where variable j of point i stands. */
static inline size_t gk_point_at(const gk_scaled_rows *points, size_t i, size_t j) {
  return (i / GK_BLOCK * points->d + j) * GK_BLOCK + i % GK_BLOCK;
}

/* Fills all the spaces. Without `whiten`, the last two repeat the first two. */
gmmkl_status gk_scale_rows_all_ways(gmmkl_context *ctx, const gk_rows *rows,
                                    const gk_columns *columns, bool whiten,
                                    gk_scaled_rows spaces[GK_SPACE_COUNT]);

typedef struct {
  size_t trials;  /* for each centre, by k-means++; 0 picks rows at random */
  size_t updates; /* Lloyd's */
} gk_kmeans_style;

gmmkl_status gk_kmeans(gmmkl_context *ctx, const gk_scaled_rows *points, size_t k,
                       gk_kmeans_style style, gk_random *random, uint32_t *labels);

#endif

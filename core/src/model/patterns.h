/* Rows in groups that lack the same variables. */
#ifndef GK_PATTERNS_H
#define GK_PATTERNS_H

#include "model/data.h"

typedef struct {
  gmmkl_data data;      /* the rows, group by group, with any complete ones first */
  const size_t *origin; /* each one's row in the data as they were given */
  size_t complete;      /* rows */
  size_t count;         /* of groups */
  const size_t *starts; /* count + 1 */
} gk_patterns;

gmmkl_status gk_find_patterns(gmmkl_context *ctx, const gmmkl_data *data, gk_patterns *patterns);

/* A view of the sorted rows from `from` to before `to`. */
static inline gmmkl_data gk_pattern_rows(const gk_patterns *patterns, size_t from, size_t to) {
  gmmkl_data rows = patterns->data;
  rows.index += from;
  rows.rows = to - from;
  return rows;
}

#endif

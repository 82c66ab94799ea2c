/* Rows that labels divide into groups. */
#ifndef GK_GROUPS_H
#define GK_GROUPS_H

#include "fit/data/rows.h"

typedef struct {
  size_t *index, *starts; /* the rows' positions, group after group */
} gk_groups;

/* `membership` has a number per row, from 1 to `count`. */
gmmkl_status gk_sort_into_groups(gmmkl_context *ctx, const gmmkl_data *data,
                                 const gmmkl_value *membership, size_t count, gk_groups *groups);

/* Still to be arranged, as `rows` are. */
static inline gk_rows gk_rows_of_group(gk_rows rows, gk_groups groups, size_t group) {
  rows.data.index = groups.index + groups.starts[group];
  rows.data.rows = groups.starts[group + 1] - groups.starts[group];
  return rows;
}

#endif

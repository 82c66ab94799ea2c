/* Rows that labels divide into groups. */
#ifndef GK_LABELS_H
#define GK_LABELS_H

#include "fit/data/rows.h"
#include "gmmkl/test.h"

typedef struct {
  size_t *index, *starts; /* the rows' positions, group after group */
} gk_groups;

/* The rows' positions run from 0 to below this. */
size_t gk_extent_of(const gmmkl_data *data);

#define GK_NO_LABEL UINT32_MAX

/* Checks labels, and gives them from 0, to be read like a column. A note counts the missing ones.
 */
gmmkl_status gk_read_labels(gmmkl_context *ctx, const gmmkl_data *data, const gmmkl_labels *labels,
                            uint32_t **codes);

/* By such codes. Within a group rows keep their order, and those without a label are in none. */
gmmkl_status gk_sort_into_groups(gmmkl_context *ctx, const gmmkl_data *data, const uint32_t *codes,
                                 size_t count, gk_groups *groups);

/* Still to be arranged, as `rows` are. */
static inline gk_rows gk_rows_of_group(gk_rows rows, gk_groups groups, size_t group) {
  rows.data.index = groups.index + groups.starts[group];
  rows.data.rows = groups.starts[group + 1] - groups.starts[group];
  return rows;
}

#endif

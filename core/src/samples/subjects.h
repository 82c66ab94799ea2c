/* Rows that belong to subjects. */
#ifndef GK_SUBJECTS_H
#define GK_SUBJECTS_H

#include "samples/pool.h"

/* A visit is one subject's or one stretch's rows in one group. */
static inline bool gk_same_visit(const gk_pool *pool, size_t i, size_t other) {
  return pool->unit[i] == pool->unit[other] && pool->group[i] == pool->group[other];
}

static inline size_t gk_visit_end(const gk_pool *pool, size_t i) {
  size_t end = i + 1;
  while (end < pool->rows && gk_same_visit(pool, i, end)) end++;
  return end;
}

/* Gives every visit the same weight, once those with very few rows are left out. */
gmmkl_status gk_weigh_subjects(gmmkl_context *ctx, const gmmkl_labels *subjects, gk_pool *pool);

/* Whether a column's codes differ within any visit. */
bool gk_varies_within_visits(const gk_pool *pool, const uint32_t *codes);

/* In how many groups each unit is. */
gmmkl_status gk_count_visits(gmmkl_context *ctx, const gk_pool *pool, gk_pool_rows rows,
                             size_t **visits);

#endif

/* What a test may exchange between groups: subjects, stretches of a series, or bundles of rows. */
#ifndef GK_UNITS_H
#define GK_UNITS_H

#include "samples/pool.h"

/* Rows of a pool, group after group. */
typedef struct {
  gk_pool_rows rows;
  size_t groups;
  const size_t *starts;
} gk_grouped_rows;

static inline gk_grouped_rows gk_all_groups(const gk_pool *pool) {
  return (gk_grouped_rows){{pool->rows, NULL, pool->weights}, pool->groups, pool->starts};
}

/* A cell holds the units that are alike in the given columns, or those of one subject. Within it,
 * the units of one stratum may be exchanged. Both are runs of units. */
typedef struct {
  size_t count, groups, cells, strata;
  uint32_t *group;
  size_t *cell_starts, *stratum_starts;
  size_t *starts, *rows; /* each unit's rows of the pool, */
  double *weights;       /* and how much of each it has */
  double ways;           /* to assign the units to the groups */
} gk_units;

/* `codes` are the pool's without gaps. */
gmmkl_status gk_units_new(gmmkl_context *ctx, const gk_pool *pool, const uint32_t *codes,
                          gk_grouped_rows grouped, gk_units *units);

/* The least share of a group that the other groups match, cell by cell. */
double gk_overlap_of(const gk_units *units);

/* Write a group for each unit: at random, or as in way number `way`, from 0. */
void gk_assign_at_random(const gk_units *units, gk_random *random, uint32_t *groups);
void gk_assign_in_turn(const gk_units *units, size_t way, uint32_t *groups);

#endif

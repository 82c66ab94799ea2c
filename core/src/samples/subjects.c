#include "samples/subjects.h"

#include <math.h>

#include "base/memory.h"
#include "base/sort.h"
#include "base/text.h"

/* A failed sample would count as much as any other, and bring in its noise. A visit is left out if
 * it has less than this share of the median size in every group, so half of each group stays. */
static const double LEAST_SHARE = 0.1;

static double size_of(const gk_pool *pool, size_t from, size_t to) {
  double size = 0;
  for (size_t i = from; i < to; i++) size += gk_copies_of(pool, i);
  return size;
}

static gmmkl_status find_least_size(gmmkl_context *ctx, const gk_pool *pool, double *least) {
  double *sizes = GK_NEW(ctx, double, pool->units);
  size_t *order = GK_NEW(ctx, size_t, pool->units);
  GK_TRY(ctx->status);
  *least = INFINITY;
  for (size_t g = 0; g < pool->groups; g++) {
    size_t count = 0;
    for (size_t i = pool->starts[g]; i < pool->starts[g + 1]; i = gk_visit_end(pool, i))
      sizes[count++] = size_of(pool, i, gk_visit_end(pool, i));
    GK_TRY(gk_order(ctx, sizes, count, order));
    *least = fmin(*least, LEAST_SHARE * sizes[order[(count - 1) / 2]]);
  }
  return GMMKL_OK;
}

gmmkl_status gk_weigh_subjects(gmmkl_context *ctx, const gmmkl_labels *subjects, gk_pool *pool) {
  pool->kind = GK_SUBJECTS;
  pool->units = subjects->names.count;
  pool->subject_names = subjects->names.words;
  size_t *starts = GK_NEW(ctx, size_t, pool->groups + 1), kept = 0, dropped = 0, first = 0;
  double least = 0;
  GK_TRY(find_least_size(ctx, pool, &least));
  for (size_t from = 0, to = 0; from < pool->rows; from = to) {
    to = gk_visit_end(pool, from);
    if (size_of(pool, from, to) < least) {
      if (dropped++ == 0) first = pool->unit[from];
      continue;
    }
    double total = 0;
    for (size_t i = from; i < to; i++) total += pool->weights[i];
    for (size_t i = from; i < to; i++, kept++) {
      pool->origin[kept] = pool->origin[i];
      pool->group[kept] = pool->group[i];
      pool->unit[kept] = pool->unit[i];
      if (pool->copies) pool->copies[kept] = pool->copies[i];
      pool->weights[kept] = pool->weights[i] / total;
      starts[pool->group[kept] + 1] = kept + 1;
    }
  }
  pool->rows = kept;
  pool->starts = starts;
  pool->weighted = true;
  if (dropped > 0)
    gk_warn(ctx, "subjects",
            "%zu of the subjects' samples had fewer than %.0f rows, a tenth of the usual number, "
            "and took no part; the first is that of %s",
            dropped, ceil(least), gk_quote(pool->subject_names[first]).text);
  return GMMKL_OK;
}

bool gk_varies_within_visits(const gk_pool *pool, const uint32_t *codes) {
  for (size_t i = 1; i < pool->rows; i++)
    if (codes[i] != codes[i - 1] && gk_same_visit(pool, i, i - 1)) return true;
  return false;
}

gmmkl_status gk_count_visits(gmmkl_context *ctx, const gk_pool *pool, gk_pool_rows rows,
                             size_t **visits) {
  *visits = GK_NEW(ctx, size_t, pool->units);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < rows.count; i++)
    if (i == 0 || !gk_same_visit(pool, gk_pool_row(rows, i), gk_pool_row(rows, i - 1)))
      (*visits)[pool->unit[gk_pool_row(rows, i)]]++;
  return GMMKL_OK;
}

/* Whether the rows of two sets of columns are in time order. */
#include "base/memory.h"
#include "information/information.h"
#include "samples/serial.h"

/* The pool with one set's columns, of which the others are marked as given. */
static gmmkl_status view_set(gmmkl_context *ctx, const gk_two_sets *sets, size_t set,
                             gk_pool *view) {
  *view = sets->pool;
  view->columns = gk_clone(ctx, view->columns, view->d, sizeof *view->columns);
  GK_TRY(ctx->status);
  for (size_t j = 0; j < view->d; j++)
    view->columns[sets->places[j]].given = (j >= sets->in_a) != set;
  return GMMKL_OK;
}

/* Makes groups of a factor's levels, if the rows come level by level. */
static gmmkl_status group_by_runs(gmmkl_context *ctx, size_t j, gk_pool *view) {
  const size_t count = view->columns[j].count;
  if (view->columns[j].measured || count <= view->groups) return GMMKL_OK;
  const uint32_t *codes = gk_codes_of(view, view->codes, j);
  size_t *starts = GK_NEW(ctx, size_t, count + 1), runs = 0;
  uint32_t *group = GK_NEW(ctx, uint32_t, view->rows);
  GK_TRY(ctx->status);
  for (size_t i = 1; i <= view->rows && runs <= count; i++)
    if ((i == view->rows || codes[i] != codes[i - 1]) && ++runs <= count) starts[runs] = i;
  if (runs != count) return GMMKL_OK;
  for (size_t i = 1; i < view->rows; i++) group[i] = group[i - 1] + (codes[i] != codes[i - 1]);
  view->group = group;
  view->groups = count;
  view->starts = starts;
  return GMMKL_OK;
}

/* Products of two series have at most the shorter of their memories, so that set decides. If one
 * set sorts the rows into levels, the other is searched within those. */
gmmkl_status gk_find_shared_stretches(gmmkl_context *ctx, const gmmkl_options *options,
                                      gk_two_sets *sets) {
  gk_pool views[2], *pool = &sets->pool;
  gmmkl_options told = *options;
  told.given[GK_SERIAL] = (gmmkl_value){GMMKL_NUMBERS, 1, .numbers = &(double){1}};
  const bool open = !gk_given(options, GK_SERIAL);
  double memories[2];
  for (size_t set = 0; set < 2; set++) {
    GK_TRY(view_set(ctx, sets, set, views + set));
    gk_pool series = views[set];
    GK_TRY(gk_find_stretches(ctx, &told, &series));
    for (size_t j = 0; open && j < pool->d; j++)
      if (series.columns[j].given) GK_TRY(group_by_runs(ctx, j, views + set));
    memories[set] = *series.memory;
  }
  gk_pool *view = views + (views[0].groups == views[1].groups ? memories[1] < memories[0]
                                                              : views[1].groups > views[0].groups);
  GK_TRY(gk_find_stretches(ctx, view->groups > 1 ? NULL : options, view));
  pool->unit = view->unit;
  const double memory = view->unit ? gk_largest(view->memory, view->groups) : 1;
  pool->memory = gk_clone(ctx, &memory, 1, sizeof memory);
  if (open && memory >= 2)
    gk_warn(ctx, "note",
            "neighbouring rows are alike, and were taken as a series worth %.0f independent rows; "
            "if their order means nothing, set \"%s\" to false",
            *pool->sizes / memory, gk_option_name(ctx, GK_SERIAL));
  return ctx->status;
}

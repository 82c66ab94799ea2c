/* A mixture of fewer components. */
#include <math.h>

#include "base/memory.h"
#include "base/options.h"
#include "gmmkl/algebra.h"
#include "model/algebra/derived.h"
#include "model/reduce/runnalls.h"
#include "reduction/refine.h"

enum { BY_MERGING, BY_KL }; /* the choices of "method" */

/* Any larger count, Inf too, asks for no merging. */
static gmmkl_status read_count(gmmkl_context *ctx, const gmmkl_value *k, size_t *wanted) {
  if (k->kind == GMMKL_ABSENT)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "give \"k\", the most components to keep, or \"%s\"",
                   gk_option_name(ctx, GK_WITHIN));
  if (k->kind == GMMKL_NUMBERS && k->count == 1 && k->numbers[0] > GMMKL_MAX_COMPONENTS)
    return GMMKL_OK;
  return gk_whole_number(ctx, "k", k, 1, GMMKL_MAX_COMPONENTS, wanted);
}

static gmmkl_status merge_and_refine(gmmkl_context *ctx, gk_reduction *r, size_t wanted) {
  const gk_mark mark = gk_mark_now(ctx);
  gk_mixture sources;
  size_t *source_of = gk_clone(ctx, r->map, r->originals, sizeof(size_t));
  size_t *homes = GK_NEW(ctx, size_t, r->m.k);
  bool moved = false;
  GK_TRY(gk_copy_components(ctx, &r->m, &sources));
  GK_TRY(gk_merge_down(ctx, r, wanted));
  GK_TRY(gk_refine(ctx, &sources, &r->m, homes, &moved));
  for (size_t c = 0; moved && c < r->originals; c++)
    if (source_of[c] != GK_PRUNED) r->map[c] = homes[source_of[c]];
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gmmkl_reduce_by(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_value *k,
                             const gmmkl_options *options, gmmkl_reduction *result) {
  GK_TRY(gk_begin_job(ctx, GMMKL_JOB_REDUCE, &options));
  gk_reduction r;
  size_t wanted = GMMKL_MAX_COMPONENTS;
  const bool by_distance = gk_given(options, GK_WITHIN);
  GK_TRY(gk_reduction_new(ctx, model, &r));
  if (k->kind != GMMKL_ABSENT || !by_distance) GK_TRY(read_count(ctx, k, &wanted));
  gk_prune(&r, gk_option_number(options, GK_PRUNE));
  if (by_distance) GK_TRY(gk_merge_within(ctx, &r, gk_option_number(options, GK_WITHIN)));
  if (r.m.k > wanted) GK_TRY(gk_absorb_negligible(ctx, &r, wanted));
  /* One merged Gaussian is the closest that there is. */
  const bool refined =
      gk_option_choice(options, GK_METHOD, 0) == BY_KL && wanted > 1 && r.m.k > wanted;
  GK_TRY((refined ? merge_and_refine : gk_merge_down)(ctx, &r, wanted));
  double *map = GK_NEW(ctx, double, model->k);
  for (size_t c = 0; map && c < model->k; c++)
    map[c] = r.map[c] == GK_PRUNED ? NAN : (double)(r.map[c] + 1);
  result->map = map;
  return gk_hand_over(ctx, &r.m, model->names, model->collapsed ? r.collapsed : NULL,
                      &result->model);
}

gmmkl_status gmmkl_reduce(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_value *k,
                          const gmmkl_model **result) {
  gmmkl_reduction reduction = {0};
  GK_TRY(gmmkl_reduce_by(ctx, model, k, NULL, &reduction));
  *result = reduction.model;
  return GMMKL_OK;
}

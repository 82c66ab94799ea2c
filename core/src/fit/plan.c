#include "fit/plan.h"

#include "base/memory.h"

/* Every candidate keeps its model until the end. */
enum { MOST_CANDIDATES = 2000 };

gk_fixed gk_read_fixed(const gmmkl_options *options) {
  bool named[3] = {false};
  for (size_t i = 0; i < gk_option_value(options, GK_FIXED)->count; i++)
    named[gk_option_choice(options, GK_FIXED, i)] = true;
  return (gk_fixed){named[0], named[1], named[2]};
}

static void add_family(gk_fit_plan *plan, gk_family family) {
  for (const gk_family *other = plan->families; other < plan->families + plan->count; other++)
    if (other->k == family.k && other->shape == family.shape && other->shared == family.shared)
      return;
  plan->families[plan->count++] = family;
  plan->largest.k = gk_max(plan->largest.k, family.k);
  if (family.shape < plan->largest.shape) plan->largest.shape = family.shape;
}

static gmmkl_status list_families(gmmkl_context *ctx, const gmmkl_value *k, gk_fit_plan *plan) {
  const gmmkl_options *options = plan->options;
  const gmmkl_value *shared = gk_option_value(options, GK_SHARED);
  const size_t shapes = gk_option_value(options, GK_COVARIANCE)->count,
               most = gk_times(k->count, gk_times(shapes, shared->count));
  if (most > MOST_CANDIDATES)
    return gk_fail(ctx, GMMKL_TOO_LARGE, "the options ask for %zu candidate fits; the limit is %d",
                   most, MOST_CANDIDATES);
  plan->families = GK_NEW(ctx, gk_family, most);
  GK_TRY(ctx->status);
  plan->largest.shape = GK_SPHERICAL;
  for (size_t shape = 0; shape < shapes; shape++)
    for (size_t s = 0; s < shared->count; s++)
      for (size_t i = 0; i < k->count; i++)
        add_family(plan, (gk_family){(size_t)k->numbers[i],
                                     (gk_structure)gk_option_choice(options, GK_COVARIANCE, shape),
                                     shared->numbers[s] != 0});
  return GMMKL_OK;
}

static gmmkl_status check_start_fits(gmmkl_context *ctx, const gk_fit_plan *plan, size_t start_k) {
  const char *start = gk_option_name(ctx, GK_START);
  for (size_t i = 0; start_k > 0 && i < plan->count; i++)
    if (plan->families[i].k != start_k)
      return gk_fail(ctx, GMMKL_MISMATCH, "\"%s\" has %zu component%s, but k is %zu", start,
                     start_k, gk_plural(start_k), plan->families[i].k);
  if (gk_given(plan->options, GK_FIXED) && plan->start_kind == GK_SEARCHED)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                   "\"%s\" keeps parameters as the start has them, so it needs a \"%s\"",
                   gk_option_name(ctx, GK_FIXED), start);
  if (start_k > 0 && plan->starts > 1)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                   "\"%s\" is a single start, so \"%s\" cannot be %zu; leave one of them out",
                   start, gk_option_name(ctx, GK_NSTART), plan->starts);
  return GMMKL_OK;
}

gmmkl_status gk_fit_plan_new(gmmkl_context *ctx, const gmmkl_options *options, gk_fit_plan *plan) {
  *plan = (gk_fit_plan){.options = options,
                        .fixed = gk_read_fixed(options),
                        .ridge = gk_option_number(options, GK_RIDGE),
                        .stopping = {gk_option_number(options, GK_TOL),
                                     (size_t)gk_option_number(options, GK_MAX_ITER)},
                        .criterion = (gk_criterion)gk_option_choice(options, GK_CRITERION, 0),
                        .starts = (size_t)gk_option_number(options, GK_NSTART)};
  size_t start_k = 0;
  GK_TRY(gk_read_start(ctx, plan, &start_k));
  const gmmkl_value implied = {
      .kind = GMMKL_NUMBERS, .count = 1, .numbers = &(const double){(double)start_k}};
  GK_TRY(list_families(
      ctx, start_k > 0 && !gk_given(options, GK_K) ? &implied : gk_option_value(options, GK_K),
      plan));
  return check_start_fits(ctx, plan, start_k);
}

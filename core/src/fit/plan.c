#include "fit/plan.h"

#include "base/memory.h"

/* Every candidate keeps its model until the end. */
enum { MOST_CANDIDATES = 2000 };

static const char *const NAMES[] = {"full", "diagonal", "spherical"};

static gk_fixed read_fixed(const gmmkl_options *options) {
  bool named[3] = {false};
  for (size_t i = 0; i < gk_option_value(options, GK_FIXED)->count; i++)
    named[gk_option_choice(options, GK_FIXED, i)] = true;
  return (gk_fixed){named[0], named[1], named[2]};
}

static void add_candidate(gk_fit_plan *plan, size_t k, const gk_family *family) {
  for (const gk_rules *other = plan->rules; other < plan->rules + plan->count; other++)
    if (other->k == k && other->family == family) return;
  gk_rules *largest = &plan->largest, *added = &plan->rules[plan->count++];
  *added = *largest;
  added->k = k;
  added->family = family;
  largest->k = gk_max(largest->k, k);
  if (!largest->family || !gk_stored_diagonal(family))
    largest->family = gk_family_named(gk_stored_diagonal(family) ? "diagonal" : "full", false);
}

static gmmkl_status list_candidates(gmmkl_context *ctx, const gmmkl_value *k, gk_fit_plan *plan) {
  const gmmkl_options *options = plan->options;
  const gmmkl_value *shared = gk_option_value(options, GK_SHARED);
  const size_t shapes = gk_option_value(options, GK_COVARIANCE)->count,
               most = gk_times(k->count, gk_times(shapes, shared->count));
  if (most > MOST_CANDIDATES)
    return gk_fail(ctx, GMMKL_TOO_LARGE, "the options ask for %zu candidate fits; the limit is %d",
                   most, MOST_CANDIDATES);
  plan->rules = GK_NEW(ctx, gk_rules, most);
  GK_TRY(ctx->status);
  for (size_t shape = 0; shape < shapes; shape++) {
    const char *name = NAMES[gk_option_choice(options, GK_COVARIANCE, shape)];
    for (size_t s = 0; s < shared->count; s++)
      for (size_t i = 0; i < k->count; i++)
        add_candidate(plan, (size_t)k->numbers[i], gk_family_named(name, shared->numbers[s] != 0));
  }
  return GMMKL_OK;
}

static gmmkl_status check_start_fits(gmmkl_context *ctx, const gk_fit_plan *plan, size_t start_k) {
  const char *start = gk_option_name(ctx, GK_START);
  for (size_t i = 0; start_k > 0 && i < plan->count; i++)
    if (plan->rules[i].k != start_k)
      return gk_fail(ctx, GMMKL_MISMATCH, "\"%s\" has %zu component%s, but k is %zu", start,
                     start_k, gk_plural(start_k), plan->rules[i].k);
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
                        .largest = {.fixed = read_fixed(options),
                                    .noise = gk_option_number(options, GK_NOISE) != 0,
                                    .objective.ridge = gk_option_number(options, GK_RIDGE)},
                        .stopping = {gk_option_number(options, GK_TOL),
                                     (size_t)gk_option_number(options, GK_MAX_ITER)},
                        .criterion = (gk_criterion)gk_option_choice(options, GK_CRITERION, 0),
                        .starts = (size_t)gk_option_number(options, GK_NSTART)};
  size_t start_k = 0;
  GK_TRY(gk_read_start(ctx, plan, &start_k));
  const gmmkl_value implied = {
      .kind = GMMKL_NUMBERS, .count = 1, .numbers = &(const double){(double)start_k}};
  GK_TRY(list_candidates(
      ctx, start_k > 0 && !gk_given(options, GK_K) ? &implied : gk_option_value(options, GK_K),
      plan));
  return check_start_fits(ctx, plan, start_k);
}

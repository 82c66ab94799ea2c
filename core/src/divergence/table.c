/* Every method and measure. A new one is a file, a declaration and a row here. */
#include "base/text.h"
#include "divergence/compare.h"
#include "divergence/kl/estimators.h"
#include "divergence/measures/measures.h"

enum { KL = 1U << GK_COST_KL, OVERLAP = 1U << GK_COST_OVERLAP };
enum { PLAIN_DRAWS = 100000, CAP_ON_DRAWS = 100000000 };

static const gk_method methods[] = {
    {"auto", gk_kl_auto, GK_ACCURATE, KL | OVERLAP},
    {"mc", gk_kl_monte_carlo, GK_PLAIN, 0},
    {"va", gk_kl_variational, GK_FORMULA, KL},
    {"unscented", gk_kl_unscented, GK_FORMULA, 0},
    {"gaussian", gk_kl_gaussian, GK_FORMULA, 0},
    {"min", gk_kl_min, GK_FORMULA, 0},
    {"product", gk_kl_product, GK_FORMULA, OVERLAP},
    {"matched", gk_kl_matched, GK_FORMULA, 0},
    {"vub", gk_kl_vub, GK_FORMULA, 0},
    {"durrieu", gk_kl_durrieu, GK_FORMULA, KL | OVERLAP},
    {"lower", gk_kl_lower, GK_FORMULA, KL | OVERLAP},
    {"upper", gk_kl_upper, GK_FORMULA, KL | OVERLAP},
};

static const gk_measure measures[] = {
    {"kl", .bounds = gk_kl_bounds},
    {"jeffreys", .bounds = gk_kl_bounds, .symmetric = true},
    {"js", gk_js, gk_js_bounds, .symmetric = true, .always_integrated = true,
     .ceiling = 0.69314718055994531},
    {"sqrt_js", gk_sqrt_js, gk_js_bounds, .root = true, .symmetric = true, .metric = true,
     .always_integrated = true, .ceiling = 0.83255461115769776},
    {"cs", gk_cauchy_schwarz, .symmetric = true, .own_costs = OVERLAP},
    {"l2", gk_l2, .symmetric = true, .metric = true, .own_costs = OVERLAP},
    {"hellinger", gk_hellinger, gk_squared_hellinger_bounds, .root = true, .symmetric = true,
     .metric = true, .ceiling = 1},
    {"bhattacharyya", gk_bhattacharyya, gk_bhattacharyya_bounds, .symmetric = true},
    {"mw2", gk_mw2, .symmetric = true, .metric = true},
    {"tv", gk_tv, gk_tv_bounds, .symmetric = true, .metric = true, .always_integrated = true,
     .ceiling = 1},
};

const char *gmmkl_method_name(size_t index) {
  return index < GK_COUNT(methods) ? methods[index].name : NULL;
}

const char *gmmkl_measure_name(size_t index) {
  return index < GK_COUNT(measures) ? measures[index].name : NULL;
}

/* Finds an option's word among `count` names. A job without the option gets the first. */
static gmmkl_status look_up(gmmkl_context *ctx, const gmmkl_options *options, gk_option id,
                            size_t index, const char *(*name_at)(size_t), size_t count,
                            size_t *found) {
  const gmmkl_value *value = gk_option_value(options, id);
  *found = 0;
  if (value->kind != GMMKL_WORDS) return GMMKL_OK;
  for (; *found < count; ++*found)
    if (gk_same_ignoring_case(name_at(*found), value->words[index])) return GMMKL_OK;
  gk_text list = {""};
  for (size_t i = 0; i < count; i++) gk_list_add(&list, gk_quote(name_at(i)).text, i, count, "or");
  return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "\"%s\" must be %s, not %s", gk_option_name(ctx, id),
                 list.text, gk_quote(value->words[index]).text);
}

static gmmkl_status check_pairing(gmmkl_context *ctx, const gk_plan *plan) {
  const gk_approach approach = plan->method->approach;
  const bool integrated = plan->measure->bounds != NULL;
  if (!plan->measure->estimator || approach == GK_ACCURATE || (integrated && approach == GK_PLAIN))
    return GMMKL_OK;
  return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "the measure \"%s\" %s, not \"%s\"", plan->measure->name,
                 integrated ? "takes the method \"auto\" or \"mc\""
                            : "is exact, and takes only the method \"auto\"",
                 plan->method->name);
}

gmmkl_status gk_plan_from(gmmkl_context *ctx, const gmmkl_options *options, size_t index,
                          gk_plan *plan) {
  size_t measure = 0, method = 0;
  GK_TRY(look_up(ctx, options, GK_MEASURE, 0, gmmkl_measure_name, GK_COUNT(measures), &measure));
  GK_TRY(look_up(ctx, options, GK_METHOD, index, gmmkl_method_name, GK_COUNT(methods), &method));
  *plan = (gk_plan){&measures[measure], &methods[method],
                    methods[method].approach == GK_PLAIN ? PLAIN_DRAWS : CAP_ON_DRAWS,
                    gk_option_number(options, GK_TOL)};
  if (gk_given(options, GK_DRAWS)) plan->draws = (size_t)gk_option_number(options, GK_DRAWS);
  return check_pairing(ctx, plan);
}

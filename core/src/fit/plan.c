#include "fit/plan.h"

#include <string.h>

#include "base/memory.h"

/* Every candidate keeps its model until the end. */
enum { MOST_CANDIDATES = 2000 };

static const double USUAL_K[] = {1, 2, 3, 4, 5, 6, 7, 8, 9};

static gk_fixed read_fixed(const gmmkl_options *options) {
  bool named[3] = {false};
  for (size_t i = 0; i < gk_option_value(options, GK_FIXED)->count; i++)
    named[gk_option_choice(options, GK_FIXED, i)] = true;
  return (gk_fixed){named[0], named[1], named[2]};
}

/* The option's word number `index`, spelt as in the table. */
static const char *covariance_word(const gmmkl_options *options, size_t index) {
  const gk_option_row *row = gk_option_row_after(options->job, NULL);
  while (row->id != GK_COVARIANCE) row = gk_option_row_after(options->job, row);
  return row->choices[gk_option_choice(options, GK_COVARIANCE, index)];
}

static bool sharing_allows(const gmmkl_options *options, const gk_family *family) {
  const gmmkl_value *shared = &options->given[GK_SHARED];
  for (size_t s = 0; s < shared->count; s++)
    if ((shared->numbers[s] != 0) == family->shared) return true;
  return shared->count == 0;
}

typedef struct {
  const gk_family **each;
  size_t count;
} family_list;

static void add_family(family_list *list, const gk_family *family) {
  for (size_t i = 0; i < list->count; i++)
    if (list->each[i] == family) return;
  list->each[list->count++] = family;
}

static size_t factors_of(const gk_fit_plan *plan, const gk_family *family) {
  if (!gk_has_factors(family)) return 0;
  if (plan->open_factors) return 1;
  return gk_given(plan->options, GK_FACTORS)
             ? (size_t)gk_option_number(plan->options, GK_FACTORS)
             : gk_option_value(plan->options, GK_START)->model->factors;
}

static bool saves_parameters(const gk_fit_plan *plan, const gk_family *family, size_t d) {
  const size_t factors = factors_of(plan, family);
  return factors <= gk_most_factors(d) &&
         gk_family_parameters(family, 1, d, factors) < d * (d + 1) / 2;
}

/* A name is a family for each value of "shared". A code already says whether it shares. */
static gmmkl_status add_named(gmmkl_context *ctx, gk_fit_plan *plan, const char *word, size_t d,
                              family_list *list) {
  const gmmkl_value *shared = gk_option_value(plan->options, GK_SHARED);
  const char *option = gk_option_name(ctx, GK_COVARIANCE);
  if (strcmp(word, "auto") == 0) {
    const gk_family *family = NULL;
    for (size_t i = 0; (family = gk_family_at(i)); i++)
      if (sharing_allows(plan->options, family) &&
          (d <= GMMKL_MAX_FULL_VARIABLES || gk_stored_diagonal(family)) &&
          (!gk_has_factors(family) || saves_parameters(plan, family, d)))
        add_family(list, family);
    plan->automatic = true;
    return GMMKL_OK;
  }
  if (strlen(word) == 1 && d > 1)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                   "\"%s\" is \"%s\", which is for one variable, but there are %zu; use \"%s\"",
                   option, word, d, gk_family_named(word, false)->code);
  for (size_t s = 0; s < shared->count; s++) {
    const gk_family *family = gk_family_named(word, shared->numbers[s] != 0);
    if (!sharing_allows(plan->options, family))
      return gk_fail(
          ctx, GMMKL_BAD_ARGUMENT,
          "\"%s\" is \"%s\", whose covariances are %s, but \"%s\" says otherwise; leave it out",
          option, word, family->shared ? "all the same" : "not all the same",
          gk_option_name(ctx, GK_SHARED));
    if (d > 0 && factors_of(plan, family) > gk_most_factors(d))
      return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                     "%zu variable%s can have at most %zu factors, not %zu; set \"%s\" to \"full\"",
                     d, gk_plural(d), gk_most_factors(d), factors_of(plan, family), option);
    add_family(list, family);
  }
  return GMMKL_OK;
}

static gmmkl_status list_families(gmmkl_context *ctx, gk_fit_plan *plan, bool several_k, size_t d,
                                  family_list *list) {
  const gmmkl_options *options = plan->options;
  size_t room = 0;
  while (gk_family_at(room)) room++;
  *list = (family_list){GK_NEW(ctx, const gk_family *, room), 0};
  GK_TRY(ctx->status);
  for (size_t i = 0; i < options->given[GK_COVARIANCE].count; i++)
    GK_TRY(add_named(ctx, plan, covariance_word(options, i), d, list));
  if (list->count > 0) return GMMKL_OK;
  const bool told_sharing = gk_given(options, GK_SHARED);
  if (gk_given(options, GK_FACTORS)) return add_named(ctx, plan, "factor", d, list);
  if (plan->start_kind != GK_FROM_MODEL)
    return add_named(ctx, plan, (several_k || plan->held) && !told_sharing ? "auto" : "full", d,
                     list);
  static const char *const shapes[] = {"full", "diagonal", "spherical"};
  const gk_family *own = gk_family_of(gk_option_value(options, GK_START)->model);
  return add_named(ctx, plan,
                   !told_sharing         ? own->code
                   : gk_has_factors(own) ? own->name
                                         : shapes[own->shape],
                   d, list);
}

/* Of families that coincide, the first that was asked for stands for all. Under "auto" it is the
 * last that has a name of its own, so that one component is "full" and not "EEE". */
static void add_candidate(gk_fit_plan *plan, size_t k, const gk_family *family, size_t d) {
  gk_rules *largest = &plan->largest, *added = plan->rules;
  largest->k = gk_max(largest->k, k);
  if (!largest->family || !gk_stored_diagonal(family))
    largest->family = gk_family_named(gk_stored_diagonal(family) ? "diagonal" : "full", false);
  for (; added < plan->rules + plan->count; added++) {
    if (added->k != k || !gk_family_contains(added->family, family, k, d) ||
        !gk_family_contains(family, added->family, k, d))
      continue;
    if (!plan->automatic || !(family->shared || family->separate)) return;
    memmove(added, added + 1, (size_t)(plan->rules + --plan->count - added) * sizeof *added);
    break;
  }
  added = &plan->rules[plan->count++];
  *added = *largest;
  added->k = k;
  added->family = family;
  added->factors = factors_of(plan, family);
}

/* `d` is 0 while the variables are unknown. */
gmmkl_status gk_plan_for_variables(gmmkl_context *ctx, gk_fit_plan *plan, size_t d) {
  const size_t implied_k = plan->start_k ? plan->start_k : plan->classes;
  const gmmkl_value implied = {GMMKL_NUMBERS, 1, .numbers = &(const double){(double)implied_k}};
  const gmmkl_value usual = {GMMKL_NUMBERS, GK_COUNT(USUAL_K), .numbers = USUAL_K};
  const gmmkl_value *k = gk_option_value(plan->options, GK_K);
  if (k->count == 0) k = implied_k > 0 ? &implied : &usual;
  plan->open_k = k == &usual && plan->start_kind == GK_SEARCHED;
  bool several_k = false;
  for (size_t i = 1; i < k->count; i++) several_k = several_k || k->numbers[i] != k->numbers[0];
  family_list families;
  GK_TRY(list_families(ctx, plan, several_k, d, &families));
  bool uses_factors = plan->automatic;
  for (size_t f = 0; f < families.count; f++) uses_factors |= gk_has_factors(families.each[f]);
  if (gk_given(plan->options, GK_FACTORS) && !uses_factors)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "\"%s\" needs \"%s\" to be \"factor\"",
                   gk_option_name(ctx, GK_FACTORS), gk_option_name(ctx, GK_COVARIANCE));
  const size_t most = gk_times(k->count, families.count);
  if (most > MOST_CANDIDATES)
    return gk_fail(ctx, GMMKL_TOO_LARGE, "the options ask for %zu candidate fits; the limit is %d",
                   most, MOST_CANDIDATES);
  plan->count = 0;
  plan->largest.family = NULL;
  plan->rules = GK_NEW(ctx, gk_rules, most);
  GK_TRY(ctx->status);
  for (size_t f = 0; f < families.count; f++)
    for (size_t i = 0; i < k->count; i++)
      add_candidate(plan, (size_t)k->numbers[i], families.each[f], d ? d : 2);
  return GMMKL_OK;
}

static gmmkl_status check_start_fits(gmmkl_context *ctx, const gk_fit_plan *plan) {
  const char *start = gk_option_name(ctx, GK_START);
  const size_t start_k = plan->start_k;
  for (const gk_rules *rules = plan->rules; rules < plan->rules + plan->count; rules++) {
    if (start_k > 0 && rules->k != start_k)
      return gk_fail(ctx, GMMKL_MISMATCH, "\"%s\" has %zu component%s, but k is %zu", start,
                     start_k, gk_plural(start_k), rules->k);
    if (rules->k < plan->classes)
      return gk_fail(ctx, GMMKL_MISMATCH, "\"%s\" has %zu different labels, but k is %zu",
                     gk_option_name(ctx, GK_LABELS), plan->classes, rules->k);
  }
  if (gk_given(plan->options, GK_FIXED) && plan->start_kind == GK_SEARCHED)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                   "\"%s\" keeps parameters as the start has them, so it needs a \"%s\"",
                   gk_option_name(ctx, GK_FIXED), start);
  if (plan->start_kind != GK_SEARCHED && plan->starts > 1)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                   "\"%s\" is a single start, so \"%s\" cannot be %zu; leave one of them out",
                   start_k ? start : gk_option_name(ctx, GK_LABELS), gk_option_name(ctx, GK_NSTART),
                   plan->starts);
  return GMMKL_OK;
}

gmmkl_status gk_labelled_plan_new(gmmkl_context *ctx, const gmmkl_options *options,
                                  gk_fit_plan *plan) {
  *plan = (gk_fit_plan){.options = options,
                        .largest = {.fixed = read_fixed(options),
                                    .noise = gk_option_number(options, GK_NOISE) != 0,
                                    .objective.ridge = gk_option_number(options, GK_RIDGE),
                                    .objective.prior_rows = gk_option_number(options, GK_PRIOR)},
                        .stopping = {gk_option_number(options, GK_TOL),
                                     (size_t)gk_option_number(options, GK_MAX_ITER)},
                        .criterion = (gk_criterion)gk_option_choice(options, GK_CRITERION, 0),
                        .starts = (size_t)gk_option_number(options, GK_NSTART)};
  GK_TRY(gk_read_start(ctx, plan));
  plan->open_factors =
      !gk_given(options, GK_FACTORS) &&
      !(plan->start_kind == GK_FROM_MODEL && gk_option_value(options, GK_START)->model->factors);
  GK_TRY(gk_plan_for_variables(ctx, plan, 0));
  return check_start_fits(ctx, plan);
}

gmmkl_status gk_fit_plan_new(gmmkl_context *ctx, const gmmkl_options *options, gk_fit_plan *plan) {
  if (!gk_given(options, GK_LABELS)) return gk_labelled_plan_new(ctx, options, plan);
  return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "\"%s\" is only for a single fit of data in memory",
                 gk_option_name(ctx, GK_LABELS));
}

gmmkl_status gk_extend_plan(gmmkl_context *ctx, size_t k, const gk_fit_plan **plan) {
  const gk_fit_plan *usual = *plan;
  gk_fit_plan *longer = gk_clone(ctx, usual, 1, sizeof *usual);
  gk_rules *rules = gk_enlarge(ctx, usual->rules, usual->count, 2 * usual->count, sizeof *rules);
  GK_TRY(ctx->status);
  longer->rules = rules;
  longer->extended = true;
  for (size_t i = 0; i < usual->count; i++) {
    if (rules[i].k != usual->largest.k) continue;
    rules[longer->count] = rules[i];
    rules[longer->count++].k = k;
  }
  longer->largest.k = k;
  *plan = longer;
  return GMMKL_OK;
}

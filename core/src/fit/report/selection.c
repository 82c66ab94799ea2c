/* The table of a fit's candidates. */
#include "base/table.h"
#include "fit/report/result.h"

static const char *note_for(const gk_candidate_summary *row, bool leads) {
  static const char *const states[GK_CANDIDATE_STATE_COUNT] = {
      [GK_FITTED] = "",
      [GK_FEW_DISTINCT_ROWS] = "skipped: fewer distinct rows than components",
      [GK_FEW_ROWS] = "skipped: too few rows for full covariances",
      [GK_STOPPED_EARLY] = "stopped early: too far behind",
      [GK_BEHIND] = "stopped early: behind after a short search",
      [GK_RULED_OUT] = "skipped: the other fits show that it is out of reach"};
  if (leads && row->narrow != 0)
    return "passed over: its lead comes from tied values or from very few rows";
  if (leads) return "passed over: its lead comes from very few rows";
  return row->state >= 0 && row->state < GK_CANDIDATE_STATE_COUNT ? states[(size_t)row->state] : "";
}

gmmkl_status gk_tabulate(gmmkl_context *ctx, const gk_fit_plan *plan,
                         const gk_candidate_summary *rows, size_t chosen, double n, size_t d,
                         gmmkl_table *table) {
  enum { K, LOGLIK, DF, BIC, AIC, ICL, FACTORS, NUMBERS };
  enum { SHARED, CONVERGED, COLLAPSED, CHOSEN, FLAGS };
  const size_t count = plan->count;
  double *numbers = GK_NEW(ctx, double, NUMBERS * count);
  bool *flags = GK_NEW(ctx, bool, FLAGS * count);
  const char **words = GK_NEW(ctx, const char *, 3 * count);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < count; i++) {
    numbers[K * count + i] = (double)plan->rules[i].k;
    numbers[LOGLIK * count + i] = rows[i].loglik;
    numbers[DF * count + i] = rows[i].df;
    numbers[FACTORS * count + i] = rows[i].factors;
    for (gk_criterion criterion = GK_BIC; criterion <= GK_ICL; criterion++)
      numbers[(BIC + criterion) * count + i] =
          gk_criterion_value(criterion, rows[i].loglik, rows[i].icl_penalty, rows[i].df, n);
    flags[SHARED * count + i] = plan->rules[i].family->shared;
    flags[CONVERGED * count + i] = rows[i].converged != 0;
    flags[COLLAPSED * count + i] = rows[i].collapsed != 0;
    flags[CHOSEN * count + i] = i == chosen;
    words[i] = plan->rules[i].family->name;
    words[2 * count + i] = gk_family_code(plan->rules[i].family, d);
  }
  const double *values = numbers + (BIC + plan->criterion) * count;
  for (size_t i = 0; i < count; i++)
    words[count + i] = note_for(&rows[i], values[i] < values[chosen] - GK_SAME_CRITERION);
  const gmmkl_column columns[] = {{"k", .numbers = numbers + K * count},
                                  {"covariance", .words = words},
                                  {"shared", .flags = flags + SHARED * count},
                                  {"loglik", .numbers = numbers + LOGLIK * count},
                                  {"df", .numbers = numbers + DF * count},
                                  {"AIC", .numbers = numbers + AIC * count},
                                  {"BIC", .numbers = numbers + BIC * count},
                                  {"ICL", .numbers = numbers + ICL * count},
                                  {"converged", .flags = flags + CONVERGED * count},
                                  {"collapsed", .flags = flags + COLLAPSED * count},
                                  {"chosen", .flags = flags + CHOSEN * count},
                                  {"note", .words = words + count},
                                  {"code", .words = words + 2 * count},
                                  {"factors", .numbers = numbers + FACTORS * count}};
  return gk_table_new(ctx, count, columns, GK_COUNT(columns), table);
}

/* Words for a fit's candidates, which its printouts and its picture share. */
#include "base/memory.h"
#include "gmmkl/report.h"
#include "report/page.h"
#include "report/stored.h"

/* Fits of 0.1.0 have no code. */
static gk_text family_label(const gmmkl_node *selection, size_t row) {
  const char *code = gk_cell_word(selection, "code", row);
  const gk_text name =
      gk_print("%s%s", gk_cell_number(selection, "shared", row) == 1 ? "shared " : "",
               gk_cell_word(selection, "covariance", row));
  if (!*code) return name;
  const bool named = strlen(code) == 3 && strstr("VVV EEE VVI EEI VII EII VVF EEF", code);
  return named ? gk_print("%s (%s)", code, name.text) : gk_print("%s", code);
}

static const char *criterion_name(const gmmkl_value *criterion) {
  static const char *const names[] = {"BIC", "AIC", "ICL"};
  if (criterion->kind == GMMKL_ABSENT) return names[0];
  const bool word = criterion->kind == GMMKL_WORDS && criterion->count == 1 && criterion->words[0];
  for (size_t i = 0; word && i < GK_COUNT(names); i++)
    if (gk_same_ignoring_case(criterion->words[0], names[i])) return names[i];
  return NULL;
}

static const char *remark(gmmkl_context *ctx, const gmmkl_node *selection,
                          const gmmkl_candidates *c) {
  static const char prefix[] = "passed over: ";
  size_t best = c->chosen;
  for (size_t i = 0; i < c->count; i++)
    if (c->values[i] < c->values[best]) best = i;
  if (!c->passed_over[best]) return "";
  const char *note = gk_cell_word(selection, "note", best);
  if (strncmp(note, prefix, strlen(prefix)) == 0) note += strlen(prefix);
  return gk_keep_text(ctx,
                      gk_print("k = %g, %s, has the least %s, %.2f, but was passed over: %s.",
                               c->k[best], c->families[best], c->criterion, c->values[best], note)
                          .text);
}

gmmkl_status gmmkl_read_candidates(gmmkl_context *ctx, const gmmkl_node *selection,
                                   const gmmkl_value *criterion, gmmkl_candidates *candidates) {
  gk_begin(ctx);
  const char *name = criterion_name(criterion);
  if (!name)
    return gmmkl_refuse(ctx, GMMKL_BAD_ARGUMENT, "Criterion", "\"BIC\", \"AIC\" or \"ICL\"",
                        gk_describe(criterion).text);
  const size_t count = gk_row_count(selection);
  double *k = GK_NEW(ctx, double, count), *values = GK_NEW(ctx, double, count);
  bool *collapsed = GK_NEW(ctx, bool, count), *passed_over = GK_NEW(ctx, bool, count);
  const char **families = GK_NEW(ctx, const char *, count);
  GK_TRY(ctx->status);
  size_t chosen = 0, chosen_count = 0;
  for (size_t i = 0; i < count; i++) {
    k[i] = gk_cell_number(selection, "k", i);
    values[i] = gk_cell_number(selection, name, i);
    if (!isfinite(k[i] + values[i])) values[i] = NAN;
    collapsed[i] = gk_cell_number(selection, "collapsed", i) == 1;
    families[i] = gk_keep_text(ctx, family_label(selection, i).text);
    if (gk_cell_number(selection, "chosen", i) != 1 || isnan(values[i])) continue;
    chosen = i;
    chosen_count++;
  }
  GK_TRY(ctx->status);
  if (chosen_count != 1 || !gk_cell(selection, "note", 0))
    return gk_fail(ctx, GMMKL_BAD_MODEL,
                   "the fit's table of candidates must be whole, with one that was chosen");
  /* Criteria are printed with two decimals. Without a note, a lower value is that of another
   * criterion than the one that chose. */
  for (size_t i = 0; i < count; i++)
    passed_over[i] =
        round(100 * values[i]) < round(100 * values[chosen]) && *gk_cell_word(selection, "note", i);
  *candidates =
      (gmmkl_candidates){name, count, chosen, k, values, families, collapsed, passed_over, ""};
  candidates->remark = remark(ctx, selection, candidates);
  return ctx->status;
}

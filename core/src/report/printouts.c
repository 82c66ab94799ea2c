/* The printouts of a comparison, of many groups, and of a test. Each leads with its answer. */
#include "gmmkl/report.h"
#include "model/validate.h"
#include "report/sections.h"

enum { MOST_NAMED = 3 }; /* variables in a sentence */

static gk_text verdict(const gmmkl_node *design, bool differ) {
  const bool model = gk_number_of(gk_part_of(design, "model")) > 0;
  return gk_print("%s %s%s", model ? "The sample and the model" : "The samples",
                  differ ? "differ" : "show no clear difference", gk_given_text(design).text);
}

static void write_answer(gk_page *page, const gk_stored_comparison *c) {
  const bool differ = gk_significant_at(c->p_value, c->level);
  gk_write(page, "%s (p = %s), with %s.", verdict(c->design, differ).text,
           gk_p_text(c->p_value).text, gk_scale_text(c).text);
  const gk_text changes = gk_changes_text(c, MOST_NAMED);
  if (differ && *changes.text && c->variable_count > 1)
    gk_write(page, " The difference shows in %s.", changes.text);
  gk_end_paragraph(page);
}

static void write_samples(gk_page *page, const gk_stored_comparison *c) {
  for (size_t side = 0; side < 2; side++) {
    const gk_text size = c->design ? gk_size_text(c->design, side)
                                   : gk_print("n = %s", gk_count_text(c->sizes[side]).text);
    if (gk_same_ignoring_case(c->names[side], c->symbols[side]))
      gk_write(page, "%s: %s\n", c->symbols[side], size.text);
    else
      gk_write(page, "%s: %s (%s)\n", c->symbols[side], c->names[side], size.text);
  }
  gk_write_units(page, c->design);
}

static void write_estimates(gk_page *page, const gk_stored_comparison *c, int digits) {
  const char *x = c->symbols[0], *y = c->symbols[1];
  const gk_text there = gk_print("KL(%s || %s)", x, y), back = gk_print("KL(%s || %s)", y, x);
  const char *labels[] = {there.text, back.text, "Jeffreys (PSI)", "Jensen-Shannon",
                          "Total variation"};
  gk_sheet sheet = {page, .align = "lrr"};
  gk_add_cell(&sheet, "%s", "");
  gk_add_cell(&sheet, "Estimate");
  gk_add_cell(&sheet, "%g%% interval", 100 * c->level);
  for (size_t i = 0; i < gk_min(GK_COUNT(labels), gk_row_count(c->estimates)); i++) {
    gk_add_cell(&sheet, "%s", labels[i]);
    const gk_interval figures = gk_interval_at(c->estimates, i);
    gk_add_interval(&sheet, figures, gk_decimals_for(figures, digits));
  }
  gk_write_sheet(&sheet);
  gk_write(page, "Divergences are in nats; Jensen-Shannon is at most 0.693.\n");
  const bool forward = isinf(gk_interval_at(c->estimates, GK_ROW_KL).high),
             reverse = isinf(gk_interval_at(c->estimates, GK_ROW_KL_REVERSE).high);
  if (!forward && !reverse) return;
  if (forward && reverse)
    gk_write(page, "Each sample has rows where the other");
  else
    gk_write(page, "%s has rows where %s", forward ? x : y, forward ? y : x);
  gk_write(page, " has next to none, so the data set no upper limit to that KL, and its estimate "
                 "may be far too low. Report Jensen-Shannon.");
  gk_end_paragraph(page);
}

static void write_fitted(gk_page *page, const gk_stored_comparison *c, const gmmkl_model *fit) {
  if (fit->d == c->variable_count + gk_count_of(gk_part_of(c->design, "given"))) return;
  gk_text names = {""};
  if (fit->d > MOST_NAMED) names = gk_print("the %zu that are measurements", fit->d);
  for (size_t j = 0; fit->d <= MOST_NAMED && j < fit->d; j++)
    gk_list_add(&names, gk_shown_name(page->ctx, fit, j), j, fit->d, "and");
  gk_write(page, "\nAll variables count above. The fitted mixtures describe only %s.", names.text);
  gk_end_paragraph(page);
}

static gmmkl_status write_comparison(gk_page *page, const gmmkl_node *result,
                                     const gmmkl_model *const *fits, int digits) {
  gk_stored_comparison c;
  GK_TRY(gk_read_comparison(page->ctx, result, &c));
  for (size_t side = 0; fits && side < 2; side++) GK_TRY(gk_check_model(page->ctx, fits[side]));
  write_answer(page, &c);
  gk_write(page, "\n");
  write_samples(page, &c);
  gk_write(page, "\n");
  write_estimates(page, &c, digits);
  gk_write_variables(page, &c, digits);
  gk_write_pairs(page, &c);
  GK_TRY(gk_write_clusters(page, &c, fits));
  if (fits) write_fitted(page, &c, fits[0]);
  return GMMKL_OK;
}

static gmmkl_status write_groups(gk_page *page, const gmmkl_node *result, int digits) {
  gk_stored_groups groups;
  GK_TRY(gk_read_groups(page->ctx, result, &groups));
  const gk_stored_comparison *first = groups.each;
  gk_sheet sheet = {page, .align = "lrrrrrl"};
  const gk_text interval = gk_print("%g%% interval", 100 * first->level);
  const char *heads[] = {"Group", "Size", "Overlap", "KL", interval.text, "p", "Differs in"};
  for (size_t j = 0; j < GK_COUNT(heads); j++) gk_add_cell(&sheet, "%s", heads[j]);
  const gk_stored_comparison *furthest = first;
  for (const gk_stored_comparison *c = first; c < first + groups.count; c++) {
    const double tv = gk_interval_at(c->estimates, GK_ROW_TV).estimate;
    if (tv > gk_interval_at(furthest->estimates, GK_ROW_TV).estimate) furthest = c;
    gk_add_cell(&sheet, "%s", c->names[0]);
    gk_add_cell(&sheet, "%s", gk_size_text(c->design, 0).text);
    gk_add_cell(&sheet, "%.0f%%", 100 * (1 - tv));
    gk_add_interval(&sheet, gk_interval_at(c->estimates, GK_ROW_KL), digits);
    gk_add_cell(&sheet, "%s", gk_p_text(c->p_value).text);
    gk_add_cell(&sheet, "%s",
                gk_significant_at(c->p_value, c->level) ? gk_changes_text(c, 1).text : "");
  }
  gk_write(page, "%s.", gk_groups_text(&groups).text);
  if (groups.differing > 0)
    gk_write(page, " The furthest is %s, with %s.", gk_quote(furthest->names[0]).text,
             gk_scale_text(furthest).text);
  gk_end_paragraph(page);
  gk_write(page, "\nReference: %s (%s)\n", first->names[1], gk_size_text(first->design, 1).text);
  gk_write_units(page, first->design);
  gk_write(page, "\n");
  gk_write_sheet(&sheet);
  gk_write(page, "KL is that of the group from the reference, in nats. The p-values do not allow "
                 "for the number of groups. Each group's own result is in \"comparisons\".");
  if (groups.unbounded)
    gk_write(page, " A KL with no upper limit may be far too low, so report the overlap.");
  gk_end_paragraph(page);
  return GMMKL_OK;
}

/* What differs at the 5% level, the clearest first. */
static gmmkl_status write_findings(gk_page *page, const gk_stored_test *test) {
  size_t *order = NULL, count = 0;
  GK_TRY(gk_rank_rows(page->ctx, test->aspects, "statistic", 0.95, &order, &count));
  if (count > 0)
    gk_write(page, " They differ most in %s.",
             gk_names_text(test->aspects, "aspect", order, gk_min(count, 2), 2).text);
  GK_TRY(gk_rank_rows(page->ctx, test->variables, "statistic", 0.95, &order, &count));
  if (count > 0 && gk_row_count(test->variables) > 1)
    gk_write(page, " The difference shows in %s.",
             gk_names_text(test->variables, "variable", order, count, GK_MOST_LISTED).text);
  return GMMKL_OK;
}

static gmmkl_status write_test(gk_page *page, const gmmkl_node *result) {
  gk_stored_test test;
  GK_TRY(gk_read_test(page->ctx, result, &test));
  const gmmkl_node *groups = gk_part_of(test.design, "groups");
  const bool differ = gk_significant_at(test.p_value, 0.95);
  gk_write(page, "%s at the 5%% level (p = %s).", verdict(test.design, differ).text,
           gk_p_text(test.p_value).text);
  /* The aspects of 0.2.0 are no phrases. */
  if (differ && test.design) GK_TRY(write_findings(page, &test));
  gk_end_paragraph(page);
  if (groups) gk_write(page, "\n");
  for (size_t g = 0; g < gk_count_of(groups); g++)
    gk_write(page, "%s: %s\n", gk_word_of(gk_item_of(groups, g)),
             gk_size_text(test.design, g).text);
  gk_write_units(page, test.design);
  return GMMKL_OK;
}

gmmkl_status gmmkl_report(gmmkl_context *ctx, const gmmkl_node *result,
                          const gmmkl_model *const *fits, const gmmkl_value *digits,
                          const char **text) {
  gk_begin(ctx);
  const bool number = digits->kind == GMMKL_NUMBERS && digits->count == 1;
  const double shown = digits->kind == GMMKL_ABSENT ? 3 : number ? digits->numbers[0] : 0;
  if (!(shown >= 1 && shown <= 22) || shown != floor(shown))
    return gmmkl_refuse(ctx, GMMKL_BAD_ARGUMENT, "digits", "a whole number from 1 to 22",
                        gk_describe(digits).text);
  gk_page page = {.ctx = ctx};
  if (gk_part_of(result, "null"))
    GK_TRY(write_test(&page, result));
  else if (gk_part_of(result, "comparisons"))
    GK_TRY(write_groups(&page, result, (int)shown));
  else
    GK_TRY(write_comparison(&page, result, fits, (int)shown));
  *text = page.text;
  return ctx->status;
}

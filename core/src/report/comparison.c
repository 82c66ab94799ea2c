/* The printout of a comparison. */
#include <math.h>

#include "gmmkl/report.h"
#include "report/page.h"
#include "report/stored.h"

enum { MOST_LISTED = 10 };

/* One number of decimals for the three, set by the largest. */
static void add_interval(gk_sheet *sheet, gk_interval figures, int digits) {
  const double largest =
      fmax(fmax(figures.estimate, isinf(figures.high) ? 0 : figures.high), 1e-12);
  const int decimals = (int)fmax(0, digits - 1 - floor(log10(largest)));
  gk_add_cell(sheet, "%s", gk_fixed(figures.estimate, decimals).text);
  gk_add_cell(sheet, "%s to %s", gk_fixed(figures.low, decimals).text,
              gk_fixed(figures.high, decimals).text);
}

static void write_estimates(gk_page *page, const gk_stored_comparison *c, int digits) {
  const char *x = c->symbols[0], *y = c->symbols[1];
  const gk_text labels[] = {gk_print("KL(%s || %s)", x, y),
                            gk_print("KL(%s || %s)", y, x),
                            {"Jeffreys"},
                            {"Jensen-Shannon"}};
  gk_sheet sheet = {page, "lrr", 2, {"", "Estimate"}};
  gk_add_cell(&sheet, "%g%% interval", 100 * c->level);
  for (size_t i = 0; i < GK_COUNT(labels); i++) {
    gk_add_cell(&sheet, "%s", labels[i].text);
    add_interval(&sheet, gk_interval_at(c->estimates, i), digits);
  }
  gk_write_sheet(&sheet);
  gk_write(page, "\nDivergences are in nats; Jensen-Shannon is at most 0.693.\n");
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

static gmmkl_status write_differing(gk_page *page, const gk_stored_comparison *c, bool variables,
                                    int digits) {
  const gmmkl_node *table = variables ? c->variables : c->components;
  size_t *order = NULL, count = 0;
  GK_TRY(gk_rank_rows(page->ctx, table, variables ? "estimate" : "log_ratio", &order));
  const gk_text heads[] = {variables ? gk_print("Estimate")
                                     : gk_print("Share of %s", c->symbols[0]),
                           variables ? gk_print("%g%% interval", 100 * c->level)
                                     : gk_print("Share of %s", c->symbols[1])};
  gk_sheet sheet = {page, "lrrr", 4, {"", heads[0].text, heads[1].text, "Adjusted p"}};
  for (size_t i = 0; i < gk_row_count(table); i++) {
    const size_t row = order[i];
    if (!gk_differs(table, row, c->level) || ++count > MOST_LISTED) continue;
    if (variables) {
      gk_add_cell(&sheet, "%s", gk_cell_word(table, "variable", row));
      add_interval(&sheet, gk_interval_at(table, row), digits);
    } else {
      gk_add_cell(&sheet, "%zu", row + 1);
      gk_add_cell(&sheet, "%.1f%%", 100 * gk_cell_number(table, "share_x", row));
      gk_add_cell(&sheet, "%.1f%%", 100 * gk_cell_number(table, "share_y", row));
    }
    gk_add_cell(&sheet, "%.2g", gk_cell_number(table, "p_adjusted", row));
  }
  if (variables)
    gk_write(page, "\nVariables that differ, with the KL(%s || %s) of each alone", c->symbols[0],
             c->symbols[1]);
  else
    gk_write(page, "\nComponents that differ in share, mean or covariance");
  gk_write(page, ": %zu of %zu\n", count, gk_row_count(table));
  if (count > 0) gk_write_sheet(&sheet);
  if (count > MOST_LISTED) gk_write(page, "The result's tables hold the rest.\n");
  return GMMKL_OK;
}

gmmkl_status gmmkl_report(gmmkl_context *ctx, const gmmkl_node *result, const gmmkl_value *digits,
                          const char **text) {
  gk_begin(ctx);
  gk_stored_comparison c;
  GK_TRY(gk_read_comparison(ctx, result, &c));
  const bool number = digits->kind == GMMKL_NUMBERS && digits->count == 1;
  const double shown = digits->kind == GMMKL_ABSENT ? 3 : number ? digits->numbers[0] : 0;
  if (!(shown >= 1 && shown <= 22) || shown != floor(shown))
    return gmmkl_refuse(ctx, GMMKL_BAD_ARGUMENT, "digits", "a whole number from 1 to 22",
                        gk_describe(digits).text);
  gk_page page = {.ctx = ctx};
  gk_write(&page, "Comparison of two samples\n");
  for (size_t side = 0; side < 2; side++)
    gk_write(&page, "%s: %s (n = %s)\n", c.symbols[side], c.names[side],
             gk_count_text(c.sizes[side]).text);
  gk_write(&page, "\n");
  write_estimates(&page, &c, (int)shown);
  gk_write(&page, "Test of no difference: p = %.2g (%s permutations).\n", c.p_value,
           gk_count_text(c.permutations).text);
  GK_TRY(write_differing(&page, &c, true, (int)shown));
  GK_TRY(write_differing(&page, &c, false, (int)shown));
  *text = page.text;
  return ctx->status;
}

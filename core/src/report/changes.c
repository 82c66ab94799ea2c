/* Where two samples differ: in variables, in pairs of them, and in clusters. */
#include "base/memory.h"
#include "base/sort.h"
#include "report/sections.h"

enum { MOST_PAIRS = 5, PLACE_VARIABLES = 2 };

static const char *variable_name(const gk_stored_comparison *c, size_t row) {
  return gk_cell_word(c->variables, "variable", row);
}

gk_text gk_names_text(const gmmkl_node *table, const char *column, const size_t *rows, size_t count,
                      size_t most) {
  gk_text list = {""};
  const size_t named = count > most + 1 ? most : count, items = named + (count > named);
  for (size_t i = 0; i < named; i++)
    gk_list_add(&list, gk_cell_word(table, column, rows[i]), i, items, "and");
  if (count > named)
    gk_list_add(&list, gk_print("%zu more", count - named).text, named, items, "and");
  return list;
}

gk_text gk_changes_text(const gk_stored_comparison *c, size_t most) {
  if (c->differing > 0 || !gk_differs(c->pairs, 0, c->level))
    return gk_names_text(c->variables, "variable", c->ranking, c->differing, most);
  return gk_print("how %s and %s go together", gk_cell_word(c->pairs, "first", 0),
                  gk_cell_word(c->pairs, "second", 0));
}

static gk_text direction(const gk_stored_comparison *c, size_t row) {
  const char *level = gk_cell_word(c->variables, "level", row);
  for (size_t i = 0; *level && i < gk_row_count(c->levels); i++)
    if (strcmp(gk_cell_word(c->levels, "variable", i), variable_name(c, row)) == 0 &&
        strcmp(gk_cell_word(c->levels, "level", i), level) == 0)
      return gk_print("%s: %s against %s", level,
                      gk_percent(gk_cell_number(c->levels, "share_x", i)).text,
                      gk_percent(gk_cell_number(c->levels, "share_y", i)).text);
  const double shift = gk_cell_number(c->variables, "shift", row);
  if (isnan(shift)) return gk_print("%s", "");
  /* A Gaussian's shift alone gives a Jeffreys divergence of its square. But with covariates that
   * divergence is on the scale of the residuals, and the shift is not. */
  const bool minor = !*gk_given_text(c->design).text && gk_differs(c->variables, row, c->level) &&
                     shift * shift < gk_cell_number(c->variables, "jeffreys", row) / 4;
  if (fabs(shift) <= 0.005) return gk_print("%s", minor ? "spread or shape" : "");
  if (minor) return gk_print("spread or shape (%+.2f sd)", shift);
  return gk_print("%.2f sd %s", fabs(shift), shift < 0 ? "lower" : "higher");
}

static void write_gaps(gk_page *page, const gk_stored_comparison *c) {
  size_t count = 0;
  for (size_t row = 0; row < c->variable_count; row++) {
    const double p_value = gk_cell_number(c->variables, "p_missing", row);
    if (!gk_significant_at(p_value, c->level) || ++count > GK_MOST_LISTED) continue;
    gk_write(page, "%s%s is missing in %s of %s and %s of %s (adjusted p = %s).",
             count == 1 ? "\n" : "", variable_name(c, row),
             gk_percent(gk_cell_number(c->variables, "missing_x", row)).text, c->symbols[0],
             gk_percent(gk_cell_number(c->variables, "missing_y", row)).text, c->symbols[1],
             gk_p_text(p_value).text);
    gk_end_paragraph(page);
  }
  if (count > GK_MOST_LISTED)
    gk_write(page, "The share that is missing differs in %zu more.\n", count - GK_MOST_LISTED);
}

void gk_write_variables(gk_page *page, const gk_stored_comparison *c, int digits) {
  /* The rest of a wide table would be noise. */
  const size_t count = c->variable_count <= GK_MOST_LISTED ? c->variable_count
                                                           : gk_min(c->differing, GK_MOST_LISTED);
  if (c->differing == 0)
    gk_write(page, "\nNo variable differs clearly by itself%s\n", count > 0 ? ":" : ".");
  else
    gk_write(page, "\nVariables that differ by themselves, %zu of %zu%s:\n", c->differing,
             c->variable_count,
             count < c->differing   ? gk_print(" (the largest %zu)", count).text
             : count > c->differing ? " (*)"
                                    : "");
  const int decimals = gk_decimals_for(gk_interval_at(c->variables, c->ranking[0]), digits);
  gk_sheet sheet = {page, .align = "llrrrr"};
  gk_add_cell(&sheet, "%s", "");
  gk_add_cell(&sheet, "%s against %s", c->symbols[0], c->symbols[1]);
  gk_add_cell(&sheet, "PSI");
  gk_add_cell(&sheet, "KL");
  gk_add_cell(&sheet, "%g%% interval", 100 * c->level);
  gk_add_cell(&sheet, "Adj. p");
  for (size_t i = 0; i < count; i++) {
    const size_t row = c->ranking[i];
    const double psi = gk_cell_number(c->variables, "jeffreys", row);
    gk_add_cell(&sheet, "%s%s", variable_name(c, row),
                i < c->differing && count > c->differing ? "*" : "");
    gk_add_cell(&sheet, "%s", direction(c, row).text);
    gk_add_cell(&sheet, "%s", isnan(psi) ? "" : gk_fixed(psi, decimals).text);
    gk_add_interval(&sheet, gk_interval_at(c->variables, row), decimals);
    gk_add_cell(&sheet, "%s", gk_p_text(gk_cell_number(c->variables, "p_adjusted", row)).text);
  }
  if (count > 0) gk_write_sheet(&sheet);
  write_gaps(page, c);
}

void gk_write_pairs(gk_page *page, const gk_stored_comparison *c) {
  if (!gk_differs(c->pairs, 0, c->level)) return;
  gk_write(page, "\nPairs that go together differently:\n");
  gk_sheet sheet = {page, .align = "lrrr"};
  gk_add_cell(&sheet, "%s", "");
  gk_add_cell(&sheet, "Correlation in %s", c->symbols[0]);
  gk_add_cell(&sheet, "In %s", c->symbols[1]);
  gk_add_cell(&sheet, "Adj. p");
  for (size_t row = 0; row < MOST_PAIRS && gk_differs(c->pairs, row, c->level); row++) {
    gk_add_cell(&sheet, "%s and %s", gk_cell_word(c->pairs, "first", row),
                gk_cell_word(c->pairs, "second", row));
    for (size_t side = 0; side < 2; side++) {
      const double r = gk_cell_number(c->pairs, side == 0 ? "cor_x" : "cor_y", row);
      gk_add_cell(&sheet, "%s", isnan(r) ? "" : gk_fixed(r, 2).text);
    }
    gk_add_cell(&sheet, "%s", gk_p_text(gk_cell_number(c->pairs, "p_adjusted", row)).text);
  }
  gk_write_sheet(&sheet);
}

static double cluster_centre(const gk_stored_comparison *c, const gmmkl_model *fit, size_t cluster,
                             size_t j) {
  double sum = 0, weight = 0;
  for (size_t i = 0; i < fit->k; i++) {
    const double own = gk_cell_number(c->components, "cluster", i);
    if (isnan(own) ? i != cluster : own != (double)(cluster + 1)) continue;
    sum += fit->weights[i] * fit->means[i * fit->d + j];
    weight += fit->weights[i];
  }
  return sum / weight;
}

/* A cluster's means of the variables in which it lies furthest from the middle of a fit. */
static gmmkl_status find_place(gmmkl_context *ctx, const gk_stored_comparison *c,
                               const gmmkl_model *fit, size_t cluster, gk_text *place) {
  double *keys = GK_NEW(ctx, double, fit->d);
  size_t *order = GK_NEW(ctx, size_t, fit->d);
  GK_TRY(ctx->status);
  for (size_t j = 0; j < fit->d; j++) {
    const gk_spread whole = gk_spread_of(fit, j);
    keys[j] = fmin(-fabs(cluster_centre(c, fit, cluster, j) - whole.mean) / whole.sd, 0);
  }
  GK_TRY(gk_order(ctx, keys, fit->d, order));
  for (size_t i = 0; i < gk_min(fit->d, PLACE_VARIABLES); i++) {
    const size_t j = order[i];
    /* To a tenth of the variable's spread, whatever its offset. */
    const int decimals = (int)fmin(fmax(1 - floor(log10(gk_spread_of(fit, j).sd)), 0), 20);
    *place = gk_print("%s%s%s %s", place->text, i > 0 ? ", " : "", gk_shown_name(ctx, fit, j),
                      gk_fixed(cluster_centre(c, fit, cluster, j), decimals).text);
  }
  return GMMKL_OK;
}

static void add_shares(gk_sheet *sheet, const gk_stored_comparison *c, size_t row) {
  const gmmkl_node *table = c->clusters;
  const double p_share = gk_cell_number(table, "p_share", row);
  const gk_interval ratio = gk_interval_at(table, row);
  gk_add_cell(sheet, "%s%%", gk_fixed(100 * gk_cell_number(table, "share_x", row), 1).text);
  gk_add_cell(sheet, "%s%%", gk_fixed(100 * gk_cell_number(table, "share_y", row), 1).text);
  const gk_text limits = gk_print(
      "%s (%s to %s)", gk_significant(exp(gk_cell_number(table, "log_ratio", row)), 2).text,
      gk_significant(exp(ratio.low), 2).text, gk_significant(exp(ratio.high), 2).text);
  gk_add_cell(sheet, "%s", isnan(ratio.low) ? "" : limits.text);
  const bool share = gk_significant_at(p_share, c->level);
  gk_add_cell(sheet, "%s", isnan(p_share) ? "" : share ? "share" : "shape");
  const double p_value = share ? p_share : gk_cell_number(table, "p_adjusted", row);
  gk_add_cell(sheet, "%s", p_value < 1e-4 ? "<0.0001" : gk_p_text(p_value).text);
}

gmmkl_status gk_write_clusters(gk_page *page, const gk_stored_comparison *c,
                               const gmmkl_model *const *fits) {
  const size_t count = gk_row_count(c->clusters);
  size_t *order = NULL, differing = 0, shapes = 0;
  if (count < 2) return GMMKL_OK;
  GK_TRY(gk_rank_rows(page->ctx, c->clusters, "log_ratio", c->level, &order, &differing));
  gk_write(page, "\n%ss that differ, %zu of %zu%s\n", c->cluster_word, differing, count,
           differing > 0 ? ":" : ".");
  if (differing == 0) return GMMKL_OK;
  gk_sheet sheet = {page, .align = "rlrrrlr"};
  const gk_text x = gk_print("Of %s", c->symbols[0]), y = gk_print("Of %s", c->symbols[1]);
  const char *heads[] = {"", "Centre", x.text, y.text, "Ratio", "Change", "Adj. p"};
  for (size_t j = 0; j < GK_COUNT(heads); j++) gk_add_cell(&sheet, "%s", heads[j]);
  for (size_t i = 0; i < gk_min(differing, GK_MOST_LISTED); i++) {
    const size_t row = order[i], side = gk_cell_number(c->clusters, "log_ratio", row) < 0;
    gk_text place = {""};
    if (fits) GK_TRY(find_place(page->ctx, c, fits[side], row, &place));
    gk_add_cell(&sheet, "%zu", row + 1);
    gk_add_cell(&sheet, "%s", place.text);
    add_shares(&sheet, c, row);
    shapes += !gk_significant_at(gk_cell_number(c->clusters, "p_share", row), c->level);
  }
  gk_write_sheet(&sheet);
  if (!gk_cell(c->clusters, "p_share", 0))
    gk_write(page, "Each differs in share, mean or covariance.\n");
  else if (shapes > 0)
    gk_write(page, "A change of shape is one of place or spread, with no clear change of share.\n");
  return GMMKL_OK;
}

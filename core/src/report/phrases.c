/* What several printouts say alike. */
#include "report/sections.h"

const char *gk_shown_name(gmmkl_context *ctx, const gmmkl_model *model, size_t j) {
  if (model->names && model->names[j] && *model->names[j]) return model->names[j];
  const bool r = ctx->host.spelling == GMMKL_SPELL_R;
  if (r && model->d == 1) return "x";
  return gk_keep_text(ctx, gk_print("%s%zu", r ? "x" : "Variable ", j + 1).text);
}

gk_spread gk_spread_of(const gmmkl_model *model, size_t j) {
  const size_t d = model->d;
  double mean = 0, variance = 0;
  for (size_t c = 0; c < model->k; c++) mean += model->weights[c] * model->means[c * d + j];
  for (size_t c = 0; c < model->k; c++) {
    const double own = model->covariances[model->diagonal ? c * d + j : (c * d + j) * d + j];
    variance += model->weights[c] * (own + pow(model->means[c * d + j] - mean, 2));
  }
  return (gk_spread){mean, sqrt(variance)};
}

int gk_decimals_for(gk_interval figures, int digits) {
  const double largest = fmax(figures.estimate, isinf(figures.high) ? 0 : figures.high);
  /* A divergence below a thousandth of a nat is as good as none. */
  return (int)fmax(0, digits - 1 - floor(log10(fmax(largest, 1e-2))));
}

gk_text gk_scale_text(const gk_stored_comparison *c) {
  const gk_interval tv = gk_interval_at(c->estimates, GK_ROW_TV),
                    kl = gk_interval_at(c->estimates, GK_ROW_KL);
  /* The limits are rounded outwards, lest they claim none or all. */
  const double least = floor(100 * (1 - tv.high) + 1e-9);
  if (tv.estimate < 0.005 && gk_significant_at(c->p_value, c->level))
    return gk_print("overlap at least %.0f%% (%g%% confidence)", least, 100 * c->level);
  if (!isnan(tv.estimate))
    return gk_print("overlap %.0f%% (%g%% interval %.0f%% to %.0f%%)", 100 * (1 - tv.estimate),
                    100 * c->level, least, ceil(100 * (1 - tv.low) - 1e-9));
  return gk_print("KL %s (%g%% interval %s)", gk_fixed(kl.estimate, 2).text, 100 * c->level,
                  gk_limits_text(kl, 2).text);
}

gk_text gk_limits_text(gk_interval figures, int decimals) {
  return gk_print("%s to %s", gk_fixed(figures.low, decimals).text,
                  gk_fixed(figures.high, decimals).text);
}

void gk_add_interval(gk_sheet *sheet, gk_interval figures, int decimals) {
  gk_add_cell(sheet, "%s", gk_fixed(figures.estimate, decimals).text);
  gk_add_cell(sheet, "%s", gk_limits_text(figures, decimals).text);
}

gk_text gk_groups_text(const gk_stored_groups *groups) {
  return gk_print("%zu of %zu groups %s from %s%s", groups->differing, groups->count,
                  groups->differing == 1 ? "differs" : "differ",
                  gk_quote(groups->each->names[1]).text, gk_given_text(groups->each->design).text);
}

gk_text gk_given_text(const gmmkl_node *design) {
  const gmmkl_node *given = gk_part_of(design, "given");
  gk_text names = {""};
  for (size_t i = 0; i < gk_count_of(given); i++)
    gk_list_add(&names, gk_word_of(gk_item_of(given, i)), i, gk_count_of(given), "and");
  return *names.text ? gk_print(" given %s", names.text) : names;
}

void gk_write_units(gk_page *page, const gmmkl_node *design) {
  const char *units = gk_word_of(gk_part_of(design, "units"));
  const double paired = gk_number_of(gk_part_of(design, "paired"));
  if (strcmp(units, "stretches") == 0)
    gk_write(page, "The rows are in time order and depend on their neighbours, so stretches of "
                   "rows are the units.");
  else if (strcmp(units, "subjects") != 0)
    return;
  else if (paired > 0)
    gk_write(page, "Subjects are the units, and %s paired across conditions.",
             paired > 1 ? gk_print("%s are", gk_count_text(paired).text).text : "1 is");
  else
    gk_write(page, "Subjects are the units, and none is paired.");
  gk_end_paragraph(page);
}

gk_text gk_size_text(const gmmkl_node *design, size_t group) {
  const double rows = gk_number_of(gk_item_of(gk_part_of(design, "rows"), group)),
               effective = gk_number_of(gk_item_of(gk_part_of(design, "effective"), group)),
               subjects = gk_number_of(gk_item_of(gk_part_of(design, "subjects"), group));
  if (gk_number_of(gk_part_of(design, "model")) == (double)(group + 1)) return gk_print("a model");
  const gk_text used = gk_print("%s rows", gk_count_text(rows).text);
  if (subjects > 0)
    return gk_print("%s subject%s, %s", gk_count_text(subjects).text, subjects > 1 ? "s" : "",
                    used.text);
  if (!(fabs(effective - rows) >= 1)) return used;
  return gk_print("%s, effective size %s", used.text, gk_count_text(effective).text);
}

/* Divergences with their intervals, and the picture of many groups against one reference. */
#include "picture/draw.h"
#include "report/sections.h"

enum { MOST_TICKS = 24 };

void gk_hold_interval(gk_range *range, gk_interval figures) {
  const double open = isinf(figures.high) ? 1.3 * figures.estimate : figures.high;
  gk_widen(range, (const double[]){figures.estimate, open}, 2);
}

gmmkl_status gk_draw_interval(gk_canvas *canvas, gk_axis axis, double at, gk_interval figures,
                              gk_style point) {
  const size_t panel = canvas->panel_count;
  const gk_panel *p = &canvas->panels[panel - 1];
  const gk_range along = axis == GK_ACROSS ? p->x : p->y, beside = axis == GK_ACROSS ? p->y : p->x;
  const double span = along.high - along.low, tip = fmin(figures.high, along.high - 0.01 * span);
  const double barb = tip - 0.03 * span, flare = fmin(0.02 * (beside.high - beside.low), 0.3);
  /* The point, the line, and the head of an arrow. */
  const double lengths[] = {figures.estimate, figures.low, tip, NAN, barb, tip, barb},
               places[] = {at, at, at, NAN, at - flare, at, at + flare};
  const double *x = axis == GK_ACROSS ? lengths : places, *y = axis == GK_ACROSS ? places : lengths;
  const gk_style line = {"line", point.colour, 1, point.tint, .size = 1.4};
  GK_TRY(gk_add_shape(canvas, panel, line, figures.high > along.high ? 6 : 2, x + 1, y + 1));
  return gk_add_shape(canvas, panel, point, 1, x, y);
}

/* A group that differs gets the colour of the variable that moved most. The palette goes to the
 * first variables to do so, which are kept in `leaders`. */
static gmmkl_status style_group(gk_canvas *canvas, const gk_stored_comparison *c,
                                const char **leaders, gk_style *style) {
  const bool differs = gk_significant_at(c->p_value, c->level);
  *style = gk_finding_style(differs);
  if (!differs || c->differing == 0 || c->variable_count == 1) return GMMKL_OK;
  const char *leader = gk_cell_word(c->variables, "variable", c->ranking[0]);
  size_t i = 0;
  while (i < GK_COLOURS && leaders[i] && strcmp(leaders[i], leader) != 0) i++;
  if (i == GK_COLOURS) return GMMKL_OK;
  *style = (gk_style){"points", i + 1, .size = 1.1, .marker = "series"};
  if (leaders[i]) return GMMKL_OK;
  leaders[i] = leader;
  return gk_add_key(canvas, *style, gk_print("Differs most in %s", leader).text);
}

gmmkl_status gk_draw_groups(gk_canvas *canvas, const gmmkl_node *result) {
  gk_stored_groups groups;
  GK_TRY(gk_read_groups(canvas->ctx, result, &groups));
  const gk_stored_comparison *each = groups.each;
  const size_t row = groups.unbounded ? GK_ROW_JS : GK_ROW_KL;
  const gk_text ylab = gk_print("%s, with %g%% interval",
                                groups.unbounded ? "Jensen-Shannon" : "KL", 100 * each->level);
  gk_panel *panel = gk_add_panel(canvas, "", ylab.text);
  for (size_t g = 0; g < groups.count; g++)
    gk_hold_interval(&panel->y, gk_interval_at(each[g].estimates, row));
  panel->x = (gk_range){0.5, (double)groups.count + 0.5};
  panel->y = gk_padded(panel->y);
  const char *leaders[GK_COLOURS] = {0};
  for (size_t g = 0; g < groups.count; g++) {
    const double at = (double)g + 1;
    gk_style style;
    GK_TRY(style_group(canvas, &each[g], leaders, &style));
    GK_TRY(gk_draw_interval(canvas, GK_UP, at, gk_interval_at(each[g].estimates, row), style));
    if (g % gk_ceil_div(groups.count, MOST_TICKS) == 0)
      GK_TRY(gk_add_tick(canvas, 1, GK_ACROSS, at, each[g].names[0]));
  }
  canvas->subtitle = gk_groups_text(&groups);
  if (groups.differing == groups.count) return GMMKL_OK;
  return gk_add_key(canvas, gk_finding_style(false), "No clear difference");
}

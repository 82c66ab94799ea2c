/* A comparison's summary: how much the samples differ, and where. */
#include "model/data.h"
#include "picture/draw.h"
#include "picture/histogram.h"
#include "report/sections.h"

enum {
  MOST_ROWS = 8,   /* of variables or levels, whose names a small panel can hold */
  MOST_PANELS = 4, /* of variables, unless they are chosen */
  PAIR_DOTS = 400  /* of each sample */
};

typedef struct {
  gmmkl_context *ctx;
  gk_canvas *canvas;
  const gk_stored_comparison *c;
  const gmmkl_scene *scene;
} summary;

/* The values of x, and then of y. */
typedef struct {
  size_t counts[2], count;
  double *values;
} two_samples;

static gmmkl_status draw_divergences(const summary *s) {
  const gk_stored_comparison *c = s->c;
  const size_t count = gk_min(c->variable_count, MOST_ROWS);
  const gk_text part = gk_print("; top %zu of %zu", count, c->variable_count),
                xlab = gk_print("KL, %g%% interval%s", 100 * c->level,
                                count < c->variable_count ? part.text : "");
  gk_panel *panel = gk_add_panel(s->canvas, xlab.text, "");
  for (size_t i = 0; i < count; i++)
    gk_hold_interval(&panel->x, gk_interval_at(c->variables, c->ranking[i]));
  panel->x = gk_padded(panel->x);
  panel->y = (gk_range){0.4 - (double)count, 0.6};
  const gk_style zero = {"line", .dash = 1, .tint = 0.8, .size = 1};
  GK_TRY(gk_add_shape(s->canvas, 1, zero, 2, (double[]){0, 0},
                      (double[]){panel->y.low, panel->y.high}));
  for (size_t i = 0; i < count; i++) {
    const size_t row = c->ranking[i];
    GK_TRY(gk_draw_interval(s->canvas, GK_ACROSS, -(double)i, gk_interval_at(c->variables, row),
                            gk_finding_style(i < c->differing)));
    GK_TRY(
        gk_add_tick(s->canvas, 1, GK_UP, -(double)i, gk_cell_word(c->variables, "variable", row)));
  }
  if (c->differing >= count) return GMMKL_OK;
  return gk_add_key(s->canvas, gk_finding_style(false), "No clear difference");
}

static gmmkl_status read_points(const summary *s, size_t column, two_samples *rows) {
  gmmkl_data sets[2] = {{0}};
  for (size_t side = 0; side < s->scene->data_count; side++)
    GK_TRY(gk_columns_for(s->ctx, gk_variables_of(s->scene->models[0]), &s->scene->data[side],
                          &sets[side]));
  *rows = (two_samples){
      {sets[0].rows, sets[1].rows}, 0, GK_NEW(s->ctx, double, sets[0].rows + sets[1].rows)};
  GK_TRY(s->ctx->status);
  for (size_t side = 0; side < 2; side++)
    for (size_t i = 0; i < sets[side].rows; i++)
      rows->values[rows->count++] = sets[side].columns[column][gk_position(&sets[side], i)];
  return GMMKL_OK;
}

static gmmkl_status find_bulk(gmmkl_context *ctx, two_samples rows, gk_range *bulk) {
  *bulk = (gk_range){INFINITY, -INFINITY};
  GK_TRY(gk_widen_by_bulk(ctx, rows.values, rows.counts[0], bulk));
  return gk_widen_by_bulk(ctx, rows.values + rows.counts[0], rows.counts[1], bulk);
}

/* A variable that is never negative gets a log scale if most of each sample would crowd into the
 * first tenth of its axis. The offset keeps zeros, and steps of rounding, near the rest. */
static gmmkl_status take_logs(gmmkl_context *ctx, two_samples rows, double *offset) {
  gk_range bulk;
  gk_lattice lattice;
  GK_TRY(find_bulk(ctx, rows, &bulk));
  GK_TRY(gk_find_lattice(ctx, rows.values, rows.count, &lattice));
  size_t crowded = 0;
  for (size_t i = 0; i < rows.count; i++)
    crowded += rows.values[i] < bulk.low + (bulk.high - bulk.low) / 10;
  if (!(lattice.range.low >= 0 && bulk.high > 30 * lattice.step && bulk.high > 10 * bulk.low) ||
      2 * crowded < lattice.count)
    return GMMKL_OK;
  *offset = fmax(4 * lattice.step - lattice.range.low, 0);
  for (size_t i = 0; i < rows.count; i++) rows.values[i] = log10(rows.values[i] + *offset);
  return GMMKL_OK;
}

/* Zero and the powers of ten, or also three times those, where they are not crowded. */
static gmmkl_status add_log_ticks(gk_canvas *canvas, gk_range x, double offset) {
  const double span = x.high - x.low;
  double last = -INFINITY;
  for (int half = 2 * (int)floor(x.low) - 2; half <= 2 * x.high + 1; half += span < 2.5 ? 1 : 2) {
    const bool zero = offset > 0 && log10(offset) >= x.low && isinf(last);
    const double value = zero ? 0 : (half % 2 ? 3 : 1) * pow(10, floor(half / 2.0));
    const double at = log10(value + offset);
    if (at < x.low || at > x.high || at < last + span / 7) continue;
    GK_TRY(gk_add_tick(canvas, canvas->panel_count, GK_ACROSS, last = at, gk_number(value).text));
  }
  return GMMKL_OK;
}

/* The rows are those of a variable, or else log ratios, which lie on no lattice. */
static gmmkl_status draw_histograms(const summary *s, two_samples rows, const char *name,
                                    bool variable) {
  double offset = NAN;
  gk_range bulk;
  gk_lattice lattice;
  if (variable) GK_TRY(take_logs(s->ctx, rows, &offset));
  GK_TRY(find_bulk(s->ctx, rows, &bulk));
  const size_t wild = gk_drop_outside(gk_fences(bulk), rows.values, rows.count);
  GK_TRY(gk_find_lattice(s->ctx, rows.values, rows.count, &lattice));
  if (!variable) lattice.step = 0;
  const bool raw = variable && *gk_given_text(s->c->design).text;
  const gk_text left_out = gk_print(" (%zu beyond the axis)", wild),
                xlab = gk_print("%s%s%s%s", name, raw ? ", unadjusted" : "",
                                isnan(offset) ? "" : ", log scale", wild > 0 ? left_out.text : "");
  gk_panel *panel = gk_add_panel(s->canvas, xlab.text, "% of rows");
  if (lattice.count > 0) panel->x = lattice.range;
  /* The smaller sample decides how fine the bars can be. */
  const size_t fewer = gk_min(rows.counts[0], rows.counts[1]);
  const gk_bins bins = gk_choose_bins(lattice, rows.count / gk_max(fewer, 1), gk_padded(panel->x));
  gk_path bars[2];
  for (size_t side = 0; side < 2; side++) {
    const double *const column = rows.values + side * rows.counts[0];
    const gmmkl_data data = {.rows = rows.counts[side], .d = 1, .columns = &column};
    GK_TRY(gk_histogram(s->ctx, &data, 0, NULL, bins, &bars[side]));
    for (size_t i = 0; i < bars[side].count; i++) bars[side].y[i] *= 100 * bins.width;
    gk_widen(&panel->x, bars[side].x, bars[side].count);
    gk_widen(&panel->y, bars[side].y, bars[side].count);
  }
  panel->x = gk_padded(panel->x);
  panel->y.high = panel->y.high > 0 ? 1.06 * panel->y.high : 1;
  if (!isnan(offset)) GK_TRY(add_log_ticks(s->canvas, panel->x, offset));
  return gk_draw_overlap(s->canvas, s->canvas->panel_count, bars, true);
}

static gmmkl_status draw_log_ratios(const summary *s) {
  two_samples rows = {.counts = {gk_count_of(s->c->ratios[0]), gk_count_of(s->c->ratios[1])}};
  rows.values = GK_NEW(s->ctx, double, rows.counts[0] + rows.counts[1]);
  GK_TRY(s->ctx->status);
  for (size_t side = 0; side < 2; side++)
    for (size_t i = 0; i < rows.counts[side]; i++)
      rows.values[rows.count++] = gk_number_of(gk_item_of(s->c->ratios[side], i));
  const char *const *labels = s->scene->labels.words;
  return draw_histograms(s, rows, gk_print("Log ratio, %s to %s", labels[0], labels[1]).text,
                         false);
}

/* The levels keep their order. Of many, those are shown whose shares moved most. */
static gmmkl_status draw_levels(const summary *s, const char *name) {
  const gmmkl_node *levels = s->c->levels;
  const size_t rows = gk_row_count(levels);
  double *keys = GK_NEW(s->ctx, double, rows), shown[MOST_ROWS];
  size_t *order = GK_NEW(s->ctx, size_t, rows), own = 0;
  GK_TRY(s->ctx->status);
  for (size_t i = 0; i < rows; i++) {
    const bool its = strcmp(gk_cell_word(levels, "variable", i), name) == 0;
    const double moved =
        gk_cell_number(levels, "share_x", i) - gk_cell_number(levels, "share_y", i);
    keys[i] = its ? fmin(-fabs(moved), 0) : 1;
    own += its;
  }
  GK_TRY(gk_order(s->ctx, keys, rows, order));
  const size_t count = gk_min(own, MOST_ROWS);
  for (size_t i = 0; i < count; i++) shown[i] = (double)order[i];
  GK_TRY(gk_sort_values(s->ctx, shown, count));
  const gk_text part = gk_print("; %zu of %zu levels", count, own);
  gk_panel *panel = gk_add_panel(
      s->canvas, gk_print("%s, %% of rows%s", name, count < own ? part.text : "").text, "");
  for (size_t i = 0; i < count; i++) {
    const double at = -(double)i;
    for (size_t side = 0; side < 2; side++) {
      const double share =
          100 * gk_cell_number(levels, side == 0 ? "share_x" : "share_y", (size_t)shown[i]);
      const double edge = at + (side == 0 ? 0.38 : -0.38), x[] = {0, share, share, 0},
                   y[] = {at, at, edge, edge};
      const gk_style style = {"area", side + 1, .tint = 0.15};
      gk_widen(&panel->x, &share, 1);
      GK_TRY(gk_add_shape(s->canvas, s->canvas->panel_count, style, 4, x, y));
    }
    GK_TRY(gk_add_tick(s->canvas, s->canvas->panel_count, GK_UP, at,
                       gk_cell_word(levels, "level", (size_t)shown[i])));
  }
  panel->x.high = gk_padded(panel->x).high;
  panel->y = (gk_range){0.4 - (double)count, 0.6};
  return GMMKL_OK;
}

static gmmkl_status draw_pair(const summary *s, const char *const *names) {
  two_samples rows[2];
  gk_panel *panel = gk_add_panel(s->canvas, names[0], names[1]);
  for (size_t axis = 0; axis < 2; axis++) {
    gk_range *range = axis == 0 ? &panel->x : &panel->y;
    GK_TRY(read_points(s, gk_numeric_column(s->scene, names[axis]), &rows[axis]));
    GK_TRY(find_bulk(s->ctx, rows[axis], range));
    gk_drop_outside(gk_fences(*range), rows[axis].values, rows[axis].count);
    gk_widen(range, rows[axis].values, rows[axis].count);
    *range = gk_padded(range->low <= range->high ? *range : (gk_range){0, 0});
  }
  for (size_t side = 2; side-- > 0;) {
    const size_t all = rows->counts[side], count = gk_min(all, PAIR_DOTS);
    gk_path dots;
    GK_TRY(gk_path_new(s->ctx, count, &dots));
    for (size_t i = 0; i < count; i++) {
      const size_t at = side * rows->counts[0] + i * all / count;
      gk_extend(&dots, rows[0].values[at], rows[1].values[at]);
    }
    GK_TRY(gk_add_layer(s->canvas, s->canvas->panel_count,
                        (gk_style){"points", side + 1, .tint = 0.2, .size = 0.55}, dots));
  }
  return GMMKL_OK;
}

static gmmkl_status draw_variable(const summary *s, size_t row) {
  const char *name = gk_cell_word(s->c->variables, "variable", row);
  if (gk_row_named(s->c->levels, name) < gk_row_count(s->c->levels)) return draw_levels(s, name);
  const size_t column = gk_numeric_column(s->scene, name);
  if (column == SIZE_MAX || s->scene->data_count == 0) return GMMKL_OK;
  two_samples rows;
  GK_TRY(read_points(s, column, &rows));
  return draw_histograms(s, rows, gk_shown_name(s->ctx, s->scene->models[0], column), true);
}

gmmkl_status gk_draw_summary(gk_canvas *canvas, const gk_stored_comparison *c,
                             const gmmkl_scene *scene, const size_t *chosen, size_t count) {
  const summary s = {canvas->ctx, canvas, c, scene};
  canvas->columns = chosen && count > MOST_PANELS ? 3 : 2;
  const char *const pair[] = {gk_cell_word(c->pairs, "first", 0),
                              gk_cell_word(c->pairs, "second", 0)};
  /* A pair earns a panel only if the variables that differ leave one free. */
  const bool paired = !chosen && gk_differs(c->pairs, 0, c->level) && c->differing < MOST_PANELS &&
                      scene->data_count > 0 && gk_numeric_column(scene, pair[0]) != SIZE_MAX &&
                      gk_numeric_column(scene, pair[1]) != SIZE_MAX;
  for (size_t side = 0; side < 2; side++)
    GK_TRY(
        gk_add_key(canvas, (gk_style){"area", side + 1, .tint = 0.15}, scene->labels.words[side]));
  /* A lone variable's own panel says all. */
  const bool lone =
      c->variable_count == 1 && scene->data_count > 0 && !*gk_given_text(c->design).text;
  if (!lone) GK_TRY(draw_divergences(&s));
  /* Where the overlap is given as 100%, the log ratio is flat. */
  const bool flat = gk_interval_at(c->estimates, GK_ROW_TV).estimate < 0.005;
  if (!lone && !flat && gk_count_of(c->ratios[0]) > 0) GK_TRY(draw_log_ratios(&s));
  const size_t *rows = chosen ? chosen : c->ranking;
  /* If nothing differs, the furthest variables show how alike the samples are. */
  const size_t wanted = c->differing > 0 || paired ? c->differing : 2;
  if (!chosen) count = gk_min(gk_min(wanted, c->variable_count), MOST_PANELS);
  for (size_t i = 0; i < count; i++) GK_TRY(draw_variable(&s, rows[i]));
  if (paired) GK_TRY(draw_pair(&s, pair));
  const bool gap = !chosen && canvas->panel_count % 2 == 1 && count < c->variable_count;
  return gap ? draw_variable(&s, rows[count]) : GMMKL_OK;
}

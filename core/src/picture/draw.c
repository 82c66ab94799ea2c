/* What the panels and the legend of a picture show. */
#include "picture/draw.h"

#include "base/random.h"
#include "gmmkl/distribution.h"
#include "picture/outlines.h"
#include "picture/stage.h"
#include "report/page.h"

enum {
  DOT_ROUNDS = 4,    /* samples take turns, so that the last does not cover the others */
  EVEN_POINTS = 300, /* of a curve, across the panel */
  NEAR_POINTS = 41   /* and within 4 sd of each mean, lest a narrow peak fall between them */
};

typedef struct {
  gmmkl_context *ctx;
  gk_canvas *canvas;
  gk_stage stage;
  bool by_component; /* colours tell the components of a lone model apart, and not models */
  bool rows_only;    /* a variable's own panel shows the histograms without the models' curves */
} painter;

static gk_style model_style(const painter *p, size_t m) {
  if (p->by_component && p->stage.models[0].k > 1)
    return (gk_style){"line", .dash = 1, .tint = 0.15, .size = 2};
  /* Dashes keep two models apart in greyscale too. */
  const size_t dash = p->stage.model_count == 2 ? m + 1 : m / GK_COLOURS % 2 + 1;
  return (gk_style){"line", m + 1, dash, .size = 2};
}

static gk_style component_style(size_t c) {
  return (gk_style){"line", c + 1, c / GK_COLOURS + 1, .size = 1.5};
}

static gk_style for_mass(const painter *p, gk_style style, size_t i) {
  const double last = (double)(p->stage.mass_count - 1);
  if (last > 0) style.size = 2.4 - 1.2 * (double)i / last;
  return style;
}

/* Points are paler than the lines over them, and smaller the more there are. */
static gk_style dot_style(const painter *p, size_t colour) {
  const double size = 2.6 * pow(fmax((double)p->stage.dot_count, 100), -0.22);
  return (gk_style){"points", colour, .tint = colour ? 0.4 : 0.55,
                    .size = p->stage.d > 2 ? 0.85 * size : size};
}

static size_t dot_colour(const painter *p, size_t i) {
  if (p->by_component) return (size_t)p->stage.dot_classes[i];
  return p->stage.data_count > 1 ? p->stage.dot_sets[i] + 1 : 0;
}

static double dot_at(const gk_shown *v, size_t i) {
  gk_random random = gk_random_stream(v->position, i);
  return v->dots[i] + (v->jittered ? 0.6 * v->lattice.step * (gk_uniform(&random) - 0.5) : 0);
}

static void widen_axis(gk_shown *v, const double *values, size_t count) {
  for (size_t i = 0; !v->fixed && i < count; i++)
    if (values[i] >= v->fences.low && values[i] <= v->fences.high)
      gk_widen(&v->range, &values[i], 1);
}

static gmmkl_status add_in_plane(painter *p, size_t panel, const size_t *pair, gk_style style,
                                 gk_path path) {
  widen_axis(&p->stage.shown[pair[0]], path.x, path.count);
  widen_axis(&p->stage.shown[pair[1]], path.y, path.count);
  return gk_add_layer(p->canvas, panel, style, path);
}

static gmmkl_status draw_dots(painter *p, size_t panel, const size_t *pair, size_t size) {
  const gk_stage *s = &p->stage;
  const size_t colours = 1 + (p->by_component ? s->models[0].k : s->data_count);
  const size_t rounds = s->data_count > 1 && s->data_count <= GK_COLOURS ? DOT_ROUNDS : 1;
  gk_path rest;
  GK_TRY(gk_path_new(p->ctx, s->dot_count, &rest));
  for (size_t turn = 0; turn < rounds * colours; turn++) {
    gk_path path = {0, rest.x, rest.y};
    for (size_t i = turn / colours; i < s->dot_count; i += rounds) {
      if (s->dot_sizes[i] != size || dot_colour(p, i) != turn % colours) continue;
      const double x = dot_at(&s->shown[pair[0]], i), y = dot_at(&s->shown[pair[1]], i);
      if (!isnan(x + y)) gk_extend(&path, x, y);
    }
    rest = (gk_path){0, path.x + path.count, path.y + path.count};
    gk_style style = dot_style(p, turn % colours);
    style.size *= sqrt(exp2((double)size));
    GK_TRY(add_in_plane(p, panel, pair, style, path));
  }
  return GMMKL_OK;
}

/* The marginal of model m's Gaussians. */
static gmmkl_status pick_gaussians(const painter *p, size_t m, const size_t *variables,
                                   size_t count, gmmkl_model *marginal) {
  gmmkl_model whole = p->stage.models[m];
  whole.noise = 0;
  whole.noise_box = NULL;
  return gk_pick_variables(p->ctx, &whole, variables, count, marginal);
}

static gmmkl_status draw_outlines(painter *p, size_t panel, const size_t *pair, size_t m,
                                  const gmmkl_model *model) {
  const gk_stage *s = &p->stage;
  gk_path paths[GMMKL_MAX_CONTOURS];
  if (s->contours) GK_TRY(gk_contours(p->ctx, model, s->masses, s->mass_count, paths));
  const bool each = p->by_component;
  for (size_t c = 0; c < (each ? model->k : 1); c++)
    for (size_t i = 0; i < s->mass_count; i++) {
      gk_style style = each ? component_style(c) : model_style(p, m);
      if (!s->contours) style.size = each ? 1 + sqrt(model->weights[c]) : 1;
      if (!s->contours)
        GK_TRY(gk_ellipses(p->ctx, model, c, each ? c + 1 : model->k, s->masses[i], &paths[i]));
      GK_TRY(add_in_plane(p, panel, pair, for_mass(p, style, i), paths[i]));
    }
  for (size_t c = 0; p->by_component && model->k > 1 && c < model->k; c++) {
    const gk_text number = gk_print("%zu", c + 1);
    gk_path centre;
    GK_TRY(gk_path_new(p->ctx, 1, &centre));
    gk_extend(&centre, model->means[2 * c], model->means[2 * c + 1]);
    const gk_style style = {"text", .size = 0.9, .label = number.text};
    if (model->weights[c] > 0) GK_TRY(add_in_plane(p, panel, pair, style, centre));
  }
  return GMMKL_OK;
}

static gmmkl_status draw_plane(painter *p, size_t panel, const size_t *pair) {
  for (size_t size = p->stage.weights[0] ? GK_DOT_SIZES : 1; size-- > 0;)
    GK_TRY(draw_dots(p, panel, pair, size));
  for (size_t m = 0; m < p->stage.model_count; m++) {
    gmmkl_model model;
    GK_TRY(pick_gaussians(p, m, pair, 2, &model));
    GK_TRY(draw_outlines(p, panel, pair, m, &model));
  }
  return GMMKL_OK;
}

/* Besides what has been drawn, an axis holds the data and 99% of each model. */
static gmmkl_status settle_range(painter *p, size_t j) {
  gk_shown *v = &p->stage.shown[j];
  if (v->fixed) return GMMKL_OK;
  const gmmkl_value tails = {GMMKL_NUMBERS, 2, .numbers = (const double[]){0.005, 0.995}};
  double ends[] = {v->lattice.range.low - v->lattice.step / 2,
                   v->lattice.range.high + v->lattice.step / 2};
  gk_widen(&v->range, ends, 2);
  for (size_t m = 0; m < p->stage.model_count; m++) {
    gmmkl_model model;
    GK_TRY(pick_gaussians(p, m, &j, 1, &model));
    GK_TRY(gmmkl_quantile(p->ctx, &model, &tails, false, ends));
    widen_axis(v, ends, 2);
  }
  /* Graphics devices refuse a range that is lost in the rounding of its ends. */
  const double margin = fmax(0.04 * (v->range.high - v->range.low), 1e-12 * fabs(v->range.low));
  v->range = (gk_range){v->range.low - margin, v->range.high + margin};
  return GMMKL_OK;
}

static double peak_of(const gmmkl_model *model, size_t c) {
  return (1 - model->noise) * model->weights[c] * 0.3989422804014327 / sqrt(model->covariances[c]);
}

/* A point mass has no height worth showing, and would flatten everything else. */
static double visible_height(const gmmkl_model *model, gk_path curve) {
  const double highest = gk_largest(curve.y, curve.count);
  double broad = 0;
  for (size_t c = 0; c < model->k; c++)
    if (!model->collapsed || !model->collapsed[c]) broad += peak_of(model, c);
  return broad > 0 ? fmin(highest, 1.5 * broad) : highest;
}

static gmmkl_status trace_density(gmmkl_context *ctx, const gmmkl_model *model, gk_range range,
                                  gk_path *curve) {
  const double span = range.high - range.low;
  const size_t most = EVEN_POINTS + NEAR_POINTS * gk_min(model->k, EVEN_POINTS);
  GK_TRY(gk_path_new(ctx, most, curve));
  for (size_t i = 0; i < EVEN_POINTS; i++)
    gk_extend(curve, range.low + span * ((double)i / (EVEN_POINTS - 1)), 0);
  for (size_t c = 0; c < model->k; c++) {
    const double step = 8 * sqrt(model->covariances[c]) / (NEAR_POINTS - 1);
    for (size_t i = 0; step < span / EVEN_POINTS && i < NEAR_POINTS && curve->count < most; i++) {
      const double x = model->means[c] + step * ((double)i - 0.5 * (NEAR_POINTS - 1));
      if (x > range.low && x < range.high) gk_extend(curve, x, 0);
    }
  }
  GK_TRY(gk_sort_values(ctx, curve->x, curve->count));
  const double *const columns[] = {curve->x};
  const gmmkl_data data = {.rows = curve->count, .d = 1, .columns = columns};
  return gmmkl_density(ctx, model, &data, NULL, false, curve->y);
}

static gmmkl_status draw_components(painter *p, size_t panel, const gmmkl_model *model,
                                    gk_path curve) {
  for (size_t c = 0; c < model->k; c++) {
    gk_path part;
    GK_TRY(gk_path_new(p->ctx, curve.count, &part));
    for (size_t i = 0; i < curve.count; i++) {
      const double z = (curve.x[i] - model->means[c]) / sqrt(model->covariances[c]);
      if (fabs(z) <= 4.01) gk_extend(&part, curve.x[i], peak_of(model, c) * exp(-z * z / 2));
    }
    GK_TRY(gk_add_layer(p->canvas, panel, component_style(c), part));
  }
  return GMMKL_OK;
}

static gmmkl_status draw_densities(painter *p, size_t panel, size_t j, gk_range *heights) {
  const gk_stage *s = &p->stage;
  const gk_shown *v = &s->shown[j];
  gk_path path, bars[2] = {{0}};
  /* More than two histograms over each other cannot be read. */
  for (size_t set = 0; s->data_count <= 2 && set < s->data_count; set++) {
    const gk_bins bins = gk_choose_bins(v->lattice, s->data_count, v->range);
    GK_TRY(gk_histogram(p->ctx, &s->data[set], j, s->weights[set], bins, &bars[set]));
    gk_widen(heights, bars[set].y, bars[set].count);
  }
  const bool bare = p->rows_only && bars[0].count > 0 && bars[1].count > 0;
  if (s->data_count == 2)
    GK_TRY(gk_draw_overlap(p->canvas, panel, bars, bare));
  else
    GK_TRY(gk_add_layer(p->canvas, panel, (gk_style){"area", .tint = 0.86}, bars[0]));
  for (size_t m = 0; !bare && m < s->model_count; m++) {
    gmmkl_model model;
    GK_TRY(gk_pick_variables(p->ctx, &s->models[m], &j, 1, &model));
    GK_TRY(trace_density(p->ctx, &model, v->range, &path));
    heights->high = fmax(heights->high, visible_height(&model, path));
    GK_TRY(gk_add_layer(p->canvas, panel, model_style(p, m), path));
    if (p->by_component && model.k > 1) GK_TRY(draw_components(p, panel, &model, path));
  }
  heights->high = heights->high > 0 ? 1.06 * heights->high : 1;
  return GMMKL_OK;
}

static gmmkl_status draw_key(painter *p) {
  const gk_stage *s = &p->stage;
  const gmmkl_model *first = s->models;
  const bool curves = s->model_count > 1 || (s->d != 2 && first->k > 1);
  for (size_t m = 0; s->model_count <= GK_MOST_KEYS && (curves || s->labels) && m < s->model_count;
       m++) {
    const gk_text number = s->model_count > 1 ? gk_print("Model %zu", m + 1) : gk_print("Mixture");
    GK_TRY(gk_add_key(p->canvas, model_style(p, m), s->labels ? s->labels[m] : number.text));
  }
  for (size_t c = 0; p->by_component && (first->k > 1 || s->d > 1) && c < first->k; c++) {
    const gk_text share = gk_percent((1 - first->noise) * first->weights[c]);
    GK_TRY(gk_add_key(p->canvas, component_style(c), gk_print("%zu (%s)", c + 1, share.text).text));
  }
  if (p->by_component && first->noise > 0 && s->dot_classes)
    GK_TRY(gk_add_key(p->canvas, dot_style(p, 0),
                      gk_print("Noise (%s)", gk_percent(first->noise).text).text));
  for (size_t i = 0; s->d > 1 && i < s->mass_count; i++) {
    const gk_style style = {"line", .dash = 1, .tint = 0.5, .size = 1.5};
    const gk_text label =
        gk_print("%.3g%% %s", 100 * s->masses[i], s->contours ? "region" : "ellipse");
    GK_TRY(gk_add_key(p->canvas, for_mass(p, style, i), label.text));
  }
  if (s->d > 1 && s->weights[0]) GK_TRY(gk_add_key(p->canvas, dot_style(p, 0), "Area by weight"));
  gk_text *line = &p->canvas->subtitle;
  if (s->wild)
    *line = gk_print("%s%s values left out", line->text, *line->text ? "; extreme" : "Extreme");
  for (size_t j = 0; s->d > 1 && j < s->d; j++)
    if (s->shown[j].jittered) return gk_add_key(p->canvas, dot_style(p, 0), "Jittered points");
  return GMMKL_OK;
}

/* Lists each panel's two shown variables, which are the same in a panel of densities. */
static size_t lay_out(size_t d, size_t (*pairs)[2]) {
  size_t count = 0;
  for (size_t up = 0; up < d; up++)
    for (size_t across = 0; across <= up; across++) {
      if (d == 2 && across == up) continue;
      pairs[count][0] = across;
      pairs[count++][1] = up;
    }
  return count;
}

gmmkl_status gk_draw_models(gk_canvas *canvas, const gmmkl_scene *scene, bool rows_only) {
  painter p = {.ctx = canvas->ctx, .canvas = canvas, .rows_only = rows_only};
  GK_TRY(gk_set_stage(p.ctx, scene, &p.stage));
  const gk_stage *s = &p.stage;
  p.by_component = s->model_count == 1 && s->models[0].k <= GK_MOST_KEYS && !s->contours;
  size_t pairs[GK_MOST_PANELS][2];
  const size_t count = lay_out(s->d, pairs);
  for (size_t i = 0; i < count; i++)
    if (pairs[i][0] != pairs[i][1]) GK_TRY(draw_plane(&p, i + 1, pairs[i]));
  for (size_t j = 0; j < s->d; j++) GK_TRY(settle_range(&p, j));
  for (size_t i = 0; i < count; i++) {
    const gk_shown *x = &s->shown[pairs[i][0]], *y = &s->shown[pairs[i][1]];
    gk_panel *panel = gk_add_panel(canvas, x->name, x == y ? "Density" : y->name);
    panel->row = s->d == 2 ? 1 : (double)pairs[i][1] + 1;
    panel->column = (double)pairs[i][0] + 1;
    panel->across = (double)x->position + 1;
    panel->up = x == y ? 0 : (double)y->position + 1;
    panel->x = x->range;
    panel->y = x == y ? (gk_range){0, 0} : y->range;
    if (x == y) GK_TRY(draw_densities(&p, i + 1, pairs[i][0], &panel->y));
  }
  return draw_key(&p);
}

gmmkl_status gmmkl_draw(gmmkl_context *ctx, const gmmkl_scene *scene, gmmkl_picture *picture) {
  gk_begin(ctx);
  gk_canvas canvas = {.ctx = ctx};
  GK_TRY(gk_draw_models(&canvas, scene, false));
  return gk_publish_picture(&canvas, picture);
}

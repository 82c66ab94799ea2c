/* Pictures of models and results, as lines and points for a host to draw. */
#ifndef GMMKL_PICTURE_H
#define GMMKL_PICTURE_H

#include "gmmkl/file.h"

#define GMMKL_MAX_SHOWN_VARIABLES 12
#define GMMKL_MAX_SHOWN_MODELS 1000
#define GMMKL_MAX_CONTOURS 9

typedef enum {
  GMMKL_ANY_OUTLINE, /* ellipses for one model, and contours for several */
  GMMKL_ELLIPSES,    /* one per component */
  GMMKL_CONTOURS,    /* of the smallest regions that hold given shares of the Gaussian part */
  GMMKL_NO_OUTLINE   /* for a comparison: its summary */
} gmmkl_outline;

/* What to show. Any of the values may be absent. */
typedef struct {
  size_t model_count, data_count; /* there is no data set, one, or one per model */
  const gmmkl_model *const *models;
  const gmmkl_data *data;
  gmmkl_outline outline;
  gmmkl_value labels;    /* a word per model, for the legend */
  gmmkl_value variables; /* names or numbers; by default the first six */
  gmmkl_value mass;      /* what outlines hold; by default 0.95, or 0.5 and 0.9 for contours */
  gmmkl_value limits;    /* the ends of the horizontal axes: one pair, or a pair per column */
  gmmkl_value weights;   /* a column's name, or a number for each row of the sets in turn */
} gmmkl_scene;

typedef struct {
  /* row, column; across, up: the first model's variables, from 1, or 0 for a density; xlab, ylab;
   * xmin, xmax, ymin, ymax. */
  gmmkl_table panels;
  /* In the order of drawing. panel: from 1, or 0 for an entry of the legend. kind: "area", "line",
   * "points" or "text". colour: the place in a palette, or 0 for black; tint: the share of white in
   * it. dash: a line's pattern, with 1 for solid. size: the width of a line, or the size of a point
   * or a text, with 1 for the usual. marker: "", "dot", "circle", "cross", "square", "ring" (filled
   * with white), or "series" for the one that goes with the colour. label: the text. count: how
   * many of `points` it takes. */
  gmmkl_table layers;
  gmmkl_table points;   /* x and y; NaN lifts the pen */
  gmmkl_table ticks;    /* panel, axis (1 or 2), at and label, for axes that are not a host's own */
  const char *subtitle; /* a line of results, or "" */
  bool own_axes;        /* each panel has them, and shares none with its row or column */
} gmmkl_picture;

/* One variable gives a panel of densities, and two a panel of outlines. More give a triangle of
 * panels, with the densities on its diagonal. Nothing in a picture is random. */
gmmkl_status gmmkl_draw(gmmkl_context *ctx, const gmmkl_scene *scene, gmmkl_picture *picture);

/* The results are as their host stores them. A comparison's scene has its two fits and its points,
 * if it has any. By default it is shown by its summary or, if the scene chooses numeric variables,
 * masses or limits, by contours. Many groups are shown by their divergences, and need no scene. */
gmmkl_status gmmkl_draw_comparison(gmmkl_context *ctx, const gmmkl_node *result,
                                   const gmmkl_scene *scene, gmmkl_picture *picture);
gmmkl_status gmmkl_draw_test(gmmkl_context *ctx, const gmmkl_node *result, gmmkl_picture *picture);

/* The criterion of a fit's candidates, which are given as to gmmkl_read_candidates(). */
gmmkl_status gmmkl_draw_selection(gmmkl_context *ctx, const gmmkl_node *selection,
                                  const gmmkl_value *criterion, gmmkl_picture *picture);

/* Each component's means across the variables. All but the model may be absent. */
typedef struct {
  const gmmkl_model *model;
  gmmkl_value variables, labels; /* by default all; a word for each component */
  bool own_units;                /* instead of standard deviations from the mean */
  gmmkl_value lower, upper;      /* the means' intervals, in the order of gmmkl_intervals() */
  gmmkl_value level;             /* theirs, if it is not 0.95 */
} gmmkl_profiles;

gmmkl_status gmmkl_draw_profiles(gmmkl_context *ctx, const gmmkl_profiles *profiles,
                                 gmmkl_picture *picture);

/* ---- The legend of a picture of one panel ---- */

typedef enum {
  GMMKL_ANY_CORNER,
  GMMKL_TOP_RIGHT,
  GMMKL_TOP_LEFT,
  GMMKL_BOTTOM_RIGHT,
  GMMKL_BOTTOM_LEFT
} gmmkl_corner;

typedef struct {
  gmmkl_corner corner;
  double limits[2][2]; /* the ends of the horizontal axis, and of the vertical one */
  bool fixed[2];       /* the user set them */
  double extent[2];    /* the legend's width and height, as shares of the panel's */
} gmmkl_legend;

/* Sets the corner where the legend hides nothing once one axis is lengthened, and by least, and
 * lengthens it. Failing that, it takes the corner that hides least. What is drawn comes as `count`
 * places, joined by lines except across a NaN. */
void gmmkl_place_legend(const double *x, const double *y, size_t count, gmmkl_legend *legend);

#endif

/* Pictures of models, as lines and points for a host to draw. */
#ifndef GMMKL_PICTURE_H
#define GMMKL_PICTURE_H

#include "gmmkl/model.h"

#define GMMKL_MAX_SHOWN_VARIABLES 12
#define GMMKL_MAX_SHOWN_MODELS 1000
#define GMMKL_MAX_CONTOURS 9

typedef enum {
  GMMKL_ANY_OUTLINE, /* ellipses for one model, and contours for several */
  GMMKL_ELLIPSES,    /* one per component */
  GMMKL_CONTOURS     /* of the smallest regions that hold given shares of the Gaussian part */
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
} gmmkl_scene;

/* One variable gives a panel of densities, and two a panel of outlines. More give a triangle of
 * panels, with the densities on its diagonal. */
typedef struct {
  /* row, column; across, up: the first model's variables, from 1, or 0 for a density; xlab, ylab;
   * xmin, xmax, ymin, ymax. */
  gmmkl_table panels;
  /* In the order of drawing. panel: from 1, or 0 for an entry of the legend. kind: "area", "line",
   * "points" or "text". colour: the place in a palette, or 0 for black; tint: the share of white in
   * it. dash: a line's pattern, with 1 for solid. size: the width of a line, or the size of a point
   * or a text, with 1 for the usual. label: the text. count: how many of `points` it takes. */
  gmmkl_table layers;
  gmmkl_table points; /* x and y; NaN lifts the pen */
} gmmkl_picture;

/* Nothing in a picture is random. */
gmmkl_status gmmkl_draw(gmmkl_context *ctx, const gmmkl_scene *scene, gmmkl_picture *picture);

#endif

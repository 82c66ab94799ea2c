/* A scene that has been checked, and cut down to the variables and rows on show. */
#ifndef GK_STAGE_H
#define GK_STAGE_H

#include "picture/histogram.h"

enum { GK_DOT_SIZES = 5 };

typedef struct {
  size_t position; /* in the first model */
  const char *name;
  const double *dots; /* its values in the rows that are drawn as points, set after set */
  gk_lattice lattice;
  bool jittered, fixed; /* the user fixed the range */
  gk_range range;
  gk_range fences; /* unbounded unless some points are wild, and left out */
} gk_shown;

typedef struct {
  size_t model_count, data_count, d;
  gmmkl_model *models; /* of the shown variables, as are the data */
  gmmkl_data *data;
  const double **weights;    /* of each set's rows, or NULL for each */
  const char *const *labels; /* or NULL */
  bool contours;
  size_t mass_count;
  double masses[GMMKL_MAX_CONTOURS]; /* ascending */
  gk_shown shown[GMMKL_MAX_SHOWN_VARIABLES];
  size_t dot_count;
  size_t *dot_sets;    /* for each point, its data set */
  size_t *dot_sizes;   /* each step up from 0 doubles the weight that it stands for */
  double *dot_classes; /* if there is one model, its likeliest component */
  bool wild;
} gk_stage;

gmmkl_status gk_set_stage(gmmkl_context *ctx, const gmmkl_scene *scene, gk_stage *stage);

#endif

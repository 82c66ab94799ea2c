/* Outlines of a model of two variables, without noise. */
#ifndef GK_OUTLINES_H
#define GK_OUTLINES_H

#include "picture/canvas.h"

/* The ellipses that hold `mass` of each component from `first` to before `end`. */
gmmkl_status gk_ellipses(gmmkl_context *ctx, const gmmkl_model *model, size_t first, size_t end,
                         double mass, gk_path *path);

/* For each of `count` masses, the closed lines about the smallest region that holds it. */
gmmkl_status gk_contours(gmmkl_context *ctx, const gmmkl_model *model, const double *masses,
                         size_t count, gk_path *paths);

#endif

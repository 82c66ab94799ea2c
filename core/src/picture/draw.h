/* The pictures that a comparison chooses among. */
#ifndef GK_DRAW_H
#define GK_DRAW_H

#include "picture/canvas.h"
#include "report/stored.h"

/* With `rows_only`, two sets' histograms are drawn without the models' curves. */
gmmkl_status gk_draw_models(gk_canvas *canvas, const gmmkl_scene *scene, bool rows_only);

/* How much two samples differ, and where. `chosen` are rows of the table of variables, or NULL. */
gmmkl_status gk_draw_summary(gk_canvas *canvas, const gk_stored_comparison *c,
                             const gmmkl_scene *scene, const size_t *chosen, size_t count);

gmmkl_status gk_draw_groups(gk_canvas *canvas, const gmmkl_node *result);

static inline gk_style gk_finding_style(bool differs) {
  return (gk_style){"points", .tint = differs ? 0 : 0.5, .size = 1,
                    .marker = differs ? "dot" : "ring"};
}

/* An estimate as a point, and its interval as a line along `axis` of the last panel. A limit beyond
 * the panel becomes an arrow. */
gmmkl_status gk_draw_interval(gk_canvas *canvas, gk_axis axis, double at, gk_interval figures,
                              gk_style point);

/* Widens the range of such an axis. */
void gk_hold_interval(gk_range *range, gk_interval figures);

/* The place of a variable among the scene's models and points, or SIZE_MAX for a factor. */
size_t gk_numeric_column(const gmmkl_scene *scene, const char *name);

#endif

/* Models over their rows, for pictures that add to them. */
#ifndef GK_DRAW_H
#define GK_DRAW_H

#include "picture/canvas.h"

gmmkl_status gk_draw_models(gk_canvas *canvas, const gmmkl_scene *scene);

#endif

/* Which picture a comparison gets, and what it calls the samples. */
#include <ctype.h>
#include <stdlib.h>

#include "model/validate.h"
#include "picture/draw.h"
#include "report/sections.h"

enum { USUAL_VARIABLES = 4 };

size_t gk_numeric_column(const gmmkl_scene *scene, const char *name) {
  if (scene->model_count == 0) return SIZE_MAX;
  const gmmkl_model *fit = scene->models[0];
  for (size_t j = 0; fit->names && j < fit->d; j++)
    if (fit->names[j] && strcmp(fit->names[j], name) == 0) return j;
  /* A variable without a name is listed by its number. */
  const size_t j = (size_t)strtoul(name + strcspn(name, "0123456789"), NULL, 10) - 1;
  const bool unnamed = j < fit->d && !(fit->names && fit->names[j] && *fit->names[j]);
  return unnamed ? j : SIZE_MAX;
}

static gmmkl_status draw_contours(gk_canvas *canvas, const gk_stored_comparison *c,
                                  gmmkl_scene scene, const size_t *chosen, size_t count) {
  double columns[GMMKL_MAX_SHOWN_VARIABLES];
  size_t found = 0;
  for (size_t i = 0;
       i < (chosen ? count : c->variable_count) && (chosen || found < USUAL_VARIABLES); i++) {
    const char *name = gk_cell_word(c->variables, "variable", chosen ? chosen[i] : c->ranking[i]);
    const size_t j = gk_numeric_column(&scene, name);
    if (j != SIZE_MAX) columns[found++] = (double)j + 1;
  }
  if (found == 0 || (chosen && found < count))
    return gk_fail(canvas->ctx, GMMKL_BAD_ARGUMENT,
                   "contours show numeric variables only; the summary shows factors too");
  if (!chosen) GK_TRY(gk_sort_values(canvas->ctx, columns, found));
  scene.outline = GMMKL_CONTOURS;
  scene.variables = (gmmkl_value){GMMKL_NUMBERS, found, .numbers = columns};
  return gk_draw_models(canvas, &scene, true);
}

static gmmkl_status choose_rows(gmmkl_context *ctx, const gk_stored_comparison *c,
                                const gmmkl_value *variables, const size_t **chosen) {
  const char **names = GK_NEW(ctx, const char *, c->variable_count);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < c->variable_count; i++)
    names[i] = gk_cell_word(c->variables, "variable", i);
  const gk_variables among = {c->variable_count, names, .label = "comparison"};
  return gk_find_shown(ctx, among, variables, chosen);
}

static gmmkl_status check_scene(gmmkl_context *ctx, const gmmkl_scene *scene) {
  for (size_t m = 0; m < scene->model_count; m++) GK_TRY(gk_check_model(ctx, scene->models[m]));
  if (scene->model_count > 0 &&
      (scene->model_count != 2 || scene->models[0]->d != scene->models[1]->d ||
       (scene->data_count != 0 && scene->data_count != 2)))
    return gk_refuse_comparison(ctx);
  return gk_check_labels(ctx, &scene->labels, 2, "sample");
}

/* Of an expression such as `people$Yes[columns]`, the name that tells the sample: "Yes". */
static const char *plain_name(gmmkl_context *ctx, const char *typed) {
  const gk_text stem = gk_print("%.*s", (int)strcspn(typed, "["), typed);
  const char *member = strrchr(stem.text, '$');
  return strchr(stem.text, '(') ? "" : gk_keep_text(ctx, member ? member + 1 : stem.text);
}

static gmmkl_status draw_two_samples(gk_canvas *canvas, const gmmkl_node *result,
                                     gmmkl_scene scene) {
  gk_stored_comparison c;
  GK_TRY(gk_read_comparison(canvas->ctx, result, &c));
  const char *plain[] = {plain_name(canvas->ctx, c.names[0]), plain_name(canvas->ctx, c.names[1])};
  for (size_t side = 0; side < 2; side++)
    if (gk_number_of(gk_part_of(c.design, "model")) == (double)side + 1) plain[side] = "model";
  const bool telling = *plain[0] && *plain[1] && strcmp(plain[0], plain[1]) != 0;
  if (scene.labels.kind == GMMKL_ABSENT)
    scene.labels = (gmmkl_value){GMMKL_WORDS, 2,
                                 .words = c.grouped ? c.names
                                          : telling ? plain
                                                    : c.symbols};
  GK_TRY(check_scene(canvas->ctx, &scene));
  const size_t *chosen = NULL, count = scene.variables.count;
  GK_TRY(choose_rows(canvas->ctx, &c, &scene.variables, &chosen));
  bool numeric = chosen != NULL;
  for (size_t i = 0; chosen && i < count; i++)
    numeric &=
        gk_numeric_column(&scene, gk_cell_word(c.variables, "variable", chosen[i])) != SIZE_MAX;
  canvas->subtitle = gk_print("%s%s, p = %s", gk_scale_text(&c).text, gk_given_text(c.design).text,
                              gk_p_text(c.p_value).text);
  canvas->subtitle.text[0] = (char)toupper(canvas->subtitle.text[0]);
  const bool tuned =
      numeric || scene.mass.kind != GMMKL_ABSENT || scene.limits.kind != GMMKL_ABSENT;
  if (scene.outline == GMMKL_CONTOURS || (scene.outline == GMMKL_ANY_OUTLINE && tuned))
    return draw_contours(canvas, &c, scene, chosen, count);
  if (scene.mass.kind != GMMKL_ABSENT)
    return gk_refuse_setting(canvas->ctx, "mass", "Mass",
                             "left out of the summary, which has no outlines", &scene.mass);
  return gk_draw_summary(canvas, &c, &scene, chosen, count);
}

gmmkl_status gmmkl_draw_comparison(gmmkl_context *ctx, const gmmkl_node *result,
                                   const gmmkl_scene *scene, gmmkl_picture *picture) {
  gk_begin(ctx);
  gk_canvas canvas = {.ctx = ctx};
  GK_TRY(gk_part_of(result, "comparisons") ? gk_draw_groups(&canvas, result)
                                           : draw_two_samples(&canvas, result, *scene));
  return gk_publish_picture(&canvas, picture);
}

/* The call for pictures of models. */
#include "bridge/call.h"

enum { MODELS, LABELS, DATA, OUTLINE, NAMES, VARIABLES, MASS, LIMITS, ARGUMENTS };

/* LABELS has what errors call each model. */
static gmmkl_status draw(gk_call *call) {
  const gk_argument *in = call->in;
  const gmmkl_inputs listed = gk_items(call, in[MODELS].object),
                     data = gk_items(call, in[DATA].object);
  const gmmkl_model **models = GK_NEW(call->ctx, const gmmkl_model *, listed.count + 1);
  gmmkl_data *sets = GK_NEW(call->ctx, gmmkl_data, data.count);
  GK_TRY(call->ctx->status);
  if (in[LABELS].value.kind != GMMKL_WORDS || in[LABELS].value.count != listed.count ||
      in[OUTLINE].value.kind != GMMKL_NUMBERS || in[OUTLINE].value.count != 1)
    return gk_fail(call->ctx, GMMKL_BAD_ARGUMENT, "only the plots call this function");
  for (size_t i = 0; i < listed.count; i++)
    models[i] =
        call->reader->model(call->reader->user, listed.each[i].object, in[LABELS].value.words[i]);
  for (size_t i = 0; i < data.count; i++) {
    gk_argument set = {gk_spelled(call, data.each[i].name, "Data"), .object = data.each[i].object};
    GK_TRY(gk_read(call, GK_IN_ROWS, models[0], &set));
    sets[i] = *set.data;
  }
  const gmmkl_value variables = gk_value_of(call, in[VARIABLES].object);
  const gmmkl_scene scene = {listed.count,
                             data.count,
                             models,
                             sets,
                             (gmmkl_outline)in[OUTLINE].value.numbers[0],
                             gk_value_of(call, in[NAMES].object),
                             variables.logical ? in[VARIABLES].value : variables,
                             gk_value_of(call, in[MASS].object),
                             gk_value_of(call, in[LIMITS].object)};
  gmmkl_picture picture;
  GK_TRY(gmmkl_draw(call->ctx, &scene, &picture));
  gmmkl_item out = GK_RECORD;
  gk_add(call, &out, "panels", gk_table_item(picture.panels));
  gk_add(call, &out, "layers", gk_table_item(picture.layers));
  gk_add(call, &out, "points", gk_table_item(picture.points));
  return gk_return(call, NULL, out);
}

const gmmkl_call gk_call_draw = {
    draw, "p = __gmm_draw__ (models, labels, data, outline, names, variables, mass, limits)",
    GK_NO_OPTIONS, .required = ARGUMENTS,
    .arguments = {{"models", "models", GK_IN_OBJECT},
                  {"labels", "labels", GK_IN_VALUE},
                  {"data", "data", GK_IN_OBJECT},
                  {"outline", "outline", GK_IN_VALUE},
                  {"names", "names", GK_IN_OBJECT},
                  {"variables", "variables", GK_IN_VARIABLES},
                  {"mass", "mass", GK_IN_OBJECT},
                  {"limits", "limits", GK_IN_OBJECT}}};

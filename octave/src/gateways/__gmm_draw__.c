#include "../convert.h"
#include "../results.h"

enum { MODELS, LABELS, DATA, OUTLINE, NAMES, VARIABLES, MASS, LIMITS, ARGUMENTS };

/* The lines and points of gmmplot's picture of models. LABELS has what errors call each model. */
static void body(host_call *call) {
  const mxArray *const *args = call->args;
  const gmmkl_value labels = to_value(args[LABELS]), outline = to_value(args[OUTLINE]);
  if (!mxIsCell(args[MODELS]) || !mxIsCell(args[DATA]) || labels.kind != GMMKL_WORDS ||
      labels.count == 0 || labels.count != mxGetNumberOfElements(args[MODELS]) ||
      outline.kind != GMMKL_NUMBERS || outline.count != 1)
    host_fail(GMMKL_BAD_ARGUMENT, "only gmmplot calls this function");
  const size_t set_count = mxGetNumberOfElements(args[DATA]);
  const gmmkl_model **models = (const gmmkl_model **)mxCalloc(labels.count, sizeof(gmmkl_model *));
  gmmkl_data *sets = mxCalloc(set_count + 1, sizeof *sets);
  for (size_t i = 0; i < labels.count; i++)
    models[i] = to_model(call, mxGetCell(args[MODELS], (mwIndex)i), labels.words[i]);
  for (size_t i = 0; i < set_count; i++)
    sets[i] = to_data(call, mxGetCell(args[DATA], (mwIndex)i), "Data", NULL, models[0]);
  const gmmkl_scene scene = {labels.count,
                             set_count,
                             models,
                             sets,
                             (gmmkl_outline)outline.numbers[0],
                             to_optional(args[NAMES]),
                             mxIsEmpty(args[VARIABLES]) ? to_value(NULL)
                                                        : to_variables(args[VARIABLES]),
                             to_optional(args[MASS]),
                             to_optional(args[LIMITS])};
  gmmkl_picture picture;
  host_check(call, gmmkl_draw(call->ctx, &scene, &picture));
  call->out[0] = new_struct();
  put(call->out[0], "panels", from_table(&picture.panels));
  put(call->out[0], "layers", from_table(&picture.layers));
  put(call->out[0], "points", from_table(&picture.points));
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {
      .body = body,
      .usage = "p = __gmm_draw__ (models, labels, data, outline, names, variables, mass, limits)",
      .required = ARGUMENTS,
      .outputs = 1};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}

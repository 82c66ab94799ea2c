/* The text of a model's file. */
#include "../convert.h"
#include "../nodes.h"

static void body(host_call *call) {
  const mxArray *a = call->args[0];
  const gmmkl_model *model = to_model(call, a, "a");
  gmmkl_figures figures;
  gmmkl_figures_of(NULL, GMMKL_SPELL_MATLAB, &figures);
  gmmkl_node fields[GMMKL_MAX_FIGURES];
  for (size_t i = 0; i < figures.count; i++) {
    fields[i] = to_node(mxIsStruct(a) ? mxGetField(a, 0, figures.each[i].name) : NULL);
    fields[i].name = figures.each[i].name;
  }
  const gmmkl_node record = {GMMKL_NODE_RECORD, .count = figures.count, .items = fields};
  const char *text = NULL;
  host_check(call, gmmkl_check_figures(call->ctx, model, &record, &figures));
  host_check(call, gmmkl_file_text(call->ctx, model, &figures, &text));
  call->out[0] = mxCreateString(text);
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {
      .body = body, .usage = "text = __gmm_file_text__ (a)", .required = 1, .outputs = 1};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}

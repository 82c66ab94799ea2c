/* Turns a model file's text into a model. */
#include "../convert.h"
#include "../nodes.h"
#include "../results.h"

static void body(host_call *call) {
  const mxArray *bytes = call->args[0];
  const char *path = to_word(call->args[1]);
  if (!mxIsUint8(bytes) || !path) host_fail(GMMKL_BAD_ARGUMENT, "expected bytes and a path");
  const size_t length = mxGetNumberOfElements(bytes);
  size_t start = 0;
  host_check(call, gmmkl_check_file_text(call->ctx, path, mxGetData(bytes), length, &start));
  const mxArray *args[] = {bytes, mxCreateDoubleScalar((double)start)};
  mxArray *parsed[2];
  host_feval("__gmm_parse__", 2, args, 2, parsed);
  if (!mxIsEmpty(parsed[1]))
    host_fail(GMMKL_BAD_FILE, host_format("cannot read \"%s\": it is not valid JSON (%s)", path,
                                          to_word(parsed[1])));
  const gmmkl_node document = to_node(parsed[0]);
  const gmmkl_model *model = NULL;
  gmmkl_figures figures;
  host_check(call, gmmkl_read_file(call->ctx, path, &document, &model, &figures));
  call->out[0] = from_stored(model, &figures);
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {
      .body = body, .usage = "a = __gmm_from_file__ (bytes, path)", .required = 2, .outputs = 1};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}

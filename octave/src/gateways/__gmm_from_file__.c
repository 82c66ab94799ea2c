/* Turns a decoded model file into a model. gmmread has put the components last in "covariances". */
#include "../convert.h"
#include "../results.h"

static gmmkl_value member(const mxArray *object, const char *key) {
  return to_optional(object && mxIsStruct(object) && !mxIsEmpty(object) ? mxGetField(object, 0, key)
                                                                        : NULL);
}

static bool is_number(const gmmkl_value *value) {
  return value->kind == GMMKL_NUMBERS && value->count == 1;
}

static void put_criteria(mxArray *model, const mxArray *fit) {
  const gmmkl_value loglik = member(fit, "loglik"), df = member(fit, "df"), n = member(fit, "n");
  if (!is_number(&loglik) || !is_number(&df)) return;
  put_number(model, "AIC", gmmkl_aic(*loglik.numbers, *df.numbers));
  if (is_number(&n)) put_number(model, "BIC", gmmkl_bic(*loglik.numbers, *df.numbers, *n.numbers));
}

static void body(host_call *call) {
  const mxArray *file = call->args[0], *fit = call->args[1];
  const char *path = to_word(call->args[2]);
  const gmmkl_value format = member(file, "format"), version = member(file, "version"),
                    type = member(file, "covariance_type");
  gmmkl_model_parts parts = {.label = path ? path : "file",
                             .weights = member(file, "weights"),
                             .means = member(file, "means"),
                             .spread = member(file, "covariances"),
                             .names = member(file, "variables"),
                             .collapsed = member(fit, "collapsed")};
  host_check(
      call, gmmkl_check_file(call->ctx, parts.label, &format, &version, &type, &parts.spread_kind));
  call->out[0] = from_model(new_model(call, &parts));
  put_criteria(call->out[0], fit);
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {.body = body,
                                       .usage = "a = __gmm_from_file__ (document, fit, path)",
                                       .required = 3,
                                       .outputs = 1};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}

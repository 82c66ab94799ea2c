/* Entry points that build and check models. */
#include "binding.h"

#include <string.h>

static gmmkl_spread spread_named(const char *name) {
  if (strcmp(name, "sd") == 0) return GMMKL_SD;
  return strcmp(name, "variances") == 0 ? GMMKL_VARIANCES : GMMKL_COVARIANCES;
}

static SEXP new_model(session *s, const SEXP *args) {
  const gmmkl_model_parts parts = {.weights = read_value(s, args[0]),
                                   .means = read_value(s, args[1]),
                                   .spread = read_value(s, args[2]),
                                   .spread_kind = spread_named(CHAR(Rf_asChar(args[3]))),
                                   .names = read_names(s, args[4])};
  const gmmkl_model *model = NULL;
  check(s, gmmkl_model_new(s->ctx, &parts, &model));
  return make_model(model);
}

SEXP r_new_model(SEXP weights, SEXP means, SEXP spread, SEXP spread_name, SEXP names) {
  return run_session(new_model, (SEXP[]){weights, means, spread, spread_name, names});
}

static SEXP check_model(session *s, const SEXP *args) {
  return make_model(read_model(s, args[0], read_text(s, Rf_asChar(args[1]))));
}

/* The model in its standard shapes, without a fit's figures. */
SEXP r_check_model(SEXP model, SEXP label) {
  return run_session(check_model, (SEXP[]){model, label});
}

static SEXP check_file(session *s, const SEXP *args) {
  const char *path = read_text(s, Rf_asChar(args[0]));
  const gmmkl_value format = read_value(s, args[1]), version = read_value(s, args[2]),
                    type = read_value(s, args[3]);
  gmmkl_spread spread = GMMKL_COVARIANCES;
  check(s, gmmkl_check_file(s->ctx, path, &format, &version, &type, &spread));
  return R_NilValue;
}

SEXP r_check_file(SEXP path, SEXP format, SEXP version, SEXP covariance_type) {
  return run_session(check_file, (SEXP[]){path, format, version, covariance_type});
}

/* Entry points that make one model from others. */
#include "binding.h"

static SEXP marginal(session *s, const SEXP *args) {
  const gmmkl_model *model = read_model(s, args[0], "model"), *result = NULL;
  const gmmkl_value variables = read_value(s, args[1]);
  check(s, gmmkl_marginal(s->ctx, model, &variables, &result));
  return make_model(result);
}

SEXP r_marginal(SEXP model, SEXP variables) {
  return run_session(marginal, (SEXP[]){model, variables});
}

static SEXP conditional(session *s, const SEXP *args) {
  const gmmkl_model *model = read_model(s, args[0], "model"), *result = NULL;
  const gmmkl_value variables = read_value(s, args[1]), values = read_value(s, args[2]);
  check(s, gmmkl_conditional(s->ctx, model, &variables, &values, &result));
  return make_model(result);
}

SEXP r_conditional(SEXP model, SEXP variables, SEXP values) {
  return run_session(conditional, (SEXP[]){model, variables, values});
}

static SEXP moments(session *s, const SEXP *args) {
  const gmmkl_model *result = NULL;
  check(s, gmmkl_moments(s->ctx, read_model(s, args[0], "model"), &result));
  return make_model(result);
}

SEXP r_moments(SEXP model) { return run_session(moments, &model); }

/* From a list of the matrix, the noise, the row names and the column names. */
static gmmkl_linear_map read_map(session *s, SEXP list) {
  gmmkl_linear_map map = {.matrix = read_value(s, VECTOR_ELT(list, 0))};
  map.noise = read_value(s, VECTOR_ELT(list, 1));
  map.row_names = read_names(s, VECTOR_ELT(list, 2));
  map.column_names = read_names(s, VECTOR_ELT(list, 3));
  return map;
}

static SEXP affine(session *s, const SEXP *args) {
  const gmmkl_model *model = read_model(s, args[0], "model"), *result = NULL;
  const gmmkl_linear_map map = read_map(s, args[1]);
  const gmmkl_value shift = read_value(s, args[2]);
  check(s, gmmkl_affine(s->ctx, model, &map, &shift, &result));
  return make_model(result);
}

SEXP r_affine(SEXP model, SEXP map, SEXP shift) {
  return run_session(affine, (SEXP[]){model, map, shift});
}

static SEXP mix(session *s, const SEXP *args) {
  const gmmkl_model *const *models = read_models(s, args[0]), *result = NULL;
  const gmmkl_value weights = read_value(s, args[1]);
  check(s, gmmkl_mix(s->ctx, models, (size_t)XLENGTH(args[0]), &weights, &result));
  return make_model(result);
}

SEXP r_mix(SEXP models, SEXP weights) { return run_session(mix, (SEXP[]){models, weights}); }

static SEXP make_model_with(const gmmkl_model *model, const char *attribute, SEXP value) {
  PROTECT(value);
  SEXP out = PROTECT(make_model(model));
  Rf_setAttrib(out, Rf_install(attribute), value);
  UNPROTECT(2);
  return out;
}

static SEXP make_scaled_model(gmmkl_scaled_model scaled) {
  return make_model_with(scaled.model, "log_evidence", Rf_ScalarReal(scaled.log_evidence));
}

static SEXP product(session *s, const SEXP *args) {
  const gmmkl_model *f = read_model(s, args[0], "f"), *g = read_model(s, args[1], "g");
  gmmkl_scaled_model result;
  check(s, gmmkl_product(s->ctx, f, g, &result));
  return make_scaled_model(result);
}

SEXP r_product(SEXP f, SEXP g) { return run_session(product, (SEXP[]){f, g}); }

static SEXP observe(session *s, const SEXP *args) {
  const gmmkl_model *model = read_model(s, args[0], "model");
  const gmmkl_value z = read_value(s, args[1]);
  const gmmkl_linear_map map = read_map(s, args[2]);
  gmmkl_scaled_model result;
  check(s, gmmkl_observe(s->ctx, model, &z, &map, &result));
  return make_scaled_model(result);
}

SEXP r_observe(SEXP model, SEXP z, SEXP map) {
  return run_session(observe, (SEXP[]){model, z, map});
}

static SEXP reduce(session *s, const SEXP *args) {
  const gmmkl_model *model = read_model(s, args[0], "model");
  const gmmkl_value k = read_value(s, args[1]);
  gmmkl_reduction result;
  check(s, gmmkl_reduce_by(s->ctx, model, &k, read_options(s, GMMKL_JOB_REDUCE, args[2]), &result));
  SEXP map = Rf_coerceVector(PROTECT(make_numbers(result.map, model->k)), INTSXP);
  UNPROTECT(1);
  return make_model_with(result.model, "map", map);
}

SEXP r_reduce(SEXP model, SEXP k, SEXP options) {
  return run_session(reduce, (SEXP[]){model, k, options});
}

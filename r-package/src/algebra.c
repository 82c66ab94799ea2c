/* Entry points that make one model from others. */
#include "binding.h"

typedef gmmkl_status (*transform)(gmmkl_context *, const gmmkl_model *, const gmmkl_value *,
                                  const gmmkl_model **);

static SEXP transformed(session *s, transform change, const SEXP *args) {
  const gmmkl_model *model = read_model(s, args[0], "model"), *result = NULL;
  const gmmkl_value how = read_value(s, args[1]);
  check(s, change(s->ctx, model, &how, &result));
  return make_model(result);
}

static SEXP marginal(session *s, const SEXP *args) { return transformed(s, gmmkl_marginal, args); }

SEXP r_marginal(SEXP model, SEXP variables) {
  return run_session(marginal, (SEXP[]){model, variables});
}

static SEXP reduce(session *s, const SEXP *args) { return transformed(s, gmmkl_reduce, args); }

SEXP r_reduce(SEXP model, SEXP k) { return run_session(reduce, (SEXP[]){model, k}); }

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

/* The entry point that classifies rows among fits by group. */
#include "binding.h"

static SEXP discriminate(session *s, const SEXP *args) {
  const gmmkl_model *const *models = read_models(s, args[0]);
  const size_t count = (size_t)Rf_xlength(args[0]);
  const gmmkl_value priors = read_value(s, args[1]);
  const gmmkl_data data = read_data(s, args[2], "newdata", models[0]);
  const bool posterior = read_flag(s, args[3], "posterior");
  const gmmkl_options *options = read_options(s, GMMKL_JOB_DENSITY, args[4]);
  SEXP out = PROTECT(posterior ? new_matrix(s, data.rows, count, NULL) : new_numbers(s, data.rows));
  check(s, gmmkl_discriminate(s->ctx, models, count, &priors, &data, options,
                              posterior ? REAL(out) : NULL, posterior ? NULL : REAL(out)));
  UNPROTECT(1);
  return out;
}

/* There is at least one model. */
SEXP r_discriminate(SEXP models, SEXP priors, SEXP data, SEXP posterior, SEXP options) {
  return run_session(discriminate, (SEXP[]){models, priors, data, posterior, options});
}

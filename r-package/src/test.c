/* Entry points for tests. */
#include "binding.h"

static SEXP make_test(const gmmkl_test_result *result) {
  SEXP out = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"statistic", "p_value", "null_median",
                                                         "null", "measure", "x", "y", ""}));
  SET_VECTOR_ELT(out, 0, Rf_ScalarReal(result->statistic));
  SET_VECTOR_ELT(out, 1, Rf_ScalarReal(result->p_value));
  SET_VECTOR_ELT(out, 2, Rf_ScalarReal(result->null_median));
  SET_VECTOR_ELT(out, 3, make_numbers(result->null, result->permutations));
  SET_VECTOR_ELT(out, 4, make_text(result->measure));
  SET_VECTOR_ELT(out, 5, make_fit(result->x_fit));
  SET_VECTOR_ELT(out, 6, make_fit(result->y_fit));
  UNPROTECT(1);
  return out;
}

static SEXP test(session *s, const SEXP *args) {
  const gmmkl_data x = read_data(s, args[0], "x", NULL), y = read_data(s, args[1], "y", NULL);
  const gmmkl_options *fit_options = read_options(s, GMMKL_JOB_FIT, args[2]);
  const gmmkl_options *options = read_options(s, GMMKL_JOB_TEST, args[3]);
  gmmkl_test_result result;
  set_share(s, args[4]);
  if (did_part(s, gmmkl_test(s->ctx, &x, &y, options, fit_options, &result))) return make_part(s);
  return make_test(&result);
}

SEXP r_test(SEXP x, SEXP y, SEXP fit_options, SEXP options, SEXP share) {
  return run_session(test, (SEXP[]){x, y, fit_options, options, share});
}

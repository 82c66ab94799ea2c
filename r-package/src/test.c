/* Entry points for tests. */
#include "samples.h"

static SEXP make_test(const gmmkl_test_result *result) {
  SEXP out =
      PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"statistic", "p_value", "null_median", "null",
                                                  "measure", "aspects", "fits", ""}));
  SET_VECTOR_ELT(out, 0, Rf_ScalarReal(result->statistic));
  SET_VECTOR_ELT(out, 1, Rf_ScalarReal(result->p_value));
  SET_VECTOR_ELT(out, 2, Rf_ScalarReal(result->null_median));
  SET_VECTOR_ELT(out, 3, make_numbers(result->null, result->permutations));
  SET_VECTOR_ELT(out, 4, make_text(result->measure));
  if (result->aspects.rows > 0) SET_VECTOR_ELT(out, 5, make_table(&result->aspects));
  SEXP fits = SET_VECTOR_ELT(out, 6, Rf_allocVector(VECSXP, (R_xlen_t)result->groups));
  for (size_t g = 0; g < result->groups; g++)
    if (result->fits[g]) SET_VECTOR_ELT(fits, (R_xlen_t)g, make_fit(result->fits[g]));
  UNPROTECT(1);
  return out;
}

static SEXP test(session *s, const SEXP *args) {
  const bool two = args[1] != R_NilValue;
  const gmmkl_data x = read_data(s, args[0], "x", NULL),
                   y = two ? read_data(s, args[1], "y", NULL) : x;
  const gmmkl_labels *groups = read_labels(s, args[2], "group"),
                     *subjects = read_labels(s, args[3], "subject");
  const gmmkl_options *fit_options = read_options(s, GMMKL_JOB_FIT, args[4]);
  const gmmkl_options *options = read_options(s, GMMKL_JOB_TEST, args[5]);
  gmmkl_test_result result;
  set_share(s, args[6]);
  const gmmkl_status status = gmmkl_test_study(s->ctx, &x, two ? &y : NULL, groups, subjects,
                                               options, fit_options, &result);
  return did_part(s, status) ? make_part(s) : make_test(&result);
}

SEXP r_test(SEXP x, SEXP y, SEXP groups, SEXP subjects, SEXP fit_options, SEXP options,
            SEXP share) {
  return run_session(test, (SEXP[]){x, y, groups, subjects, fit_options, options, share});
}

static SEXP lrt(session *s, const SEXP *args) {
  const gmmkl_data x = read_data(s, args[0], "x", NULL);
  const gmmkl_options *fit_options = read_options(s, GMMKL_JOB_FIT, args[1]);
  const gmmkl_options *options = read_options(s, GMMKL_JOB_LRT, args[2]);
  gmmkl_table table;
  set_share(s, args[3]);
  if (did_part(s, gmmkl_lrt(s->ctx, &x, options, fit_options, &table))) return make_part(s);
  return make_table(&table);
}

SEXP r_lrt(SEXP x, SEXP fit_options, SEXP options, SEXP share) {
  return run_session(lrt, (SEXP[]){x, fit_options, options, share});
}

/* Entry points for adaptation and standard errors. */
#include "binding.h"

#include <string.h>

static SEXP adapt(session *s, const SEXP *args) {
  const gmmkl_model *model = read_model(s, args[0], "model");
  const gmmkl_data data = read_data(s, args[1], "x", model);
  const gmmkl_labels by = {"by", read_value(s, args[2]), read_names(s, args[3])};
  const bool grouped = args[2] != R_NilValue;
  const gmmkl_adapted *results = NULL;
  check(s, gmmkl_adapt(s->ctx, model, &data, grouped ? &by : NULL,
                       read_options(s, GMMKL_JOB_ADAPT, args[4]), &results));
  const R_xlen_t count = grouped ? (R_xlen_t)by.names.count : 1;
  SEXP out = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"models", "sizes", ""}));
  SEXP models = SET_VECTOR_ELT(out, 0, Rf_allocVector(VECSXP, count));
  SEXP sizes = SET_VECTOR_ELT(out, 1, Rf_allocVector(REALSXP, count));
  for (R_xlen_t i = 0; i < count; i++) {
    SET_VECTOR_ELT(models, i, make_model(&results[i].model));
    REAL(sizes)[i] = results[i].n;
  }
  UNPROTECT(1);
  return out;
}

SEXP r_adapt(SEXP model, SEXP x, SEXP membership, SEXP names, SEXP options) {
  return run_session(adapt, (SEXP[]){model, x, membership, names, options});
}

static SEXP intervals(session *s, const SEXP *args) {
  const gmmkl_model *model = read_model(s, args[0], "object");
  const gmmkl_data data = read_data(s, args[1], "data", model);
  const gmmkl_options *options = read_options(s, GMMKL_JOB_CONFINT, args[2]);
  const gmmkl_options *fit_options = read_options(s, GMMKL_JOB_FIT, args[3]);
  const double *covariance = NULL;
  gmmkl_table table;
  check(s, gmmkl_intervals(s->ctx, model, &data, options, fit_options, &table,
                           Rf_asLogical(args[4]) ? &covariance : NULL));
  if (!covariance) return make_table(&table);
  SEXP out = new_matrix(s, table.rows, table.rows, NULL);
  memcpy(REAL(out), covariance, table.rows * table.rows * sizeof(double));
  return out;
}

SEXP r_intervals(SEXP model, SEXP data, SEXP options, SEXP fit_options, SEXP joint) {
  return run_session(intervals, (SEXP[]){model, data, options, fit_options, joint});
}

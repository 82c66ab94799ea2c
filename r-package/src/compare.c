/* The entry point for comparisons. */
#include <string.h>

#include "binding.h"

static SEXP make_points(session *s, const gmmkl_comparison *result, size_t side) {
  const gmmkl_model *model = &result->fits[side];
  SEXP points = new_matrix(s, result->point_counts[side], model->d, model->names);
  memcpy(REAL(points), result->points[side],
         result->point_counts[side] * model->d * sizeof(double));
  return points;
}

static SEXP compare(session *s, const SEXP *args) {
  const gmmkl_data x = read_data(s, args[0], "x", NULL), y = read_data(s, args[1], "y", NULL);
  const gmmkl_options *fit_options = read_options(s, GMMKL_JOB_FIT, args[2]);
  const gmmkl_options *options = read_options(s, GMMKL_JOB_COMPARE, args[3]);
  gmmkl_comparison result;
  check(s, gmmkl_compare(s->ctx, &x, &y, options, fit_options, &result));
  SEXP out =
      PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"estimates", "p.value", "fits", "components",
                                                  "variables", "level", "B", "n", "points", ""}));
  SEXP fits = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"x", "y", ""}));
  SEXP points = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"x", "y", ""}));
  for (size_t side = 0; side < 2; side++) {
    SET_VECTOR_ELT(fits, (R_xlen_t)side, make_model(&result.fits[side]));
    SET_VECTOR_ELT(points, (R_xlen_t)side, make_points(s, &result, side));
  }
  SET_VECTOR_ELT(out, 0, make_table(&result.estimates));
  SET_VECTOR_ELT(out, 1, Rf_ScalarReal(result.p_value));
  SET_VECTOR_ELT(out, 2, fits);
  SET_VECTOR_ELT(out, 3, make_table(&result.components));
  SET_VECTOR_ELT(out, 4, make_table(&result.variables));
  SET_VECTOR_ELT(out, 5, Rf_ScalarReal(result.level));
  SET_VECTOR_ELT(out, 6, Rf_ScalarReal((double)result.permutations));
  SET_VECTOR_ELT(out, 7, make_numbers(result.sizes, 2));
  SET_VECTOR_ELT(out, 8, points);
  UNPROTECT(3);
  return out;
}

SEXP r_compare(SEXP x, SEXP y, SEXP fit_options, SEXP options) {
  return run_session(compare, (SEXP[]){x, y, fit_options, options});
}

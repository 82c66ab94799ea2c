/* Entry points whose work a cluster can share. Their last argument is NULL for the whole job,
 * c(part, parts) for one part of it, counted from 1, or the list of all parts' results. */
#include "binding.h"

#include <string.h>

static void set_share(session *s, SEXP share) {
  if (TYPEOF(share) == INTSXP)
    gmmkl_do_part(s->ctx, (size_t)INTEGER(share)[0] - 1, (size_t)INTEGER(share)[1]);
  if (TYPEOF(share) != VECSXP) return;
  const size_t parts = (size_t)XLENGTH(share);
  gmmkl_packet *results = session_alloc(s, parts, sizeof *results);
  for (size_t i = 0; i < parts; i++) results[i] = read_packet(s, VECTOR_ELT(share, (R_xlen_t)i));
  gmmkl_join_parts(s->ctx, results, parts);
}

static bool did_part(session *s, gmmkl_status status) {
  check(s, status == GMMKL_PART_DONE ? GMMKL_OK : status);
  return status == GMMKL_PART_DONE;
}

static SEXP make_part(const session *s) {
  const gmmkl_packet result = gmmkl_part_result(s->ctx);
  return make_numbers(result.numbers, result.count);
}

static SEXP fit_groups(session *s, const SEXP *args) {
  const gmmkl_data data = read_data(s, args[0], "x", NULL);
  const gmmkl_value membership = read_value(s, args[1]), names = read_names(s, args[2]);
  const gmmkl_options *options = read_options(s, GMMKL_JOB_FIT, args[3]);
  const gmmkl_fit *fits = NULL;
  set_share(s, args[4]);
  if (did_part(s, gmmkl_fit_groups(s->ctx, &data, &membership, &names, options, &fits)))
    return make_part(s);
  SEXP out = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)names.count));
  for (size_t i = 0; i < names.count; i++) SET_VECTOR_ELT(out, (R_xlen_t)i, make_fit(&fits[i]));
  Rf_setAttrib(out, R_NamesSymbol, args[2]);
  UNPROTECT(1);
  return out;
}

SEXP r_fit_groups(SEXP x, SEXP membership, SEXP names, SEXP options, SEXP share) {
  return run_session(fit_groups, (SEXP[]){x, membership, names, options, share});
}

/* The list's names are what messages call its models. */
static const gmmkl_model *const *read_models(session *s, SEXP list) {
  if (list == R_NilValue) return NULL;
  const gmmkl_value labels = read_names(s, Rf_getAttrib(list, R_NamesSymbol));
  const gmmkl_model **models =
      (const gmmkl_model **)session_alloc(s, labels.count, sizeof(const gmmkl_model *));
  for (size_t i = 0; i < labels.count; i++)
    models[i] = read_model(s, VECTOR_ELT(list, (R_xlen_t)i), labels.words[i]);
  return models;
}

/* What a "dist" object stores: the columns below the diagonal. */
static SEXP make_lower_triangle(session *s, const gmmkl_matrix *m) {
  SEXP out = new_numbers(s, m->rows * (m->rows - 1) / 2);
  double *next = REAL(out);
  for (size_t j = 0; j < m->rows; j++)
    for (size_t i = j + 1; i < m->rows; i++) *next++ = m->values[j * m->rows + i];
  return out;
}

static SEXP make_whole(session *s, const gmmkl_matrix *m) {
  SEXP out = new_matrix(s, m->rows, m->columns, NULL);
  memcpy(REAL(out), m->values, m->rows * m->columns * sizeof(double));
  return out;
}

static SEXP dist(session *s, const SEXP *args) {
  const gmmkl_model *const *x = read_models(s, args[0]), *const *y = read_models(s, args[1]);
  const size_t x_count = (size_t)Rf_xlength(args[0]), y_count = (size_t)Rf_xlength(args[1]);
  const gmmkl_options *options = read_options(s, GMMKL_JOB_DIST, args[2]);
  gmmkl_matrix m;
  set_share(s, args[3]);
  if (did_part(s, gmmkl_dist(s->ctx, x, x_count, y, y_count, options, &m))) return make_part(s);
  SEXP out = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"values", "symmetric", "measure", ""}));
  SET_VECTOR_ELT(out, 0, m.symmetric ? make_lower_triangle(s, &m) : make_whole(s, &m));
  SET_VECTOR_ELT(out, 1, Rf_ScalarLogical(m.symmetric));
  SET_VECTOR_ELT(out, 2, make_text(m.measure));
  UNPROTECT(1);
  return out;
}

SEXP r_dist(SEXP x, SEXP y, SEXP options, SEXP share) {
  return run_session(dist, (SEXP[]){x, y, options, share});
}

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

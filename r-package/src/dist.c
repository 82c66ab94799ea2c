/* Entry points for matrices of divergences. */
#include "samples.h"

#include <string.h>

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

static SEXP make_distances(session *s, const gmmkl_matrix *m) {
  SEXP out = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"values", "symmetric", "measure", ""}));
  SET_VECTOR_ELT(out, 0, m->symmetric ? make_lower_triangle(s, m) : make_whole(s, m));
  SET_VECTOR_ELT(out, 1, Rf_ScalarLogical(m->symmetric));
  SET_VECTOR_ELT(out, 2, make_text(m->measure));
  UNPROTECT(1);
  return out;
}

static SEXP dist(session *s, const SEXP *args) {
  const gmmkl_model *const *x = read_models(s, args[0]), *const *y = read_models(s, args[1]);
  const size_t x_count = (size_t)Rf_xlength(args[0]), y_count = (size_t)Rf_xlength(args[1]);
  const gmmkl_options *options = read_options(s, GMMKL_JOB_DIST, args[2]);
  gmmkl_matrix m;
  set_share(s, args[3]);
  if (did_part(s, gmmkl_dist(s->ctx, x, x_count, y, y_count, options, &m))) return make_part(s);
  return make_distances(s, &m);
}

SEXP r_dist(SEXP x, SEXP y, SEXP options, SEXP share) {
  return run_session(dist, (SEXP[]){x, y, options, share});
}

static SEXP dist_data(session *s, const SEXP *args) {
  const gmmkl_data x = read_data(s, args[0], "x", NULL);
  const gmmkl_labels *samples = read_labels(s, args[1], "by");
  const gmmkl_options *fit_options = read_options(s, GMMKL_JOB_FIT, args[2]);
  const gmmkl_options *options = read_options(s, GMMKL_JOB_DIST, args[3]);
  gmmkl_matrix m;
  set_share(s, args[4]);
  if (did_part(s, gmmkl_dist_data(s->ctx, &x, samples, options, fit_options, &m)))
    return make_part(s);
  return make_distances(s, &m);
}

SEXP r_dist_data(SEXP x, SEXP samples, SEXP fit_options, SEXP options, SEXP share) {
  return run_session(dist_data, (SEXP[]){x, samples, fit_options, options, share});
}

/* Entry points for divergences, and what rests on their integrals. */
#include "binding.h"

/* A table that prints with the core's note on what its errors leave out. */
static SEXP make_noted(const session *s, const gmmkl_table *table) {
  SEXP out = PROTECT(make_table(table));
  SEXP note = PROTECT(make_text(gmmkl_error_note(s->ctx)));
  SEXP classes = PROTECT(make_words((const char *[]){"gmmkl_details", "data.frame"}, 2));
  Rf_setAttrib(out, Rf_install("note"), note);
  Rf_setAttrib(out, R_ClassSymbol, classes);
  UNPROTECT(3);
  return out;
}

static SEXP make_details(session *s, gmmkl_estimates result) {
  enum { FIGURES = 5 };
  const size_t rows = result.count;
  const char **methods = (const char **)session_alloc(s, rows, sizeof *methods);
  double *cells = session_alloc(s, rows, FIGURES * sizeof *cells);
  for (size_t i = 0; i < rows; i++) {
    const gmmkl_estimate *e = &result.estimates[i];
    const double figures[FIGURES] = {e->estimate, e->se, e->lower, e->upper, e->n};
    methods[i] = e->method;
    for (size_t j = 0; j < FIGURES; j++) cells[j * rows + i] = figures[j];
  }
  const gmmkl_column columns[] = {{.name = "method", .words = methods},
                                  {.name = "estimate", .numbers = cells},
                                  {.name = "se", .numbers = cells + rows},
                                  {.name = "lower", .numbers = cells + 2 * rows},
                                  {.name = "upper", .numbers = cells + 3 * rows},
                                  {.name = "n", .numbers = cells + 4 * rows}};
  return make_noted(s, &(gmmkl_table){rows, FIGURES + 1, columns});
}

static SEXP make_estimates(session *s, gmmkl_estimates result, SEXP options) {
  if (Rf_asLogical(list_field(options, "details")) == TRUE) return make_details(s, result);
  if (result.count == 1) return Rf_ScalarReal(result.estimates[0].estimate);
  SEXP out = PROTECT(Rf_allocVector(REALSXP, (R_xlen_t)result.count));
  SEXP names = PROTECT(Rf_allocVector(STRSXP, (R_xlen_t)result.count));
  for (size_t i = 0; i < result.count; i++) {
    REAL(out)[i] = result.estimates[i].estimate;
    SET_STRING_ELT(names, (R_xlen_t)i, Rf_mkChar(result.estimates[i].method));
  }
  Rf_setAttrib(out, R_NamesSymbol, names);
  UNPROTECT(2);
  return out;
}

typedef gmmkl_status (*comparison)(gmmkl_context *, const gmmkl_model *, const gmmkl_model *,
                                   const gmmkl_options *, gmmkl_estimates *);

static SEXP compare(session *s, comparison estimate, gmmkl_job job, const SEXP *args) {
  const gmmkl_model *f = read_model(s, args[0], "f"), *g = read_model(s, args[1], "g");
  gmmkl_estimates result;
  check(s, estimate(s->ctx, f, g, read_options(s, job, args[2]), &result));
  return make_estimates(s, result, args[2]);
}

static SEXP kl(session *s, const SEXP *args) { return compare(s, gmmkl_kl, GMMKL_JOB_KL, args); }

SEXP r_kl(SEXP f, SEXP g, SEXP options) { return run_session(kl, (SEXP[]){f, g, options}); }

static SEXP similarity(session *s, const SEXP *args) {
  return compare(s, gmmkl_similarity, GMMKL_JOB_KL, args);
}

SEXP r_similarity(SEXP f, SEXP g, SEXP options) {
  return run_session(similarity, (SEXP[]){f, g, options});
}

static SEXP divergence(session *s, const SEXP *args) {
  return compare(s, gmmkl_divergence, GMMKL_JOB_DIVERGENCE, args);
}

SEXP r_divergence(SEXP f, SEXP g, SEXP options) {
  return run_session(divergence, (SEXP[]){f, g, options});
}

static SEXP explain(session *s, const SEXP *args) {
  const gmmkl_model *f = read_model(s, args[0], "f"), *g = read_model(s, args[1], "g");
  gmmkl_table table;
  check(s, gmmkl_explain(s->ctx, f, g, read_options(s, GMMKL_JOB_EXPLAIN, args[2]), &table));
  return make_noted(s, &table);
}

SEXP r_explain(SEXP f, SEXP g, SEXP options) {
  return run_session(explain, (SEXP[]){f, g, options});
}

static SEXP entropy(session *s, const SEXP *args) {
  const gmmkl_model *model = read_model(s, args[0], "model");
  gmmkl_estimate result;
  check(s, gmmkl_entropy(s->ctx, model, read_options(s, GMMKL_JOB_ENTROPY, args[1]), &result));
  return make_estimates(s, (gmmkl_estimates){1, &result}, args[1]);
}

SEXP r_entropy(SEXP model, SEXP options) { return run_session(entropy, (SEXP[]){model, options}); }

static SEXP mi(session *s, const SEXP *args) {
  const gmmkl_model *model = read_model(s, args[0], "model");
  const gmmkl_value a = read_value(s, args[1]), b = read_value(s, args[2]);
  gmmkl_estimate result;
  check(s, gmmkl_mi(s->ctx, model, &a, &b, read_options(s, GMMKL_JOB_ENTROPY, args[3]), &result));
  return make_estimates(s, (gmmkl_estimates){1, &result}, args[3]);
}

SEXP r_mi(SEXP model, SEXP a, SEXP b, SEXP options) {
  return run_session(mi, (SEXP[]){model, a, b, options});
}

static SEXP kl_components(session *s, const SEXP *args) {
  const gmmkl_model *f = read_model(s, args[0], "f"), *g = read_model(s, args[1], "g");
  SEXP out = PROTECT(new_matrix(s, f->k, g->k, NULL));
  check(s, gmmkl_kl_components(s->ctx, f, g, REAL(out)));
  UNPROTECT(1);
  return out;
}

SEXP r_kl_components(SEXP f, SEXP g) { return run_session(kl_components, (SEXP[]){f, g}); }

static SEXP make_parameters(const gmmkl_model *numbers) {
  static const char *const fields[] = {"weights", "means", "covariances"};
  SEXP model = PROTECT(make_model(numbers)), out = PROTECT(Rf_allocVector(VECSXP, 3));
  for (R_xlen_t i = 0; i < 3; i++) SET_VECTOR_ELT(out, i, list_field(model, fields[i]));
  Rf_setAttrib(out, R_NamesSymbol, PROTECT(make_words(fields, 3)));
  UNPROTECT(3);
  return out;
}

static SEXP kl_gradient(session *s, const SEXP *args) {
  const gmmkl_model *f = read_model(s, args[0], "f"), *g = read_model(s, args[1], "g");
  gmmkl_gradient result;
  check(s, gmmkl_kl_gradient(s->ctx, f, g, read_options(s, GMMKL_JOB_GRADIENT, args[2]), &result));
  SEXP out = PROTECT(make_parameters(&result.slope));
  SEXP kl = PROTECT(Rf_ScalarReal(result.kl)), se = PROTECT(make_parameters(&result.se));
  Rf_setAttrib(out, Rf_install("kl"), kl);
  Rf_setAttrib(out, Rf_install("se"), se);
  UNPROTECT(3);
  return out;
}

SEXP r_kl_gradient(SEXP f, SEXP g, SEXP options) {
  return run_session(kl_gradient, (SEXP[]){f, g, options});
}

/* Entry points that compare two models. */
#include "binding.h"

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
  return make_table(&(gmmkl_table){rows, FIGURES + 1, columns});
}

static SEXP make_estimates(gmmkl_estimates result) {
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
  const bool detailed = Rf_asLogical(list_field(args[2], "details")) == TRUE;
  return detailed ? make_details(s, result) : make_estimates(result);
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
  return make_table(&table);
}

SEXP r_explain(SEXP f, SEXP g, SEXP options) {
  return run_session(explain, (SEXP[]){f, g, options});
}

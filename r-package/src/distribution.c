/* Entry points that evaluate a model at data, or draw from it. */
#include "binding.h"

#include <string.h>

typedef struct {
  const gmmkl_model *model;
  gmmkl_data data;
  const gmmkl_options *options;
} query;

/* From the data, their label, the model and the options. */
static query read_query(session *s, gmmkl_job job, const SEXP *args) {
  query q = {.model = read_model(s, args[2], "model")};
  q.data = read_data(s, args[0], read_text(s, Rf_asChar(args[1])), q.model);
  q.options = read_options(s, job, args[3]);
  return q;
}

static SEXP density(session *s, const SEXP *args) {
  const query q = read_query(s, GMMKL_JOB_DENSITY, args);
  const bool logarithm = read_flag(s, args[4], "log");
  SEXP out = PROTECT(new_numbers(s, q.data.rows));
  check(s, gmmkl_density(s->ctx, q.model, &q.data, q.options, logarithm, REAL(out)));
  UNPROTECT(1);
  return out;
}

SEXP r_density(SEXP x, SEXP label, SEXP model, SEXP logarithm, SEXP options) {
  return run_session(density, (SEXP[]){x, label, model, options, logarithm});
}

static SEXP posterior(session *s, const SEXP *args) {
  const query q = read_query(s, GMMKL_JOB_DENSITY, args);
  SEXP out = PROTECT(new_matrix(s, q.data.rows, gmmkl_class_count(q.model), NULL));
  check(s, gmmkl_posterior(s->ctx, q.model, &q.data, q.options, REAL(out), NULL));
  UNPROTECT(1);
  return out;
}

SEXP r_posterior(SEXP x, SEXP label, SEXP model, SEXP options) {
  return run_session(posterior, (SEXP[]){x, label, model, options});
}

static SEXP classify(session *s, const SEXP *args) {
  const query q = read_query(s, GMMKL_JOB_DENSITY, args);
  SEXP labels = PROTECT(new_numbers(s, q.data.rows));
  check(s, gmmkl_posterior(s->ctx, q.model, &q.data, q.options, NULL, REAL(labels)));
  SEXP out = Rf_coerceVector(labels, INTSXP);
  UNPROTECT(1);
  return out;
}

SEXP r_classify(SEXP x, SEXP label, SEXP model, SEXP options) {
  return run_session(classify, (SEXP[]){x, label, model, options});
}

static SEXP distances(session *s, const SEXP *args) {
  const query q = read_query(s, GMMKL_JOB_DENSITY, args);
  SEXP out = PROTECT(new_matrix(s, q.data.rows, q.model->k, NULL));
  const gmmkl_evaluation wanted = {.distances = REAL(out)};
  check(s, gmmkl_evaluate(s->ctx, q.model, &q.data, q.options, &wanted));
  UNPROTECT(1);
  return out;
}

SEXP r_distances(SEXP x, SEXP label, SEXP model, SEXP options) {
  return run_session(distances, (SEXP[]){x, label, model, options});
}

static SEXP outlier_p(session *s, const SEXP *args) {
  const query q = read_query(s, GMMKL_JOB_OUTLIER, args);
  SEXP out = PROTECT(new_numbers(s, q.data.rows));
  check(s, gmmkl_outlier_p(s->ctx, q.model, &q.data, q.options, REAL(out)));
  UNPROTECT(1);
  return out;
}

SEXP r_outlier_p(SEXP x, SEXP label, SEXP model, SEXP options) {
  return run_session(outlier_p, (SEXP[]){x, label, model, options});
}

/* The completed columns side by side, copy after copy, with their places in the data. */
static SEXP impute(session *s, const SEXP *args) {
  const query q = read_query(s, GMMKL_JOB_IMPUTE, args);
  gmmkl_imputation filled;
  check(s, gmmkl_impute(s->ctx, q.model, &q.data, q.options, &filled));
  const size_t d = q.model->d, width = d * (filled.draws ? filled.draws : 1);
  SEXP out = PROTECT(new_matrix(s, q.data.rows, width, NULL));
  SEXP columns = PROTECT(new_numbers(s, d));
  if (q.data.rows) memcpy(REAL(out), filled.values, q.data.rows * width * sizeof(double));
  for (size_t j = 0; j < d; j++) REAL(columns)[j] = (double)(filled.columns[j] + 1);
  Rf_setAttrib(out, Rf_install("columns"), columns);
  UNPROTECT(2);
  return out;
}

SEXP r_impute(SEXP x, SEXP label, SEXP model, SEXP options) {
  return run_session(impute, (SEXP[]){x, label, model, options});
}

static SEXP cuts(session *s, const SEXP *args) {
  gmmkl_table table;
  check(s, gmmkl_cuts(s->ctx, read_model(s, args[0], "model"), &table));
  return make_table(&table);
}

SEXP r_cuts(SEXP model) { return run_session(cuts, &model); }

static SEXP sample(session *s, const SEXP *args) {
  const gmmkl_value n = read_value(s, args[0]);
  const gmmkl_model *model = read_model(s, args[1], "model");
  const bool labelled = read_flag(s, args[2], "labels");
  const gmmkl_options *options = read_options(s, GMMKL_JOB_SAMPLE, args[3]);
  size_t rows = 0;
  check(s, gmmkl_sample_size(s->ctx, model, &n, &rows));
  SEXP out = PROTECT(new_matrix(s, rows, model->d, model->names));
  SEXP labels = PROTECT(new_numbers(s, labelled ? rows : 0));
  check(s, gmmkl_sample(s->ctx, model, rows, options, REAL(out), labelled ? REAL(labels) : NULL));
  SEXP components = PROTECT(Rf_coerceVector(labels, INTSXP));
  if (labelled) Rf_setAttrib(out, Rf_install("component"), components);
  UNPROTECT(3);
  return out;
}

SEXP r_sample(SEXP n, SEXP model, SEXP labels, SEXP options) {
  return run_session(sample, (SEXP[]){n, model, labels, options});
}

typedef gmmkl_status (*tail_function)(gmmkl_context *, const gmmkl_model *, const gmmkl_value *,
                                      bool, double *);

/* The result has the shape and names of the input, as pnorm()'s has. */
static SEXP elementwise(session *s, tail_function apply, const SEXP *args) {
  const gmmkl_value in = read_value(s, args[0]);
  const gmmkl_model *model = read_model(s, args[1], "model");
  const bool upper = !read_flag(s, args[2], "lower.tail");
  SEXP out = PROTECT(new_numbers(s, in.count));
  check(s, apply(s->ctx, model, &in, upper, REAL(out)));
  const SEXP kept[] = {R_DimSymbol, R_DimNamesSymbol, R_NamesSymbol};
  for (size_t i = 0; i < 3; i++) Rf_setAttrib(out, kept[i], Rf_getAttrib(args[0], kept[i]));
  UNPROTECT(1);
  return out;
}

static SEXP cdf(session *s, const SEXP *args) { return elementwise(s, gmmkl_cdf, args); }

SEXP r_cdf(SEXP q, SEXP model, SEXP lower_tail) {
  return run_session(cdf, (SEXP[]){q, model, lower_tail});
}

static SEXP quantile(session *s, const SEXP *args) { return elementwise(s, gmmkl_quantile, args); }

SEXP r_quantile(SEXP p, SEXP model, SEXP lower_tail) {
  return run_session(quantile, (SEXP[]){p, model, lower_tail});
}

/* The core's results, as R's values. */
#include "binding.h"

#include <math.h>
#include <string.h>

enum { MODEL_FIELDS = 4 };

SEXP make_words(const char *const *words, size_t count) {
  SEXP out = PROTECT(Rf_allocVector(STRSXP, (R_xlen_t)count));
  for (size_t i = 0; i < count; i++)
    SET_STRING_ELT(out, (R_xlen_t)i, words[i] ? Rf_mkCharCE(words[i], CE_UTF8) : NA_STRING);
  UNPROTECT(1);
  return out;
}

SEXP make_text(const char *text) { return make_words(&text, 1); }

SEXP make_numbers(const double *numbers, size_t count) {
  SEXP out = Rf_allocVector(REALSXP, (R_xlen_t)count);
  if (count) memcpy(REAL(out), numbers, count * sizeof *numbers);
  return out;
}

static SEXP make_flags(const bool *flags, size_t count) {
  SEXP out = Rf_allocVector(LGLSXP, (R_xlen_t)count);
  for (size_t i = 0; i < count; i++) LOGICAL(out)[i] = flags && flags[i];
  return out;
}

static SEXP make_column(const gmmkl_column *column, size_t rows) {
  if (column->flags) return make_flags(column->flags, rows);
  if (column->words) return make_words(column->words, rows);
  SEXP out = make_numbers(column->numbers, rows);
  for (size_t i = 0; i < rows; i++)
    if (isnan(column->numbers[i])) REAL(out)[i] = NA_REAL;
  return out;
}

SEXP make_table(const gmmkl_table *table) {
  SEXP out = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)table->count));
  SEXP names = PROTECT(Rf_allocVector(STRSXP, (R_xlen_t)table->count));
  for (size_t j = 0; j < table->count; j++) {
    SET_VECTOR_ELT(out, (R_xlen_t)j, make_column(&table->columns[j], table->rows));
    SET_STRING_ELT(names, (R_xlen_t)j, Rf_mkChar(table->columns[j].name));
  }
  SEXP row_names = PROTECT(Rf_allocVector(INTSXP, 2)); /* R's short form of 1 to n */
  INTEGER(row_names)[0] = NA_INTEGER;
  INTEGER(row_names)[1] = -(int)table->rows;
  Rf_setAttrib(out, R_NamesSymbol, names);
  Rf_setAttrib(out, R_RowNamesSymbol, row_names);
  Rf_setAttrib(out, R_ClassSymbol, PROTECT(make_text("data.frame")));
  UNPROTECT(4);
  return out;
}

/* Names the columns of a matrix, or the rows and columns of a stack of matrices. */
static SEXP name_variables(SEXP array, const char *const *names, size_t d) {
  if (!names) return array;
  PROTECT(array);
  const bool stack = !Rf_isMatrix(array);
  SEXP dimnames = PROTECT(Rf_allocVector(VECSXP, stack ? 3 : 2));
  SET_VECTOR_ELT(dimnames, 1, make_words(names, d));
  if (stack) SET_VECTOR_ELT(dimnames, 0, VECTOR_ELT(dimnames, 1));
  Rf_setAttrib(array, R_DimNamesSymbol, dimnames);
  UNPROTECT(2);
  return array;
}

static SEXP allocate(void *count) { return Rf_allocVector(REALSXP, *(R_xlen_t *)count); }

static SEXP give_up(SEXP condition, void *unused) {
  (void)condition;
  (void)unused;
  return R_NilValue;
}

SEXP new_numbers(session *s, size_t count) {
  enum { WORTH_CATCHING = 1000000 }; /* catching costs more than a small call does */
  R_xlen_t length = (R_xlen_t)count;
  if (count < WORTH_CATCHING) return allocate(&length);
  SEXP out = R_tryCatchError(allocate, &length, give_up, NULL);
  if (out == R_NilValue) raise_no_memory(s, (double)count * sizeof(double));
  return out;
}

SEXP new_matrix(session *s, size_t rows, size_t columns, const char *const *names) {
  check(s, gmmkl_check_size(s->ctx, rows, columns));
  SEXP out = PROTECT(new_numbers(s, rows * columns));
  SEXP dims = PROTECT(Rf_allocVector(INTSXP, 2));
  INTEGER(dims)[0] = (int)rows;
  INTEGER(dims)[1] = (int)columns;
  Rf_setAttrib(out, R_DimSymbol, dims);
  UNPROTECT(2);
  return name_variables(out, names, columns);
}

static SEXP make_component_rows(const gmmkl_model *model, const double *values) {
  SEXP out = Rf_allocMatrix(REALSXP, (int)model->k, (int)model->d);
  double *cells = REAL(out);
  for (size_t c = 0; c < model->k; c++)
    for (size_t j = 0; j < model->d; j++) cells[j * model->k + c] = values[c * model->d + j];
  return name_variables(out, model->names, model->d);
}

static SEXP make_covariances(const gmmkl_model *model) {
  if (model->diagonal) return make_component_rows(model, model->covariances);
  SEXP out = Rf_alloc3DArray(REALSXP, (int)model->d, (int)model->d, (int)model->k);
  memcpy(REAL(out), model->covariances, (size_t)XLENGTH(out) * sizeof(double));
  return name_variables(out, model->names, model->d);
}

/* A model's list, with `extra` more fields for the caller to fill. */
static SEXP start_model(const gmmkl_model *model, size_t extra) {
  static const char *const fields[] = {
      "weights",  "means",  "covariance_type", "covariances", "collapsed",  "loglik",
      "df",       "n",      "iterations",      "converged",   "family",     "shared",
      "missing",  "starts", "starts_at_best",  "criterion",   "resolution", "trace",
      "selection"};
  static const char *const classes[] = {"gmmkl", "gmm"};
  SEXP out = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)(MODEL_FIELDS + extra)));
  SET_VECTOR_ELT(out, 0, make_numbers(model->weights, model->k));
  SET_VECTOR_ELT(out, 1, make_component_rows(model, model->means));
  SET_VECTOR_ELT(out, 2, make_text(model->diagonal ? "diagonal" : "full"));
  SET_VECTOR_ELT(out, 3, make_covariances(model));
  if (extra) SET_VECTOR_ELT(out, MODEL_FIELDS, make_flags(model->collapsed, model->k));
  Rf_setAttrib(out, R_NamesSymbol, PROTECT(make_words(fields, MODEL_FIELDS + extra)));
  Rf_setAttrib(out, R_ClassSymbol, PROTECT(make_words(classes, 2)));
  UNPROTECT(3);
  return out;
}

SEXP make_model(const gmmkl_model *model) { return start_model(model, model->collapsed ? 1 : 0); }

SEXP make_fit(const gmmkl_fit *fit) {
  enum { FIT_FIELDS = 15 };
  SEXP out = PROTECT(start_model(&fit->model, FIT_FIELDS));
  R_xlen_t at = MODEL_FIELDS + 1;
  SET_VECTOR_ELT(out, at++, Rf_ScalarReal(fit->loglik));
  SET_VECTOR_ELT(out, at++, Rf_ScalarReal(fit->df));
  SET_VECTOR_ELT(out, at++, Rf_ScalarReal(fit->n));
  SET_VECTOR_ELT(out, at++, Rf_ScalarReal((double)fit->iterations));
  SET_VECTOR_ELT(out, at++, Rf_ScalarLogical(fit->converged));
  SET_VECTOR_ELT(out, at++, make_text(fit->family));
  SET_VECTOR_ELT(out, at++, Rf_ScalarLogical(fit->shared));
  SET_VECTOR_ELT(out, at++, Rf_ScalarReal((double)fit->missing));
  SET_VECTOR_ELT(out, at++, Rf_ScalarReal((double)fit->starts));
  SET_VECTOR_ELT(out, at++, Rf_ScalarReal((double)fit->starts_at_best));
  SET_VECTOR_ELT(out, at++, make_text(fit->criterion));
  SET_VECTOR_ELT(out, at++, make_numbers(fit->resolution, fit->model.d));
  SET_VECTOR_ELT(out, at++, make_numbers(fit->trace, fit->iterations + 1));
  SET_VECTOR_ELT(out, at, make_table(&fit->selection));
  UNPROTECT(1);
  return out;
}

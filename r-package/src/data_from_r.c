/* Vectors, matrices and data frames, as views of their rows. */
#include "binding.h"

static gmmkl_data read_frame(session *s, SEXP x, const char *label) {
  const size_t d = (size_t)XLENGTH(x);
  const size_t rows = (size_t)Rf_xlength(Rf_getAttrib(x, R_RowNamesSymbol));
  const double **columns = (const double **)session_alloc(s, d, sizeof *columns);
  const char **types = (const char **)session_alloc(s, d, sizeof *types);
  for (size_t j = 0; j < d; j++) {
    SEXP column = VECTOR_ELT(x, (R_xlen_t)j);
    /* Text is only described: reading it would copy every string. */
    const gmmkl_value value = read_value(s, TYPEOF(column) == STRSXP ? R_NilValue : column);
    const bool usable = value.kind == GMMKL_NUMBERS && value.count == rows;
    columns[j] = usable ? value.numbers : NULL;
    types[j] = usable ? NULL : describe(s, column);
  }
  return (gmmkl_data){.rows = rows,
                      .d = d,
                      .columns = columns,
                      .types = types,
                      .names = read_names(s, Rf_getAttrib(x, R_NamesSymbol)).words,
                      .label = label};
}

/* A vector's names are those of variables only if it is one point. */
static gmmkl_value read_variable_names(session *s, SEXP x, const gmmkl_model *model) {
  if (Rf_isMatrix(x)) return read_column_names(s, x);
  const bool point = model && model->d > 1 && Rf_isVectorAtomic(x);
  return read_names(s, point ? Rf_getAttrib(x, R_NamesSymbol) : R_NilValue);
}

gmmkl_data read_data(session *s, SEXP x, const char *label, const gmmkl_model *model) {
  if (TYPEOF(x) == VECSXP && Rf_inherits(x, "data.frame")) return read_frame(s, x, label);
  if (!model && Rf_inherits(x, "table") && !Rf_isMatrix(x))
    check(s, gmmkl_refuse(s->ctx, GMMKL_BAD_DATA, label,
                          "the values, with their counts as \"weights\"", "a table of counts"));
  const gmmkl_value matrix = read_value(s, x), names = read_variable_names(s, x, model);
  gmmkl_data data;
  check(s, gmmkl_data_new(s->ctx, label, &matrix, &names, model, &data));
  return data;
}

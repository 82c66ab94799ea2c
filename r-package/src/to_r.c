/* The core's results, as R's values. */
#include "binding.h"

#include <math.h>
#include <string.h>

static SEXP make_words(const char *const *words, size_t count) {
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
  for (size_t i = 0; i < count; i++) LOGICAL(out)[i] = flags[i];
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

static SEXP make_table(const gmmkl_table *table) {
  SEXP out = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)table->count));
  SEXP names = PROTECT(Rf_allocVector(STRSXP, (R_xlen_t)table->count));
  for (size_t j = 0; j < table->count; j++) {
    SET_VECTOR_ELT(out, (R_xlen_t)j, make_column(&table->columns[j], table->rows));
    SET_STRING_ELT(names, (R_xlen_t)j, Rf_mkCharCE(table->columns[j].name, CE_UTF8));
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

static SEXP allocate(void *count) { return Rf_allocVector(REALSXP, *(R_xlen_t *)count); }

static SEXP give_up(SEXP condition, void *unused) {
  (void)condition;
  (void)unused;
  return R_NilValue;
}

static SEXP new_numbers(session *s, size_t count) {
  enum { WORTH_CATCHING = 1000000 }; /* catching costs more than a small call does */
  R_xlen_t length = (R_xlen_t)count;
  if (count < WORTH_CATCHING) return allocate(&length);
  SEXP out = R_tryCatchError(allocate, &length, give_up, NULL);
  if (out == R_NilValue) raise_no_memory(s, (double)count * sizeof(double));
  return out;
}

SEXP new_array(session *s, const gmmkl_item *item) {
  const gmmkl_value *value = &item->value;
  SEXP out = PROTECT(new_numbers(s, value->count));
  if (value->rank < 2) {
    if (item->names) Rf_setAttrib(out, R_NamesSymbol, make_words(item->names, value->count));
    UNPROTECT(1);
    return out;
  }
  SEXP dims = PROTECT(Rf_allocVector(INTSXP, (R_xlen_t)value->rank));
  for (size_t i = 0; i < value->rank; i++) INTEGER(dims)[i] = (int)value->dims[i];
  Rf_setAttrib(out, R_DimSymbol, dims);
  SEXP names = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)value->rank));
  if (item->row_names) SET_VECTOR_ELT(names, 0, make_words(item->row_names, value->dims[0]));
  if (item->names) SET_VECTOR_ELT(names, 1, make_words(item->names, value->dims[1]));
  if (item->row_names || item->names) Rf_setAttrib(out, R_DimNamesSymbol, names);
  UNPROTECT(3);
  return out;
}

static SEXP make_array(session *s, const gmmkl_item *item, SEXPTYPE type) {
  const gmmkl_value *value = &item->value;
  SEXP out = PROTECT(item->object ? (SEXP)item->object : new_array(s, item));
  if (!item->object && value->count)
    memcpy(REAL(out), value->numbers, value->count * sizeof(double));
  if (type != REALSXP) out = Rf_coerceVector(out, type);
  UNPROTECT(1);
  return out;
}

/* A matrix with a column per variable, from numbers that go row by row. */
static SEXP make_rows(session *s, const gmmkl_model *model, const double *values, size_t rows) {
  const gmmkl_value shape = {.count = rows * model->d, .rank = 2, .dims = {rows, model->d}};
  SEXP out = new_array(s, &(gmmkl_item){.value = shape, .names = model->names});
  double *cells = REAL(out);
  for (size_t i = 0; i < rows; i++)
    for (size_t j = 0; j < model->d; j++) cells[j * rows + i] = values[i * model->d + j];
  return out;
}

static SEXP make_covariances(session *s, const gmmkl_model *model) {
  const size_t d = model->d, k = model->k;
  if (model->diagonal) return make_rows(s, model, model->covariances, k);
  const gmmkl_value pages = {GMMKL_NUMBERS, d * d * k, model->covariances, 3, .dims = {d, d, k}};
  return make_array(
      s, &(gmmkl_item){.value = pages, .row_names = model->names, .names = model->names}, REALSXP);
}

static SEXP make_figure(const gmmkl_figure *figure) {
  switch (figure->kind) {
  case GMMKL_FIGURE_NUMBER: return Rf_ScalarReal(figure->number);
  case GMMKL_FIGURE_FLAG: return Rf_ScalarLogical(figure->number != 0);
  case GMMKL_FIGURE_WORD: return make_text(figure->word);
  case GMMKL_FIGURE_NUMBERS: return make_numbers(figure->numbers, figure->count);
  default: return make_table(&figure->table);
  }
}

enum { MOST_FIELDS = 7 + GMMKL_MAX_FIGURES };

typedef struct {
  SEXP values;
  size_t count;
  const char *names[MOST_FIELDS];
} field_list;

static void add_field(field_list *list, const char *name, SEXP value) {
  SET_VECTOR_ELT(list->values, (R_xlen_t)list->count, value);
  list->names[list->count++] = name;
}

SEXP make_model(session *s, const gmmkl_model *model, const gmmkl_figures *figures) {
  static const char *const classes[] = {"gmmkl", "gmm"};
  field_list list = {.values = PROTECT(Rf_allocVector(VECSXP, MOST_FIELDS))};
  add_field(&list, "weights", make_numbers(model->weights, model->k));
  add_field(&list, "means", make_rows(s, model, model->means, model->k));
  add_field(&list, "covariance_type", make_text(model->diagonal ? "diagonal" : "full"));
  add_field(&list, "covariances", make_covariances(s, model));
  if (model->noise_box) {
    add_field(&list, "noise", Rf_ScalarReal(model->noise));
    add_field(&list, "noise_box", make_rows(s, model, model->noise_box, 2));
  }
  if (model->collapsed) add_field(&list, "collapsed", make_flags(model->collapsed, model->k));
  for (size_t i = 0; figures && i < figures->count; i++)
    if (figures->each[i].kind != GMMKL_FIGURE_ABSENT)
      add_field(&list, figures->each[i].name, make_figure(&figures->each[i]));
  SEXP out = PROTECT(Rf_xlengthgets(list.values, (R_xlen_t)list.count));
  Rf_setAttrib(out, R_NamesSymbol, PROTECT(make_words(list.names, list.count)));
  Rf_setAttrib(out, R_ClassSymbol, PROTECT(make_words(classes, 2)));
  UNPROTECT(4);
  return out;
}

static SEXP make_parameters(session *s, const gmmkl_model *model) {
  SEXP out = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"weights", "means", "covariances", ""}));
  SET_VECTOR_ELT(out, 0, make_numbers(model->weights, model->k));
  SET_VECTOR_ELT(out, 1, make_rows(s, model, model->means, model->k));
  SET_VECTOR_ELT(out, 2, make_covariances(s, model));
  UNPROTECT(1);
  return out;
}

// NOLINTBEGIN(misc-no-recursion): as deep as the core's own records

static SEXP make_list(session *s, const gmmkl_item *list) {
  SEXP out = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)list->count));
  const char **names = (const char **)session_alloc(s, list->count, sizeof *names);
  for (size_t i = 0; i < list->count; i++) {
    SET_VECTOR_ELT(out, (R_xlen_t)i, make_item(s, &list->members[i]));
    names[i] = list->members[i].name;
  }
  if (list->count && names[0]) Rf_setAttrib(out, R_NamesSymbol, make_words(names, list->count));
  UNPROTECT(1);
  return out;
}

SEXP make_item(session *s, const gmmkl_item *item) {
  switch (item->kind) {
  case GMMKL_ITEM_NUMBERS: return make_array(s, item, REALSXP);
  case GMMKL_ITEM_WHOLE: return make_array(s, item, INTSXP);
  case GMMKL_ITEM_FLAGS: return make_array(s, item, LGLSXP);
  case GMMKL_ITEM_WORD:
  case GMMKL_ITEM_WORDS: return make_words(item->value.words, item->value.count);
  case GMMKL_ITEM_TABLE:
  case GMMKL_ITEM_ROWS: return make_table(&item->table);
  case GMMKL_ITEM_MODEL: return make_model(s, item->value.model, item->figures);
  case GMMKL_ITEM_PARAMETERS: return make_parameters(s, item->value.model);
  case GMMKL_ITEM_RECORD:
  case GMMKL_ITEM_LIST: return make_list(s, item);
  default: return item->object ? (SEXP)item->object : R_NilValue;
  }
}

// NOLINTEND(misc-no-recursion)

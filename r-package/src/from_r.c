/* R's values and models, as the core takes them. */
#include "binding.h"

#include <math.h>
#include <string.h>

SEXP list_field(SEXP list, const char *name) {
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (R_xlen_t i = 0, count = Rf_xlength(names); i < count; i++)
    if (strcmp(CHAR(STRING_ELT(names, i)), name) == 0) return VECTOR_ELT(list, i);
  return R_NilValue;
}

/* A translation lasts until the call returns to R. */
const char *read_text(SEXP string) {
  if (string == NA_STRING) return "";
  return Rf_getCharCE(string) == CE_BYTES ? CHAR(string) : Rf_translateCharUTF8(string);
}

const char *describe(session *s, SEXP x) {
  return read_text(STRING_ELT(keep(s, call_package("describe", x, NULL)), 0));
}

gmmkl_value read_names(session *s, SEXP names) {
  if (TYPEOF(names) != STRSXP) return (gmmkl_value){.kind = GMMKL_ABSENT};
  const size_t count = (size_t)XLENGTH(names);
  const char **words = (const char **)session_alloc(s, count, sizeof *words);
  for (size_t i = 0; i < count; i++) words[i] = read_text(STRING_ELT(names, (R_xlen_t)i));
  return (gmmkl_value){.kind = GMMKL_WORDS, .count = count, .words = words};
}

gmmkl_value read_column_names(session *s, SEXP matrix) {
  SEXP names = Rf_getAttrib(matrix, R_DimNamesSymbol);
  return read_names(s, Rf_length(names) == 2 ? VECTOR_ELT(names, 1) : R_NilValue);
}

/* Factors, dates and the like are stored as numbers, but is.numeric() knows that they are none. */
static bool holds_numbers(SEXP x) {
  if (TYPEOF(x) == LGLSXP) return true;
  if (TYPEOF(x) != REALSXP && TYPEOF(x) != INTSXP) return false;
  return !Rf_isObject(x) || Rf_asLogical(call_package("is.numeric", x, NULL)) == TRUE;
}

static bool holds_words(SEXP x) {
  if (TYPEOF(x) != STRSXP) return false;
  for (R_xlen_t i = 0; i < XLENGTH(x); i++)
    if (STRING_ELT(x, i) == NA_STRING) return false;
  return true;
}

/* bit64 keeps its integers in the bytes of doubles. */
static double from_integer64(double bytes) {
  int64_t value = 0;
  memcpy(&value, &bytes, sizeof value);
  return value == INT64_MIN ? NA_REAL : (double)value;
}

static const double *read_numbers(session *s, SEXP x) {
  const size_t count = (size_t)XLENGTH(x);
  const bool is_double = TYPEOF(x) == REALSXP && !Rf_inherits(x, "integer64");
  if (is_double && DATAPTR_OR_NULL(x)) return REAL_RO(x);
  check(s, gmmkl_check_size(s->ctx, count, 1)); /* 1:1e12 takes no room until it is read */
  if (is_double) return REAL_RO(x);
  double *numbers = session_alloc(s, count, sizeof *numbers);
  if (TYPEOF(x) == REALSXP) {
    const double *bytes = REAL_RO(x);
    for (size_t i = 0; i < count; i++) numbers[i] = from_integer64(bytes[i]);
  } else {
    const int *whole = TYPEOF(x) == LGLSXP ? LOGICAL_RO(x) : INTEGER_RO(x);
    for (size_t i = 0; i < count; i++) numbers[i] = whole[i] == NA_INTEGER ? NA_REAL : whole[i];
  }
  return numbers;
}

/* A class may call values missing that are not stored as NA, as haven's does for SPSS's codes. */
static const double *mark_missing(session *s, SEXP x, const double *numbers) {
  const size_t count = (size_t)XLENGTH(x);
  SEXP missing = PROTECT(call_package("is_missing", x, NULL));
  double *copy = NULL;
  for (size_t i = 0; i < count; i++) {
    if (LOGICAL_ELT(missing, (R_xlen_t)i) != TRUE || isnan(numbers[i])) continue;
    if (!copy) copy = memcpy(session_alloc(s, count, sizeof *copy), numbers, count * sizeof *copy);
    copy[i] = NA_REAL;
  }
  UNPROTECT(1);
  return copy ? copy : numbers;
}

gmmkl_value read_value(session *s, SEXP x) {
  if (x == R_NilValue) return (gmmkl_value){.kind = GMMKL_ABSENT};
  SEXP dims = Rf_getAttrib(x, R_DimSymbol);
  const size_t rank = (size_t)Rf_length(dims);
  if (rank <= 1 && holds_words(x)) return read_names(s, x);
  if (rank > 3 || !holds_numbers(x))
    return (gmmkl_value){.kind = GMMKL_OTHER, .type = describe(s, x)};
  gmmkl_value value = {.kind = GMMKL_NUMBERS,
                       .count = (size_t)XLENGTH(x),
                       .numbers = read_numbers(s, x),
                       .rank = rank > 1 ? rank : 0,
                       .logical = TYPEOF(x) == LGLSXP};
  if (Rf_isObject(x)) value.numbers = mark_missing(s, x, value.numbers);
  for (size_t i = 0; i < value.rank; i++) value.dims[i] = (size_t)INTEGER(dims)[i];
  return value;
}

gmmkl_packet read_packet(session *s, SEXP x) {
  if (TYPEOF(x) != REALSXP)
    check(s, gmmkl_refuse(s->ctx, GMMKL_BAD_ARGUMENT, "reply", "numbers", describe(s, x)));
  return (gmmkl_packet){(size_t)XLENGTH(x), REAL_RO(x)};
}

static gmmkl_spread read_spread_kind(session *s, SEXP type, const char *label) {
  const char *word = TYPEOF(type) == STRSXP && XLENGTH(type) == 1 ? CHAR(STRING_ELT(type, 0)) : "";
  if (strcmp(word, "diagonal") == 0) return GMMKL_VARIANCES;
  if (strcmp(word, "full") != 0)
    check(s, gmmkl_refuse(s->ctx, GMMKL_BAD_MODEL, label,
                          "a model whose covariance_type is \"full\" or \"diagonal\"",
                          describe(s, type)));
  return GMMKL_COVARIANCES;
}

const gmmkl_model *read_model(session *s, SEXP x, const char *label) {
  const bool ours = TYPEOF(x) == VECSXP && Rf_inherits(x, "gmmkl");
  SEXP list = ours ? x : keep(s, call_package("convert_model", x, keep(s, make_text(label))));
  gmmkl_model_parts parts = {.label = label,
                             .spread_kind =
                                 read_spread_kind(s, list_field(list, "covariance_type"), label),
                             .names = read_column_names(s, list_field(list, "means"))};
  const struct {
    const char *name;
    gmmkl_value *value;
  } fields[] = {{"weights", &parts.weights},     {"means", &parts.means},
                {"covariances", &parts.spread},  {"collapsed", &parts.collapsed},
                {"family", &parts.family},       {"shared", &parts.shared},
                {"factors", &parts.factors},     {"noise", &parts.noise},
                {"noise_box", &parts.noise_box}, {"tentative_names", &parts.tentative_names}};
  /* One pass, since a small call may get a fit with many fields. The first of a name wins. */
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (R_xlen_t i = Rf_xlength(names); i-- > 0;) {
    const char *name = CHAR(STRING_ELT(names, i));
    for (size_t j = 0; j < sizeof fields / sizeof *fields; j++)
      if (*name == *fields[j].name && strcmp(name, fields[j].name) == 0)
        *fields[j].value = read_value(s, VECTOR_ELT(list, i));
  }
  const gmmkl_model *model = NULL;
  check(s, gmmkl_model_new(s->ctx, &parts, &model));
  return model;
}

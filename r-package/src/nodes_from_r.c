/* R's nested values, as the core's nodes. */
#include "binding.h"

static gmmkl_node other(session *s, SEXP x) {
  return (gmmkl_node){GMMKL_NODE_OTHER, .word = describe(s, x)};
}

static bool is_plain_vector(SEXP x) {
  const int type = TYPEOF(x);
  return (type == LGLSXP || type == INTSXP || type == REALSXP || type == STRSXP) && !Rf_isObject(x);
}

static gmmkl_node read_element(SEXP x, R_xlen_t i) {
  const gmmkl_node missing = {GMMKL_NODE_NULL, .name = NULL};
  if (TYPEOF(x) == STRSXP) {
    SEXP string = STRING_ELT(x, i);
    return string == NA_STRING ? missing : (gmmkl_node){GMMKL_NODE_WORD, .word = read_text(string)};
  }
  if (TYPEOF(x) == REALSXP)
    return ISNAN(REAL_ELT(x, i)) ? missing
                                 : (gmmkl_node){GMMKL_NODE_NUMBER, .number = REAL_ELT(x, i)};
  const bool flag = TYPEOF(x) == LGLSXP;
  const int whole = flag ? LOGICAL_ELT(x, i) : INTEGER_ELT(x, i);
  if (whole == NA_INTEGER) return missing;
  return (gmmkl_node){flag ? GMMKL_NODE_FLAG : GMMKL_NODE_NUMBER, .number = whole};
}

static gmmkl_node *new_nodes(session *s, size_t rows, size_t columns) {
  check(s, gmmkl_check_size(s->ctx, rows, columns));
  return session_alloc(s, rows * columns, sizeof(gmmkl_node));
}

static gmmkl_node read_frame(session *s, SEXP x) {
  const gmmkl_value names = read_names(s, Rf_getAttrib(x, R_NamesSymbol));
  const size_t count = (size_t)Rf_xlength(Rf_getAttrib(x, R_RowNamesSymbol)), width = names.count;
  gmmkl_node *rows = new_nodes(s, count, width + 1), *cells = rows + count;
  for (size_t j = 0; j < width; j++) {
    SEXP column = VECTOR_ELT(x, (R_xlen_t)j);
    if (!is_plain_vector(column) || (size_t)XLENGTH(column) != count) return other(s, column);
    for (size_t i = 0; i < count; i++) {
      cells[i * width + j] = read_element(column, (R_xlen_t)i);
      cells[i * width + j].name = names.words[j];
    }
  }
  for (size_t i = 0; i < count; i++)
    rows[i] = (gmmkl_node){GMMKL_NODE_RECORD, .count = width, .items = cells + i * width};
  return (gmmkl_node){GMMKL_NODE_LIST, .count = count, .items = rows};
}

// NOLINTNEXTLINE(misc-no-recursion): down to GMMKL_NODE_DEPTH
static gmmkl_node read_nested(session *s, SEXP x, size_t depth) {
  const bool list = TYPEOF(x) == VECSXP;
  if (x == R_NilValue) return (gmmkl_node){GMMKL_NODE_NULL, .name = NULL};
  if (list && Rf_inherits(x, "data.frame")) return read_frame(s, x);
  if (list ? depth == GMMKL_NODE_DEPTH : !is_plain_vector(x)) return other(s, x);
  const size_t count = (size_t)XLENGTH(x);
  if (!list && count == 1) return read_element(x, 0);
  const gmmkl_value names = read_names(s, list ? Rf_getAttrib(x, R_NamesSymbol) : R_NilValue);
  const bool record = names.kind == GMMKL_WORDS;
  gmmkl_node *items = new_nodes(s, count, 1);
  for (R_xlen_t i = 0; i < (R_xlen_t)count; i++) {
    items[i] = list ? read_nested(s, VECTOR_ELT(x, i), depth + 1) : read_element(x, i);
    if (record) items[i].name = names.words[i];
  }
  return (gmmkl_node){record ? GMMKL_NODE_RECORD : GMMKL_NODE_LIST, .count = count, .items = items};
}

gmmkl_node read_node(session *s, SEXP x) { return read_nested(s, x, 0); }

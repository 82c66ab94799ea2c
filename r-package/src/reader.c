/* What the core asks of R's values. */
#include "binding.h"

static SEXP as_r(gmmkl_object object) { return object ? (SEXP)object : R_NilValue; }

static gmmkl_object as_object(SEXP x) { return x == R_NilValue ? NULL : x; }

static bool holds_chains(SEXP x) {
  return Rf_inherits(x, "mcmc.list") || Rf_inherits(x, "draws_array") ||
         Rf_inherits(x, "draws_list");
}

static gmmkl_form form(void *user, gmmkl_object object) {
  (void)user;
  SEXP x = as_r(object);
  if (holds_chains(x)) return GMMKL_FORM_TABLE;
  if (TYPEOF(x) != VECSXP) return TYPEOF(x) == S4SXP ? GMMKL_FORM_MODEL : GMMKL_FORM_ARRAY;
  if (Rf_inherits(x, "data.frame")) return GMMKL_FORM_TABLE;
  if (Rf_inherits(x, "gmmkl_replies")) return GMMKL_FORM_PIECES;
  const bool plain =
      !Rf_isObject(x) || Rf_asLogical(call_package("is_plain_list", x, NULL)) == TRUE;
  return plain ? GMMKL_FORM_LIST : GMMKL_FORM_MODEL;
}

static const char *describe_object(void *s, gmmkl_object x) { return describe(s, as_r(x)); }

static gmmkl_value value(void *s, gmmkl_object x) { return read_value(s, as_r(x)); }

static const gmmkl_model *model(void *s, gmmkl_object x, const char *label) {
  return read_model(s, as_r(x), label);
}

static gmmkl_node node(void *s, gmmkl_object x) { return read_node(s, as_r(x)); }

static const char *bytes(void *user, gmmkl_object raw, size_t *length) {
  (void)user;
  *length = (size_t)XLENGTH(as_r(raw));
  return (const char *)RAW(as_r(raw));
}

static gmmkl_object field(void *user, gmmkl_object record, const char *name) {
  (void)user;
  return TYPEOF(as_r(record)) == VECSXP ? as_object(list_field(as_r(record), name)) : NULL;
}

gmmkl_inputs read_list(session *s, SEXP list) {
  const size_t count = TYPEOF(list) == VECSXP ? (size_t)XLENGTH(list) : 0;
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  gmmkl_input *each = session_alloc(s, count, sizeof *each);
  for (R_xlen_t i = 0; i < (R_xlen_t)count; i++) {
    const char *name = names == R_NilValue ? "" : read_text(STRING_ELT(names, i));
    each[i] = (gmmkl_input){*name ? name : NULL, .object = as_object(VECTOR_ELT(list, i))};
  }
  return (gmmkl_inputs){count, each};
}

static gmmkl_inputs items(void *s, gmmkl_object list) { return read_list(s, as_r(list)); }

static gmmkl_inputs columns(void *s, gmmkl_object table, const char *label, size_t *rows) {
  (void)label;
  if (holds_chains(as_r(table))) table = keep(s, call_package("stacked_chains", as_r(table), NULL));
  *rows = (size_t)Rf_xlength(Rf_getAttrib(as_r(table), R_RowNamesSymbol));
  return items(s, table);
}

static gmmkl_text_kind text_kind(void *user, gmmkl_object column) {
  (void)user;
  SEXP x = as_r(column);
  if ((!Rf_isFactor(x) && TYPEOF(x) != STRSXP) || Rf_ncols(x) != 1) return GMMKL_NOT_TEXT;
  return Rf_isFactor(x) ? GMMKL_FACTOR : GMMKL_TEXT;
}

static gmmkl_categories categories(void *s, gmmkl_object text, size_t *rows) {
  SEXP coded = keep(s, call_package("coded_text", as_r(text), NULL));
  const gmmkl_value levels = read_names(s, VECTOR_ELT(coded, 1));
  *rows = (size_t)XLENGTH(VECTOR_ELT(coded, 0));
  return (gmmkl_categories){levels.count, levels.words, REAL(VECTOR_ELT(coded, 0))};
}

static gmmkl_labels labels(void *s, gmmkl_inputs parts, size_t samples, const char *argument,
                           gmmkl_object *distinct) {
  SEXP grid = keep(s, Rf_allocMatrix(VECSXP, (int)(parts.count / samples), (int)samples));
  for (size_t i = 0; i < parts.count; i++)
    SET_VECTOR_ELT(grid, (R_xlen_t)i, as_r(parts.each[i].object));
  SEXP groups = keep(s, call_package("joined_groups", grid, keep(s, make_text(argument))));
  *distinct = VECTOR_ELT(groups, 1);
  return (gmmkl_labels){argument, read_value(s, VECTOR_ELT(groups, 0)),
                        read_names(s, VECTOR_ELT(groups, 1))};
}

static double *array(void *s, gmmkl_item *item, gmmkl_object like) {
  SEXP out = keep(s, new_array(s, item));
  const SEXP shape[] = {R_DimSymbol, R_DimNamesSymbol, R_NamesSymbol};
  for (size_t i = 0; like && Rf_xlength(as_r(like)) == XLENGTH(out) && i < 3; i++)
    Rf_setAttrib(out, shape[i], Rf_getAttrib(as_r(like), shape[i]));
  item->object = out;
  return REAL(out);
}

/* `source` has the number of pieces, and a function that answers a request for one of them. */
static const gmmkl_fit *fit_pieces(void *user, gmmkl_object source, gmmkl_object names,
                                   const gmmkl_options *options) {
  (void)names;
  session *s = user;
  gmmkl_stream *stream = NULL;
  SEXP answer = list_field(as_r(source), "answer");
  const size_t count = (size_t)Rf_asReal(list_field(as_r(source), "count"));
  check(s, gmmkl_stream_new(s->ctx, count, options, &stream));
  for (gmmkl_packet asked; (asked = gmmkl_stream_request(stream)).count > 0;) {
    const gmmkl_model *best = gmmkl_stream_model(stream);
    const size_t pieces = gmmkl_stream_pieces(stream);
    SEXP request = PROTECT(make_numbers(asked.numbers, asked.count));
    SEXP last = PROTECT(Rf_ScalarReal((double)pieces));
    SEXP model = PROTECT(best ? make_model(s, best, NULL) : R_NilValue);
    for (size_t piece = 1; piece <= pieces; piece++) {
      SEXP number = PROTECT(Rf_ScalarReal((double)piece));
      SEXP call = PROTECT(Rf_lang5(answer, request, number, last, model));
      SEXP reply = PROTECT(Rf_eval(call, R_BaseEnv));
      check(s, gmmkl_stream_take(s->ctx, stream, read_packet(s, reply)));
      UNPROTECT(3);
    }
    UNPROTECT(3);
  }
  return gmmkl_stream_fit(stream);
}

/* A vector's names are those of variables only if it is one point. */
static gmmkl_value variable_names(void *user, gmmkl_object object, const char *label,
                                  const gmmkl_model *used_with) {
  session *s = user;
  SEXP x = as_r(object);
  if (Rf_isMatrix(x)) return read_column_names(s, x);
  if (!used_with && Rf_inherits(x, "table"))
    check(s, gmmkl_refuse(s->ctx, GMMKL_BAD_DATA, label,
                          "the values, with their counts as \"weights\"", "a table of counts"));
  const bool point = used_with && used_with->d > 1 && Rf_isVectorAtomic(x);
  return read_names(s, point ? Rf_getAttrib(x, R_NamesSymbol) : R_NilValue);
}

gmmkl_reader make_reader(session *s) {
  return (gmmkl_reader){s,      form,    describe_object, value,
                        model,  node,    bytes,           field,
                        items,  columns, text_kind,       categories,
                        labels, array,   fit_pieces,      .variable_names = variable_names};
}

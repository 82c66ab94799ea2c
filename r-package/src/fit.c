/* Entry points that fit data in memory, or piece by piece. */
#include "binding.h"

static SEXP fit(session *s, const SEXP *args) {
  const gmmkl_data data = read_data(s, args[0], "x", NULL);
  const gmmkl_fit *result = NULL;
  check(s, gmmkl_fit_data(s->ctx, &data, read_options(s, GMMKL_JOB_FIT, args[1]), &result));
  return make_fit(result);
}

SEXP r_fit(SEXP x, SEXP options) { return run_session(fit, (SEXP[]){x, options}); }

static SEXP fit_groups(session *s, const SEXP *args) {
  const gmmkl_data data = read_data(s, args[0], "x", NULL);
  const gmmkl_value membership = read_value(s, args[1]), names = read_names(s, args[2]);
  const gmmkl_options *options = read_options(s, GMMKL_JOB_FIT, args[3]);
  const gmmkl_fit *fits = NULL;
  set_share(s, args[4]);
  if (did_part(s, gmmkl_fit_groups(s->ctx, &data, &membership, &names, options, &fits)))
    return make_part(s);
  SEXP out = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)names.count));
  for (size_t i = 0; i < names.count; i++) SET_VECTOR_ELT(out, (R_xlen_t)i, make_fit(&fits[i]));
  Rf_setAttrib(out, R_NamesSymbol, args[2]);
  UNPROTECT(1);
  return out;
}

SEXP r_fit_groups(SEXP x, SEXP membership, SEXP names, SEXP options, SEXP share) {
  return run_session(fit_groups, (SEXP[]){x, membership, names, options, share});
}

/* A stream's session outlasts the call that opens it, so it lives behind an external pointer. */
typedef struct {
  session s;
  gmmkl_stream *stream;
} open_stream;

SEXP r_stream_close(SEXP handle) {
  open_stream *open = R_ExternalPtrAddr(handle);
  R_ClearExternalPtr(handle);
  if (open) close_session(&open->s);
  R_Free(open);
  return R_NilValue;
}

static void finalize(SEXP handle) { r_stream_close(handle); }

static open_stream *read_stream(SEXP handle) {
  open_stream *open = R_ExternalPtrAddr(handle);
  if (!open || !open->s.ctx) Rf_error("the stream is closed");
  return open;
}

SEXP r_stream_open(SEXP pieces, SEXP options) {
  SEXP unwind = PROTECT(R_MakeUnwindCont());
  SEXP handle = PROTECT(R_MakeExternalPtr(NULL, unwind, options)); /* keeps what is borrowed */
  R_RegisterCFinalizer(handle, finalize);
  open_stream *open = R_Calloc(1, open_stream);
  R_SetExternalPtrAddr(handle, open);
  session *s = &open->s;
  open_session(s, unwind);
  const gmmkl_options *chosen = read_options(s, GMMKL_JOB_FIT, options);
  check(s, gmmkl_stream_new(s->ctx, (size_t)Rf_asReal(pieces), chosen, &open->stream));
  UNPROTECT(2);
  return handle;
}

SEXP r_stream_state(SEXP handle) {
  const gmmkl_stream *stream = read_stream(handle)->stream;
  const gmmkl_packet request = gmmkl_stream_request(stream);
  const gmmkl_model *model = gmmkl_stream_model(stream);
  SEXP out = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"request", "pieces", "model", ""}));
  SET_VECTOR_ELT(out, 0, make_numbers(request.numbers, request.count));
  SET_VECTOR_ELT(out, 1, Rf_ScalarReal((double)gmmkl_stream_pieces(stream)));
  if (model) SET_VECTOR_ELT(out, 2, make_model(model));
  UNPROTECT(1);
  return out;
}

SEXP r_stream_take(SEXP handle, SEXP reply) {
  open_stream *open = read_stream(handle);
  check(&open->s, gmmkl_stream_take(open->s.ctx, open->stream, read_packet(&open->s, reply)));
  return R_NilValue;
}

SEXP r_stream_finish(SEXP handle) {
  open_stream *open = read_stream(handle);
  return finish_session(&open->s, make_fit(gmmkl_stream_fit(open->stream)));
}

static SEXP answer(session *s, const SEXP *args) {
  const gmmkl_packet request = read_packet(s, args[0]);
  const size_t piece = (size_t)Rf_asReal(args[1]) - 1;
  const gmmkl_data data = read_data(s, args[2], read_text(s, Rf_asChar(args[3])), NULL);
  gmmkl_packet reply;
  check(s, gmmkl_answer(s->ctx, request, piece, &data, &reply));
  return make_numbers(reply.numbers, reply.count);
}

SEXP r_answer(SEXP request, SEXP piece, SEXP x, SEXP label) {
  return run_session(answer, (SEXP[]){request, piece, x, label});
}

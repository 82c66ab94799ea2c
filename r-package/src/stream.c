/* Entry points that fit data piece by piece. */
#include "binding.h"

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
  SEXP kept = PROTECT(Rf_cons(options, R_NilValue));
  SEXP handle = PROTECT(R_MakeExternalPtr(NULL, unwind, kept));
  R_RegisterCFinalizer(handle, finalize);
  open_stream *open = R_Calloc(1, open_stream);
  R_SetExternalPtrAddr(handle, open);
  session *s = &open->s;
  open_session(s, unwind, kept);
  const gmmkl_reader reader = make_reader(s);
  const gmmkl_options *chosen = NULL;
  check(s, gmmkl_read_fit_options(s->ctx, &reader, read_list(s, options), &chosen));
  check(s, gmmkl_stream_new(s->ctx, (size_t)Rf_asReal(pieces), chosen, &open->stream));
  UNPROTECT(3);
  return handle;
}

SEXP r_stream_state(SEXP handle) {
  const gmmkl_stream *stream = read_stream(handle)->stream;
  const gmmkl_packet request = gmmkl_stream_request(stream);
  const gmmkl_model *model = gmmkl_stream_model(stream);
  SEXP out = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"request", "pieces", "model", ""}));
  SET_VECTOR_ELT(out, 0, make_numbers(request.numbers, request.count));
  SET_VECTOR_ELT(out, 1, Rf_ScalarReal((double)gmmkl_stream_pieces(stream)));
  if (model) SET_VECTOR_ELT(out, 2, make_model(model, NULL));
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
  const gmmkl_fit *fit = gmmkl_stream_fit(open->stream);
  gmmkl_figures figures;
  gmmkl_figures_of(fit, GMMKL_SPELL_R, &figures);
  return finish_session(&open->s, make_model(&fit->model, &figures));
}

/* The life of one call: its context and memory, and how its errors and warnings reach R. */
#include "binding.h"

#include <math.h>
#include <stdio.h>

static void raise_error(session *s, gmmkl_status status, const char *text) {
  SEXP kind = PROTECT(Rf_mkString(gmmkl_status_name(status)));
  SEXP message = PROTECT(Rf_ScalarString(Rf_mkCharCE(text, CE_UTF8)));
  close_session(s);
  call_package("abort", kind, message);
  UNPROTECT(2);
}

void raise_no_memory(session *s, double bytes) {
  char text[80];
  (void)snprintf(text, sizeof text, "there is not enough memory for another %.0f MB",
                 ceil(bytes / 1e6));
  raise_error(s, GMMKL_NO_MEMORY, text);
}

void check(session *s, gmmkl_status status) {
  if (s->unwinding) {
    close_session(s);
    resume_jump();
  }
  if (status != GMMKL_OK) raise_error(s, status, gmmkl_message(s->ctx));
}

void *session_alloc(session *s, size_t count, size_t size) {
  void *memory = gmmkl_alloc(s->ctx, count, size);
  if (!memory) check(s, GMMKL_NO_MEMORY);
  return memory;
}

SEXP keep(session *s, SEXP x) {
  SETCDR(s->kept, Rf_cons(x, CDR(s->kept)));
  return x;
}

void close_session(session *s) {
  gmmkl_context_free(s->ctx);
  s->ctx = NULL;
  if (s->line_width > 0) show_line(s, "");
}

SEXP finish_session(session *s, SEXP result) {
  const size_t count = gmmkl_warning_count(s->ctx);
  PROTECT(result);
  SEXP kinds = PROTECT(count ? Rf_allocVector(STRSXP, (R_xlen_t)count) : R_NilValue);
  SEXP texts = PROTECT(count ? Rf_allocVector(STRSXP, (R_xlen_t)count) : R_NilValue);
  for (size_t i = 0; i < count; i++) {
    const gmmkl_warning said = gmmkl_warning_at(s->ctx, i);
    SET_STRING_ELT(kinds, (R_xlen_t)i, Rf_mkChar(said.kind));
    SET_STRING_ELT(texts, (R_xlen_t)i, Rf_mkCharCE(said.text, CE_UTF8));
  }
  close_session(s);
  if (count) call_package("warn", kinds, texts);
  UNPROTECT(3);
  return result;
}

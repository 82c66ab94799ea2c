/* Entry points for the small things that the R code asks of the core. */
#include "binding.h"

#include <string.h>

static SEXP default_threads(session *s, const SEXP *args) {
  (void)args;
  return Rf_ScalarReal((double)gmmkl_default_threads(s->ctx));
}

SEXP r_default_threads(void) { return run_session(default_threads, NULL); }

static SEXP draw_seed(session *s, const SEXP *args) {
  (void)args;
  const double seed = gmmkl_draw_seed(s->ctx);
  check(s, GMMKL_OK);
  return Rf_ScalarReal(seed);
}

SEXP r_draw_seed(void) { return run_session(draw_seed, NULL); }

/* A pairlist of the options of a job that have a fixed default. */
SEXP r_defaults(SEXP job) {
  SEXP head = PROTECT(Rf_cons(R_NilValue, R_NilValue)), last = head;
  gmmkl_option_info info;
  for (size_t i = 0; gmmkl_option_at(gmmkl_job_named(CHAR(Rf_asChar(job))), i, &info); i++) {
    const gmmkl_value *v = &info.fallback;
    if (!info.r_name || v->kind == GMMKL_ABSENT) continue;
    last = SETCDR(last, Rf_cons(R_NilValue, R_NilValue));
    SET_TAG(last, Rf_install(info.r_name));
    SETCAR(last, v->kind == GMMKL_WORDS ? make_words(v->words, v->count)
                                        : make_numbers(v->numbers, v->count));
  }
  UNPROTECT(1);
  return CDR(head);
}

static SEXP refuse(session *s, const SEXP *args) {
  const char *text[4];
  for (size_t i = 0; i < 4; i++) text[i] = read_text(s, STRING_ELT(args[i], 0));
  gmmkl_status status = GMMKL_BAD_ARGUMENT;
  while (status < GMMKL_NO_MEMORY && strcmp(gmmkl_status_name(status), text[0]) != 0) status++;
  check(s, gmmkl_refuse(s->ctx, status, text[1], text[2], text[3]));
  return R_NilValue;
}

SEXP r_refuse(SEXP kind, SEXP label, SEXP wanted, SEXP found) {
  return run_session(refuse, (SEXP[]){kind, label, wanted, found});
}

/* The entry points: one for each of the core's calls, and a few of R's own. */
#include "binding.h"

#include <R_ext/Rdynload.h>
#include <R_ext/Visibility.h>
#include <sys/stat.h>

typedef struct {
  session s;
  const gmmkl_call *call;
  SEXP arguments;
} task;

/* On a cluster, `share` is c(part, parts) for one part of the job, counted from 1, or the list of
 * all parts' results. */
static void set_share(session *s, SEXP share) {
  if (TYPEOF(share) == INTSXP)
    gmmkl_do_part(s->ctx, (size_t)INTEGER(share)[0] - 1, (size_t)INTEGER(share)[1]);
  if (TYPEOF(share) != VECSXP) return;
  const size_t parts = (size_t)XLENGTH(share);
  gmmkl_packet *results = session_alloc(s, parts, sizeof *results);
  for (size_t i = 0; i < parts; i++) results[i] = read_packet(s, VECTOR_ELT(share, (R_xlen_t)i));
  gmmkl_join_parts(s->ctx, results, parts);
}

static SEXP run_task(void *data) {
  task *t = data;
  session *s = &t->s;
  const gmmkl_reader reader = make_reader(s);
  const gmmkl_host host = make_host(s);
  s->ctx = gmmkl_context_new(&host);
  if (!s->ctx) raise_no_memory(s, 1);
  set_share(s, Rf_getAttrib(t->arguments, Rf_install("share")));
  gmmkl_result result;
  const gmmkl_status status =
      gmmkl_run(s->ctx, &reader, t->call, read_list(s, t->arguments), 1, &result);
  check(s, status == GMMKL_PART_DONE ? GMMKL_OK : status);
  if (status == GMMKL_PART_DONE) {
    const gmmkl_packet part = gmmkl_part_result(s->ctx);
    return finish_session(s, make_numbers(part.numbers, part.count));
  }
  const gmmkl_item *outputs = result.outputs.members;
  SEXP out = PROTECT(make_item(s, outputs));
  for (size_t i = 1; i < result.outputs.count; i++) {
    SEXP name = Rf_install(outputs[i].name);
    Rf_setAttrib(out, name, make_item(s, &outputs[i]));
  }
  SETCDR(s->kept, R_NilValue);
  UNPROTECT(1);
  return finish_session(s, out);
}

static void end_task(void *data) { close_session(data); }

/* The session is closed however the call ends. */
static SEXP dispatch(const gmmkl_call *call, SEXP arguments) {
  task t = {{.kept = PROTECT(Rf_cons(R_NilValue, R_NilValue))}, call, arguments};
  SEXP result = R_ExecWithCleanup(run_task, &t, end_task, &t.s);
  UNPROTECT(1);
  return result;
}

#define GMMKL_CALL(name)                                                                           \
  extern const gmmkl_call gk_call_##name;                                                          \
  static SEXP r_##name(SEXP arguments) { return dispatch(&gk_call_##name, arguments); }
#include "gmmkl/call_list.h"
#undef GMMKL_CALL

/* R cannot tell a file from a device or a pipe, which must not be replaced or waited on. */
static SEXP r_is_regular_file(SEXP path) {
  struct stat info;
  const char *name = R_ExpandFileName(Rf_translateChar(STRING_ELT(path, 0)));
  return Rf_ScalarLogical(stat(name, &info) == 0 && S_ISREG(info.st_mode));
}

/* The cast through a plain function type is the one that compilers accept without a warning. */
#define ENTRY(name, arguments)                                                                     \
  { #name, (DL_FUNC)(void (*)(void))r_##name, arguments }
#define GMMKL_CALL(name) ENTRY(name, 1),

static const R_CallMethodDef entries[] = {
#include "gmmkl/call_list.h"
    ENTRY(set_up, 2), ENTRY(limit_threads, 1), ENTRY(is_regular_file, 1), {NULL, NULL, 0}};

attribute_visible void R_init_gmmkl(DllInfo *dll) {
  R_registerRoutines(dll, NULL, entries, NULL, NULL);
  R_useDynamicSymbols(dll, FALSE);
  R_forceSymbols(dll, TRUE);
}

/* What R lends to the core: random numbers, interrupts, a console, and a cap on threads. */
#include "binding.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CRAN_THREADS = 2 };

static SEXP package;
static SEXP jump;       /* where R was going when a hook stopped it */
static long at_console; /* the process that has an interactive user, or 0 */
static size_t thread_cap;

SEXP r_set_up(SEXP namespace_env, SEXP is_interactive) {
  package = namespace_env;
  jump = R_MakeUnwindCont();
  R_PreserveObject(jump);
  at_console = Rf_asLogical(is_interactive) == TRUE ? getpid() : 0;
  return R_NilValue;
}

/* Returns the previous cap. 0 is none. */
SEXP r_limit_threads(SEXP cap) {
  const double previous = (double)thread_cap;
  const int wanted = Rf_asInteger(cap);
  thread_cap = wanted > 0 ? (size_t)wanted : 0;
  return Rf_ScalarReal(previous);
}

static size_t max_threads(void) {
  if (thread_cap == 1) return 1;
  /* NOLINTNEXTLINE(concurrency-mt-unsafe): only R's own thread comes here */
  const char *checking = getenv("_R_CHECK_LIMIT_CORES_");
  const bool limited = checking && *checking && *checking != 'f' && *checking != 'F';
  return limited ? CRAN_THREADS : thread_cap;
}

SEXP call_package(const char *function, SEXP first, SEXP second) {
  /* The arguments are bound to names, so that a call or a symbol among them is never evaluated. */
  SEXP frame = PROTECT(R_NewEnv(package, FALSE, 0));
  SEXP x = Rf_install("x"), y = Rf_install("y"), name = Rf_install(function);
  Rf_defineVar(x, first, frame);
  if (second) Rf_defineVar(y, second, frame);
  SEXP call = PROTECT(second ? Rf_lang3(name, x, y) : Rf_lang2(name, x));
  SEXP result = Rf_eval(call, frame);
  UNPROTECT(2);
  return result;
}

static void hold_jump(void *target, Rboolean jumping) {
  if (jumping) longjmp(*(jmp_buf *)target, 1);
}

/* Runs R's code beneath the core's frames. A jump out of it is held until check() resumes it. */
static void guarded(session *s, SEXP (*action)(void *), void *data) {
  jmp_buf target;
  if (s->unwinding) return;
  if (setjmp(target))
    s->unwinding = true;
  else
    R_UnwindProtect(action, data, hold_jump, &target, jump);
}

void resume_jump(void) { R_ContinueUnwind(jump); }

static SEXP poll_r(void *unused) {
  (void)unused;
  R_CheckUserInterrupt();
  return R_NilValue;
}

static bool interrupted(void *user) {
  session *s = user;
  guarded(s, poll_r, NULL);
  return s->unwinding;
}

static SEXP draw_from_r(void *seed) {
  const double range = 4294967296.0; /* unif_rand() has 32 bits */
  GetRNGstate();
  const uint64_t high = (uint64_t)(unif_rand() * range), low = (uint64_t)(unif_rand() * range);
  PutRNGstate();
  *(uint64_t *)seed = high << 32U | low;
  return R_NilValue;
}

static uint64_t draw_seed(void *user) {
  uint64_t seed = 0;
  guarded(user, draw_from_r, &seed);
  return seed;
}

void show_line(session *s, const char *line) {
  const int covered = (int)s->line_width;
  s->line_width = strlen(line);
  REprintf("\r%-*s%s", covered, line, *line ? "" : "\r");
  R_FlushConsole();
}

typedef struct {
  session *s;
  const char *line;
} report;

static SEXP print_in_r(void *data) {
  const report *r = data;
  show_line(r->s, r->line);
  return R_NilValue;
}

static void progress(void *user, const char *line) {
  guarded(user, print_in_r, &(report){user, line});
}

gmmkl_host make_host(session *s) {
  return (gmmkl_host){.spelling = GMMKL_SPELL_R,
                      .max_threads = max_threads(),
                      .interactive = at_console != 0 && at_console == getpid(),
                      .user = s,
                      .draw_seed = draw_seed,
                      .interrupted = interrupted,
                      .progress = progress};
}

/* __gmm_core__: the one MEX file with code, and the life of each call. */
#include "binding.h"
#include "internals.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* rand alone, so that rng (s) and rand ("state", s) both govern the seed. */
static uint64_t draw_seed(void *user) {
  (void)user;
  uint64_t seed = 0;
  for (int half = 0; half < 2 && !interrupt_is_pending(NULL); half++) {
    mxArray *uniform = NULL;
    if (mexCallMATLABWithTrap(1, &uniform, 0, NULL, "rand")) break;
    seed = seed << 32 | (uint32_t)(mxGetScalar(uniform) * 0x1p32);
  }
  return seed;
}

static void end_progress(host_call *call) {
  if (call->open_width) mexPrintf("\r%*s\r", (int)call->open_width, "");
  call->open_width = 0;
}

static void show_progress(void *user, const char *line) {
  host_call *call = user;
  if (call->keep_lines) {
    if (*line) mexPrintf("%s\n", line);
    return;
  }
  end_progress(call);
  mexPrintf("%s", line);
  call->open_width = strlen(line);
}

typedef struct {
  bool known, terminal, interactive;
} session_facts;

static session_facts join_session(void) {
  static session_facts facts;
  if (facts.known) return facts;
  mxArray *at_prompt = NULL;
  facts.terminal = isatty(STDOUT_FILENO);
  if (facts.terminal && isatty(STDIN_FILENO))
    host_feval("__gmm_at_prompt__", 0, NULL, 1, &at_prompt);
  facts.interactive = at_prompt && mxIsLogicalScalarTrue(at_prompt);
  facts.known = true;
  return facts;
}

static void give_warnings(const host_call *call) {
  for (size_t i = 0; i < gmmkl_warning_count(call->ctx); i++) {
    const gmmkl_warning warning = gmmkl_warning_at(call->ctx, i);
    if (strcmp(warning.kind, "note") == 0)
      mexPrintf("%s\n", warning.text);
    else
      mexWarnMsgIdAndTxt(host_format("gmmkl:%s", warning.kind), "%s", warning.text);
  }
}

static void end_call(host_call *call) {
  if (call->ctx) gmmkl_context_free(call->ctx);
  end_progress(call);
}

static void run(const gmmkl_call *table, int nlhs, mxArray *plhs[], int nrhs,
                const mxArray *prhs[]) {
  const session_facts session = join_session();
  __attribute__((cleanup(end_call))) host_call call = {.keep_lines = !session.terminal};
  call.ctx = gmmkl_context_new(&(gmmkl_host){.spelling = GMMKL_SPELL_MATLAB,
                                             .interactive = session.interactive,
                                             .user = &call,
                                             .draw_seed = draw_seed,
                                             .interrupted = interrupt_is_pending,
                                             .progress = show_progress});
  if (!call.ctx) host_fail(GMMKL_NO_MEMORY, "out of memory");
  const gmmkl_reader reader = make_reader(&call);
  gmmkl_result result;
  host_check(&call, gmmkl_run(call.ctx, &reader, table, to_inputs((size_t)nrhs, prhs), (size_t)nlhs,
                              &result));
  for (size_t i = 0; i < result.outputs.count && (i == 0 || i < (size_t)nlhs); i++)
    plhs[i] = from_item(&result.outputs.members[i]);
  end_progress(&call);
  if (result.printout) mexPrintf("%s", result.printout);
  give_warnings(&call);
}

/* Given a function's name alone, it answers a stub. With that function's arguments too, it makes
 * the call, so that the package's own code does not depend on what else is on the path. */
void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  if (!mexIsLocked()) mexLock(); /* the stubs, and OpenMP's threads, point into this code */
  const char *name = nrhs > 0 ? to_word(prhs[0]) : NULL;
  const host_entry entry = {run, name ? gmmkl_call_named(name) : NULL};
  if (!entry.table) host_fail(GMMKL_BAD_ARGUMENT, "the first argument must name a function");
  if (nrhs > 1) {
    run(entry.table, nlhs, plhs, nrhs - 1, prhs + 1);
    return;
  }
  plhs[0] = mxCreateNumericMatrix(1, sizeof entry, mxUINT8_CLASS, mxREAL);
  memcpy(mxGetData(plhs[0]), &entry, sizeof entry);
}

void host_check(host_call *call, gmmkl_status status) {
  if (status == GMMKL_OK) return;
  /* Any statement makes Octave act on the interrupt, which, unlike an error, no `try` catches. */
  if (status == GMMKL_INTERRUPTED) mexEvalString("true;");
  host_fail(status, gmmkl_message(call->ctx));
}

void host_fail(gmmkl_status status, const char *message) {
  mexErrMsgIdAndTxt(host_format("gmmkl:%s", gmmkl_status_name(status)), "%s", message);
  __builtin_unreachable();
}

void host_refuse(host_call *call, gmmkl_status status, const char *label, const char *wanted,
                 const char *found) {
  status = gmmkl_refuse(call->ctx, status, label, wanted, found);
  host_fail(status, gmmkl_message(call->ctx));
}

const char *host_format(const char *format, ...) {
  va_list args;
  va_start(args, format);
  const int length = vsnprintf(NULL, 0, format, args);
  va_end(args);
  if (length < 0) return "";
  char *text = mxMalloc((size_t)length + 1);
  va_start(args, format);
  (void)vsnprintf(text, (size_t)length + 1, format, args);
  va_end(args);
  return text;
}

void host_feval(const char *function, size_t count, const mxArray *const *args, size_t outputs,
                mxArray **out) {
  mexCallMATLAB((int)outputs, out, (int)count, (mxArray **)args, function);
}

mxArray *host_apply(const char *function, const mxArray *arg) {
  mxArray *result = NULL;
  host_feval(function, 1, &arg, 1, &result);
  return result;
}

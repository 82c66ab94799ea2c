#include "host.h"

#include "internals.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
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

void host_end_progress(host_call *call) {
  if (call->open_width) mexPrintf("\r%*s\r", (int)call->open_width, "");
  call->open_width = 0;
}

static void show_progress(void *user, const char *line) {
  host_call *call = user;
  if (call->keep_lines) {
    if (*line) mexPrintf("%s\n", line);
    return;
  }
  host_end_progress(call);
  mexPrintf("%s", line);
  call->open_width = strlen(line);
}

typedef struct {
  bool known, terminal, interactive;
} session_facts;

static session_facts join_session(void) {
  static session_facts facts;
  if (facts.known) return facts;
  mexLock(); /* OpenMP's threads outlive the call, and would crash if their code were unloaded */
  mxArray *at_prompt = NULL;
  facts.terminal = isatty(STDOUT_FILENO);
  if (facts.terminal && isatty(STDIN_FILENO))
    host_feval("__gmm_at_prompt__", 0, NULL, 1, &at_prompt);
  facts.interactive = at_prompt && mxIsLogicalScalarTrue(at_prompt);
  facts.known = true;
  return facts;
}

static void check_usage(const host_gateway *gateway, const host_call *call) {
  const char *fault = NULL;
  if (call->count < gateway->required) fault = "too few arguments";
  if (call->count > gateway->required && !gateway->variadic) fault = "too many arguments";
  if (call->wanted > gateway->outputs) fault = "too many outputs";
  if (fault) host_fail(GMMKL_BAD_ARGUMENT, host_format("%s; call %s", fault, gateway->usage));
}

static void give_warnings(host_call *call) {
  host_end_progress(call);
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
  host_end_progress(call);
}

void host_run(const host_gateway *gateway, int nlhs, mxArray *plhs[], int nrhs,
              const mxArray *prhs[]) {
  const session_facts session = join_session();
  __attribute__((cleanup(end_call))) host_call call = {.count = (size_t)nrhs,
                                                       .args = prhs,
                                                       .wanted = (size_t)nlhs,
                                                       .out = plhs,
                                                       .keep_lines = !session.terminal};
  check_usage(gateway, &call);
  call.ctx = gmmkl_context_new(&(gmmkl_host){.spelling = GMMKL_SPELL_MATLAB,
                                             .interactive = session.interactive,
                                             .user = &call,
                                             .draw_seed = draw_seed,
                                             .interrupted = interrupt_is_pending,
                                             .progress = show_progress});
  if (!call.ctx) host_fail(GMMKL_NO_MEMORY, "out of memory");
  gateway->body(&call);
  give_warnings(&call);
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

/* One call from Octave: its arguments, its context, and its errors.
 *
 * Octave raises errors and interrupts as C++ exceptions, and nearly any mx or mex function may
 * throw one. So these files are compiled with -fexceptions, host_run() frees the context however
 * its frame is left, and all other memory comes from mxMalloc(). */
#ifndef GMMKL_OCTAVE_HOST_H
#define GMMKL_OCTAVE_HOST_H

#include <gmmkl.h>

/* mexFunction() must be found by name, even where symbols are hidden by default. */
#pragma GCC visibility push(default)
#include <mex.h>
#pragma GCC visibility pop

/* Octave loads every MEX file into one namespace. */
#pragma GCC visibility push(hidden)

typedef struct {
  gmmkl_context *ctx;
  size_t count; /* of arguments */
  const mxArray *const *args;
  size_t wanted; /* outputs; the first may always be set */
  mxArray **out;
  bool keep_lines;   /* progress lines follow each other, instead of replacing each other */
  size_t open_width; /* of the progress line that is on show */
} host_call;

typedef struct {
  void (*body)(host_call *call);
  const char *usage;
  size_t required; /* arguments */
  bool variadic;   /* more may follow */
  size_t outputs;  /* at most */
} host_gateway;

void host_run(const host_gateway *gateway, int nlhs, mxArray *plhs[], int nrhs,
              const mxArray *prhs[]);

/* Raises the core's message, or the pending interrupt, unless `status` is GMMKL_OK. */
void host_check(host_call *call, gmmkl_status status);

/* Clears the progress line, before anything else is printed. */
void host_end_progress(host_call *call);

_Noreturn void host_fail(gmmkl_status status, const char *message);

/* Raises `"<label>" must be <wanted>, not <found>`. */
_Noreturn void host_refuse(host_call *call, gmmkl_status status, const char *label,
                           const char *wanted, const char *found);

/* Formats into memory that lasts until the call ends. */
__attribute__((format(printf, 1, 2))) const char *host_format(const char *format, ...);

/* Calls an Octave function, which must give `outputs` values. Never from within a hook. The
 * function must not keep or return the numbers of an array that was made here. */
void host_feval(const char *function, size_t count, const mxArray *const *args, size_t outputs,
                mxArray **out);
mxArray *host_apply(const char *function, const mxArray *arg);

#pragma GCC visibility pop

#endif

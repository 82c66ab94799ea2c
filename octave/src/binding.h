/* The Octave binding.
 *
 * Octave raises errors and interrupts as C++ exceptions, and nearly any mx or mex function may
 * throw one. So these files are compiled with -fexceptions, a call frees the context however
 * its frame is left, and all other memory comes from mxMalloc(). */
#ifndef GMMKL_OCTAVE_BINDING_H
#define GMMKL_OCTAVE_BINDING_H

#include <gmmkl.h>

/* mexFunction() must be found by name, even where symbols are hidden by default. */
#pragma GCC visibility push(default)
#include <mex.h>
#pragma GCC visibility pop

/* Octave loads every MEX file into one namespace. */
#pragma GCC visibility push(hidden)

typedef struct {
  gmmkl_context *ctx;
  bool keep_lines;   /* progress lines follow each other, instead of replacing each other */
  size_t open_width; /* of the progress line that is on show */
} host_call;

/* What __gmm_core__ hands to a stub. */
typedef struct {
  void (*run)(const gmmkl_call *table, int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]);
  const gmmkl_call *table;
} host_entry;

/* ---- core.c ---- */

/* Raises the core's message, or the pending interrupt, unless `status` is GMMKL_OK. */
void host_check(host_call *call, gmmkl_status status);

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

/* ---- convert.c and nodes.c: doubles are borrowed, and the rest lasts until the call ends ---- */

/* What `array` is, for a message: "a cell array". */
const char *describe(const mxArray *array);

/* A string of one row, or NULL for anything else. */
const char *to_word(const mxArray *array);

/* Numbers of any real class, a string, or several strings. NULL is absent. */
gmmkl_value to_value(const mxArray *array);

/* A struct or a gmdistribution. */
const gmmkl_model *to_model(host_call *call, const mxArray *array, const char *label);

/* As jsonencode would see the value: an array's first dimension is the outermost list, and NaN is
 * null. `array` may be NULL. */
gmmkl_node to_node(const mxArray *array);

/* ---- reader.c ---- */

gmmkl_reader make_reader(host_call *call);
gmmkl_inputs to_inputs(size_t count, const mxArray *const *arrays);
mxArray *from_item(const gmmkl_item *item);

/* ---- chunks.c ---- */

const gmmkl_fit *fit_chunks(void *call, gmmkl_object chunks, gmmkl_object names,
                            const gmmkl_options *options);

#pragma GCC visibility pop

#endif

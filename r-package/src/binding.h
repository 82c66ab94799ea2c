/* The R binding: a session around each call, and translation in both directions. */
#ifndef GMMKL_R_BINDING_H
#define GMMKL_R_BINDING_H

#define R_NO_REMAP
#include <R.h>
#include <Rinternals.h>

#include "gmmkl.h"

/* ---- session.c ---- */

/* It must not move while open. */
typedef struct {
  gmmkl_context *ctx;
  SEXP kept;         /* a protected pairlist of what was made for the core */
  bool unwinding;    /* a hook has stopped a jump of R's */
  size_t line_width; /* of the progress line now on the console */
} session;

void close_session(session *s);

/* Closes the session, raises its warnings, and returns `result`. */
SEXP finish_session(session *s, SEXP result);

/* Returns only if the core's call succeeded. Otherwise closes the session, and raises the error or
 * resumes the jump that a hook held up. */
void check(session *s, gmmkl_status status);

/* Closes the session, and raises the error for an allocation that failed. */
void raise_no_memory(session *s, double bytes);

/* Memory that lasts until the session closes. */
void *session_alloc(session *s, size_t count, size_t size);

/* Protects `x` until the session closes. */
SEXP keep(session *s, SEXP x);

/* Calls one of the package's R functions. `second` may be NULL. */
SEXP call_package(const char *function, SEXP first, SEXP second);

/* ---- hooks.c ---- */

gmmkl_host make_host(session *s);
void show_line(session *s, const char *line);
void resume_jump(void);

SEXP r_set_up(SEXP namespace_env, SEXP is_interactive);
SEXP r_limit_threads(SEXP cap);

/* ---- from_r.c and nodes_from_r.c: doubles and UTF-8 stay R's own ---- */

SEXP list_field(SEXP list, const char *name);
const char *read_text(SEXP string);
const char *describe(session *s, SEXP x);
gmmkl_value read_value(session *s, SEXP x);
gmmkl_value read_names(session *s, SEXP names);
gmmkl_value read_column_names(session *s, SEXP matrix);
gmmkl_packet read_packet(session *s, SEXP x);

/* Takes whatever as_gmm() does. */
const gmmkl_model *read_model(session *s, SEXP x, const char *label);

/* A list with names is a record, and a data frame a list of records. */
gmmkl_node read_node(session *s, SEXP x);

/* ---- reader.c ---- */

gmmkl_reader make_reader(session *s);
gmmkl_inputs read_list(session *s, SEXP list);

/* ---- to_r.c: the results are unprotected ---- */

SEXP make_text(const char *text);
SEXP make_numbers(const double *numbers, size_t count);
SEXP make_item(session *s, const gmmkl_item *item);

/* A model, followed by those of the figures that are present. `figures` may be NULL. */
SEXP make_model(session *s, const gmmkl_model *model, const gmmkl_figures *figures);

/* Unfilled numbers in the item's shape, with its names. A lack of memory for many is the package's
 * own error. */
SEXP new_array(session *s, const gmmkl_item *item);

#endif

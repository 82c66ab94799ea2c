/* What the entry points share: a session around each call, and translation in both directions. */
#ifndef GMMKL_R_BINDING_H
#define GMMKL_R_BINDING_H

#define R_NO_REMAP
#include <R.h>
#include <Rinternals.h>

#include "gmmkl.h"

/* ---- session.c ---- */

typedef struct block block;

/* A context of the core, with the memory that translation needs. It must not move while open. */
typedef struct {
  gmmkl_context *ctx;
  block *blocks;
  SEXP unwind;       /* where R was going when a hook stopped it; the owner protects this */
  bool unwinding;    /* whether one did */
  size_t line_width; /* of the progress line now on the console */
} session;

typedef SEXP (*session_body)(session *s, const SEXP *args);

/* Runs `body` in a session that is closed however it ends, and then raises its warnings. */
SEXP run_session(session_body body, const SEXP *args);

void open_session(session *s, SEXP unwind);
void close_session(session *s);

/* Closes the session, raises its warnings, and returns `result`. */
SEXP finish_session(session *s, SEXP result);

/* Returns only if the core's call succeeded. Otherwise closes the session, and raises the error or
 * resumes the jump that a hook held up. */
void check(session *s, gmmkl_status status);

/* Closes the session, and raises the error for an allocation that failed. */
void raise_no_memory(session *s, double bytes);

/* Uninitialised memory that lasts until the session closes. */
void *session_alloc(session *s, size_t count, size_t size);

/* Calls one of the package's R functions. `second` may be NULL. */
SEXP call_package(const char *function, SEXP first, SEXP second);

/* ---- hooks.c ---- */

gmmkl_host make_host(session *s);
void show_line(session *s, const char *line);

/* ---- from_r.c and data_from_r.c: numbers stay R's own if they are doubles ---- */

SEXP list_field(SEXP list, const char *name);
const char *read_text(session *s, SEXP string);
const char *describe(session *s, SEXP x);
gmmkl_value read_value(session *s, SEXP x);
gmmkl_value read_names(session *s, SEXP names);
gmmkl_value read_column_names(session *s, SEXP matrix);
bool read_flag(session *s, SEXP x, const char *label);
gmmkl_packet read_packet(session *s, SEXP x);

/* Takes whatever as_gmm() does. */
const gmmkl_model *read_model(session *s, SEXP x, const char *label);

/* The list's names are what messages call its models. */
const gmmkl_model *const *read_models(session *s, SEXP list);

/* From a named list, in which NULL stands for the default. */
const gmmkl_options *read_options(session *s, gmmkl_job job, SEXP list);

/* `model` is what the data will be used with, or NULL for a fit. */
gmmkl_data read_data(session *s, SEXP x, const char *label, const gmmkl_model *model);

/* ---- nodes_from_r.c ---- */

/* A list with names is a record, and a data frame a list of records. */
gmmkl_node read_node(session *s, SEXP x);

/* ---- to_r.c: the results are unprotected ---- */

SEXP make_text(const char *text);
SEXP make_words(const char *const *words, size_t count);
SEXP make_numbers(const double *numbers, size_t count);
SEXP make_table(const gmmkl_table *table);
SEXP make_model(const gmmkl_model *model);
SEXP make_fit(const gmmkl_fit *fit);

/* A model, followed by those of the figures that are present. `figures` may be NULL. */
SEXP make_stored(const gmmkl_model *model, const gmmkl_figures *figures);

/* Unfilled numbers. A lack of memory for many is the package's own error. */
SEXP new_numbers(session *s, size_t count);

/* An unfilled matrix within the core's limits. `names` are its columns', or NULL. */
SEXP new_matrix(session *s, size_t rows, size_t columns, const char *const *names);

/* ---- sharing.c ---- */

/* `share` is NULL for the whole job, c(part, parts) for one part of it, counted from 1, or the list
 * of all parts' results. */
void set_share(session *s, SEXP share);

/* As check(). If the call did only a part, make_part() gives its result. */
bool did_part(session *s, gmmkl_status status);
SEXP make_part(const session *s);

/* ---- Entry points ---- */

#define ARGUMENTS_0 void
#define ARGUMENTS_1 SEXP
#define ARGUMENTS_2 ARGUMENTS_1, SEXP
#define ARGUMENTS_3 ARGUMENTS_2, SEXP
#define ARGUMENTS_4 ARGUMENTS_3, SEXP
#define ARGUMENTS_5 ARGUMENTS_4, SEXP
#define ARGUMENTS_6 ARGUMENTS_5, SEXP
#define ARGUMENTS_7 ARGUMENTS_6, SEXP
#define ARGUMENTS_8 ARGUMENTS_7, SEXP
#define ENTRY(name, arguments) SEXP r_##name(ARGUMENTS_##arguments);
#include "entries.h"
#undef ENTRY

#endif

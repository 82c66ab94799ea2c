/* Calls by name, for the packages of R and Octave. The core matches a host's arguments to a call's
 * table, asks the host to read each, and gives back one record. C programs need none of this. */
#ifndef GMMKL_HOSTS_H
#define GMMKL_HOSTS_H

#include "gmmkl/file.h"
#include "gmmkl/test.h"

/* ---- Inputs ---- */

/* A value that only the host can read. NULL is R's NULL, or Octave's []. */
typedef const void *gmmkl_object;

typedef struct {
  const char *name; /* NULL if it has none */
  gmmkl_object object;
  const char *word; /* in Octave, the object if it is one string; otherwise NULL */
} gmmkl_input;

/* The core may reorder and shorten a list that it is given. */
typedef struct {
  size_t count;
  gmmkl_input *each;
} gmmkl_inputs;

typedef enum {
  GMMKL_FORM_ARRAY, /* or anything else that is none of the others */
  GMMKL_FORM_LIST,
  GMMKL_FORM_TABLE,
  GMMKL_FORM_MODEL,
  GMMKL_FORM_PIECES
} gmmkl_form;

typedef enum { GMMKL_NOT_TEXT, GMMKL_TEXT, GMMKL_FACTOR } gmmkl_text_kind;

/* ---- Results ---- */

typedef enum {
  GMMKL_ITEM_NOTHING, /* NULL or [] */
  GMMKL_ITEM_NUMBERS,
  GMMKL_ITEM_WHOLE, /* numbers that R holds as integers */
  GMMKL_ITEM_FLAGS,
  GMMKL_ITEM_WORD,
  GMMKL_ITEM_WORDS,
  GMMKL_ITEM_TABLE, /* a data frame, or a struct of the columns and of any members */
  GMMKL_ITEM_ROWS,  /* a data frame, or a row of structs */
  GMMKL_ITEM_MODEL,
  GMMKL_ITEM_PARAMETERS, /* a model's weights, means and covariances alone */
  GMMKL_ITEM_RECORD,     /* a named list, or a struct */
  GMMKL_ITEM_LIST,       /* a list that may have names, or a column of cells */
  GMMKL_ITEM_OBJECT
} gmmkl_item_kind;

/* In Octave, a dot in the name of a member or a column becomes an underscore. */
typedef struct gmmkl_item {
  gmmkl_item_kind kind;
  const char *name;
  /* The numbers, words or model. To Octave, rank 0 is a row and rank 1 a column. */
  gmmkl_value value;
  const char *const *row_names, *const *names; /* R's: the latter of columns, or of a vector */
  const gmmkl_figures *figures;                /* of a model; NULL for none */
  gmmkl_table table;
  size_t count; /* of members */
  struct gmmkl_item *members;
  gmmkl_object object; /* the host's own array, if the numbers were written there */
} gmmkl_item;

typedef struct {
  /* A record of Octave's outputs. R returns the first, with the others as its attributes. */
  gmmkl_item outputs;
  const char *printout; /* for Octave to show, or NULL */
} gmmkl_result;

/* ---- What the core asks of a host ----
 *
 * Unlike the hooks of gmmkl_host, these may raise the host's errors. They are never asked from
 * within the mathematics, and the frames beneath them own nothing but memory of the context. What
 * they return lasts until the call ends. */
typedef struct {
  void *user;
  gmmkl_form (*form)(void *user, gmmkl_object object);
  const char *(*describe)(void *user, gmmkl_object object); /* "a cell array" */
  gmmkl_value (*value)(void *user, gmmkl_object object);
  const gmmkl_model *(*model)(void *user, gmmkl_object object, const char *label);
  gmmkl_node (*node)(void *user, gmmkl_object object);
  const char *(*bytes)(void *user, gmmkl_object object, size_t *length);
  gmmkl_object (*field)(void *user, gmmkl_object record, const char *name); /* or NULL */
  gmmkl_inputs (*items)(void *user, gmmkl_object list);
  gmmkl_inputs (*columns)(void *user, gmmkl_object table, const char *label, size_t *rows);
  gmmkl_text_kind (*text_kind)(void *user, gmmkl_object column);
  gmmkl_categories (*categories)(void *user, gmmkl_object text, size_t *rows);
  /* Labels from `parts`, which are the same columns of each of `samples` in turn. */
  gmmkl_labels (*labels)(void *user, gmmkl_inputs parts, size_t samples, const char *argument,
                         gmmkl_object *distinct);
  /* Sets the item's object to an array of its shape, or else of that of `like`, to be filled. */
  double *(*new_array)(void *user, gmmkl_item *item, gmmkl_object like);
  const gmmkl_fit *(*fit_pieces)(void *user, gmmkl_object pieces, gmmkl_object names,
                                 const gmmkl_options *options);

  /* R only: the names of an array's variables. `model` is as for gmmkl_data_new(). */
  gmmkl_value (*variable_names)(void *user, gmmkl_object array, const char *label,
                                const gmmkl_model *model);
  /* Octave only: the options of a fit, with fitgmdist's spellings put into the core's; and the text
   * of a result, as __gmm_report__ gives it. */
  gmmkl_inputs (*fit_pairs)(void *user, gmmkl_inputs options);
  const char *(*report)(void *user, const gmmkl_item *comparison);
  /* Octave only: a copy of a table, with `values` in the columns at `places`. */
  gmmkl_object (*filled)(void *user, gmmkl_object table, gmmkl_item values, gmmkl_item places);
} gmmkl_reader;

/* ---- Calls: gmmkl/call_list.h has a row for each ---- */

typedef struct gmmkl_call gmmkl_call;

/* The call behind a function of Octave, or NULL. */
const gmmkl_call *gmmkl_call_named(const char *function);

/* R gives the required arguments in order, under the names that messages are to use, and the others
 * by name. Octave gives them as they were typed. `wanted` is its number of outputs, and 1 in R. */
gmmkl_status gmmkl_run(gmmkl_context *ctx, const gmmkl_reader *reader, const gmmkl_call *table,
                       gmmkl_inputs inputs, size_t wanted, gmmkl_result *result);

/* Zeroed memory of the context, for what a reader returns. NULL if there is not enough. */
void *gmmkl_alloc(gmmkl_context *ctx, size_t count, size_t size);

/* Reads one piece of data, for a reader's fit_pieces(). `names` may be NULL. */
gmmkl_status gmmkl_read_rows(gmmkl_context *ctx, const gmmkl_reader *reader, gmmkl_input rows,
                             gmmkl_object names, const gmmkl_model *model, gmmkl_data *data);

#endif

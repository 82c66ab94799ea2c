/* How a call is written: a table of its arguments, and a function from those to its outputs. */
#ifndef GK_CALL_H
#define GK_CALL_H

#include "base/memory.h"
#include "base/options.h"
#include "base/text.h"
#include "gmmkl.h"

enum { GK_MAX_ARGUMENTS = 10, GK_MAX_POSITIONS = 4 };

#define GK_NO_OPTIONS GMMKL_JOB_COUNT

/* How an argument is read, and which fields of gk_argument then hold it. */
typedef enum {
  GK_IN_VALUE,           /* value */
  GK_IN_FLAG,            /* flag */
  GK_IN_WORD,            /* word */
  GK_IN_VARIABLES,       /* value: names or numbers, also from Octave's logical mask */
  GK_IN_MODEL,           /* model */
  GK_IN_FIT,             /* model and figures */
  GK_IN_MODELS,          /* models and count */
  GK_IN_ROWS,            /* data, read for the call's first model if that comes before them */
  GK_IN_SAMPLE,          /* data, which may have categories */
  GK_IN_SAMPLE_OR_MODEL, /* data or model */
  GK_IN_SAMPLE_OR_LIST,  /* data if the call was given labels, and otherwise models and count */
  GK_IN_LABELS,          /* labels and distinct; any columns that they name leave the data */
  GK_IN_OBJECT           /* object alone, such as a stored result: see gk_field() */
} gk_input_kind;

/* A name is NULL in a host that lacks the argument. Octave takes those that begin with a capital as
 * name-value pairs. It also takes "VariableNames" in any call with rows. */
typedef struct {
  const char *r_name, *matlab_name;
  gk_input_kind kind;
} gk_parameter;

typedef struct {
  gmmkl_object object;
  const double *numbers;
  const char *type; /* if it has no numbers */
  gmmkl_categories text;
  bool misread; /* mostly numbers, but not all */
} gk_table_column;

/* All zeros but for the label, if it is optional and was not given. */
typedef struct {
  const char *label; /* what messages call it */
  bool given, flag;
  gmmkl_object object, distinct;
  gmmkl_value value;
  const char *word;
  const gmmkl_model *model, *const *models;
  size_t count;
  const gmmkl_figures *figures;
  gmmkl_data *data;
  gk_table_column *columns; /* of data that came as a table */
  gmmkl_data whole;         /* before the columns of labels were taken out */
  const gmmkl_labels *labels;
} gk_argument;

typedef struct {
  gmmkl_context *ctx;
  const gmmkl_reader *reader;
  bool matlab;
  size_t wanted; /* of the outputs */
  gk_argument in[GK_MAX_ARGUMENTS];
  gmmkl_object variable_names;
  gmmkl_options *options, *fit_options;
  bool has_fit_options;
  gmmkl_result result;
} gk_call;

struct gmmkl_call {
  gmmkl_status (*run)(gk_call *call);
  /* Gives Octave's name, the number of outputs and, by "...", whether name-value pairs may follow.
   * NULL for a call of R alone. */
  const char *usage;
  gmmkl_job job;
  size_t required; /* the first arguments */
  gk_parameter arguments[GK_MAX_ARGUMENTS];
  const char *positions[GK_MAX_POSITIONS]; /* what Octave may give next, without its name */
  bool fits; /* it also takes the options of a fit, beside its own or within "fit" */
};

static inline const char *gk_spelled(const gk_call *call, const char *r, const char *matlab) {
  return call->matlab ? matlab : r;
}

/* ---- Reading a host's objects. Each of these takes NULL. ---- */

/* NULL if the member is missing, or if `record` is none. */
static inline gmmkl_object gk_field(const gk_call *call, gmmkl_object record, const char *name) {
  return call->reader->field(call->reader->user, record, name);
}

static inline gmmkl_form gk_form(const gk_call *call, gmmkl_object object) {
  return call->reader->form(call->reader->user, object);
}

static inline gmmkl_inputs gk_items(const gk_call *call, gmmkl_object list) {
  return call->reader->items(call->reader->user, list);
}

static inline gmmkl_node gk_node_of(const gk_call *call, gmmkl_object object) {
  return call->reader->node(call->reader->user, object);
}

/* Absent for NULL and, in Octave, for any empty array. */
gmmkl_value gk_value_of(const gk_call *call, gmmkl_object object);

/* A member that is one number, or else NaN. */
double gk_field_number(const gk_call *call, gmmkl_object record, const char *name);

/* A record of those of the members that are present. */
gmmkl_status gk_read_members(const gk_call *call, gmmkl_object object, const char *const *names,
                             size_t count, gmmkl_node *record);

/* Adds what the first argument's fit maximised to the call's options for fits. */
gmmkl_status gk_recall_options(gk_call *call);

/* Fills in `argument` from its label and object. Rows are read for `model`, which may be NULL. */
gmmkl_status gk_read(gk_call *call, gk_input_kind kind, const gmmkl_model *model,
                     gk_argument *argument);

/* Fails with `"<label>" must be <wanted>, not <what the object is>`. */
gmmkl_status gk_refuse_object(const gk_call *call, const char *label, const char *wanted,
                              gmmkl_object object);

/* ---- Making outputs ----
 *
 * Arrays and names are borrowed, so they must be literals or live in the context. A failure to
 * allocate stays in the context's status, which gk_return() gives: so make outputs last. */

gmmkl_item gk_number_item(gk_call *call, double number);
gmmkl_item gk_flag_item(gk_call *call, bool flag);
gmmkl_item gk_word_item(gk_call *call, const char *word);
gmmkl_item gk_model_item(gk_call *call, const gmmkl_model *model); /* nothing for NULL */
gmmkl_item gk_fit_item(gk_call *call, const gmmkl_fit *fit);       /* nothing for NULL */

static inline gmmkl_item gk_row_item(const double *numbers, size_t count) {
  return (gmmkl_item){GMMKL_ITEM_NUMBERS, .value = {GMMKL_NUMBERS, count, .numbers = numbers}};
}

static inline gmmkl_item gk_column_item(const double *numbers, size_t count) {
  return (gmmkl_item){GMMKL_ITEM_NUMBERS,
                      .value = {GMMKL_NUMBERS, count, numbers, 1, .dims = {count}}};
}

/* `names` are the columns', or NULL. */
static inline gmmkl_item gk_matrix_item(const double *numbers, size_t rows, size_t columns,
                                        const char *const *names) {
  return (gmmkl_item){
      GMMKL_ITEM_NUMBERS, .names = names,
      .value = {GMMKL_NUMBERS, gk_times(rows, columns), numbers, 2, .dims = {rows, columns}}};
}

static inline gmmkl_item gk_whole(gmmkl_item numbers) {
  numbers.kind = GMMKL_ITEM_WHOLE;
  return numbers;
}

static inline gmmkl_item gk_words_item(const char *const *words, size_t count) {
  return (gmmkl_item){GMMKL_ITEM_WORDS, .value = {GMMKL_WORDS, count, .words = words}};
}

static inline gmmkl_item gk_table_item(gmmkl_table table) {
  return (gmmkl_item){GMMKL_ITEM_TABLE, .table = table};
}

/* The distinct labels in their order: in Octave, of the class that they came in. */
static inline gmmkl_item gk_distinct_item(const gk_argument *labels) {
  return (gmmkl_item){GMMKL_ITEM_OBJECT, .object = labels->distinct};
}

#define GK_RECORD ((gmmkl_item){.kind = GMMKL_ITEM_RECORD})
#define GK_LIST ((gmmkl_item){.kind = GMMKL_ITEM_LIST})

/* Adds a member to a record or a list. A record passes over one whose name is NULL. */
void gk_add(gk_call *call, gmmkl_item *record, const char *name, gmmkl_item member);

/* Adds the next output. In R, `name` is that of the attribute, and NULL leaves a later one out. */
gmmkl_status gk_return(gk_call *call, const char *name, gmmkl_item output);

/* The same for a large array, which is given without its numbers, and written in the host's memory.
 * If `shape` has an object, the array takes its dimensions and names.
 */
gmmkl_status gk_return_array(gk_call *call, const char *name, gmmkl_item shape, double **numbers);

#endif

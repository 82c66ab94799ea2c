/* The steps of gmmkl_run(). */
#ifndef GK_BRIDGE_H
#define GK_BRIDGE_H

#include "bridge/call.h"

static inline bool gk_holds_rows(gk_input_kind kind) {
  return kind >= GK_IN_ROWS && kind <= GK_IN_SAMPLE_OR_LIST;
}

static inline bool gk_is_capital(const char *word) { return word && *word >= 'A' && *word <= 'Z'; }

/* In the host's way: MATLAB's names in any case. False if either is NULL. */
bool gk_same_name(const gk_call *call, const char *a, const char *b);

bool gk_is_option(const gk_call *call, gmmkl_job job, const char *name);

/* Gives each argument its label and object, and leaves the other inputs, with names, in the list.
 */
gmmkl_status gk_match(gk_call *call, const gmmkl_call *table, gmmkl_inputs *inputs);

/* Puts Octave's options of a fit into the core's spelling. */
gmmkl_status gk_fit_pairs(const gk_call *call, gmmkl_inputs *options);

/* The last value given for `name`, which leaves the list. */
gmmkl_object gk_take(const gk_call *call, gmmkl_inputs *pairs, const char *name);

/* Reads the call's options, and those of its fits. */
gmmkl_status gk_read_options(gk_call *call, const gmmkl_call *table, gmmkl_inputs rest);

/* A `sample` may also be one vector of categories. */
gmmkl_status gk_read_rows(gk_call *call, const gmmkl_model *model, bool sample, gk_argument *rows);

/* Settles what a column holds, from the levels and codes that its host found. */
gmmkl_status gk_read_text(gmmkl_context *ctx, bool factor, size_t rows, gk_table_column *column);

/* Keeps the columns that are not `taken`, which may be NULL, in the argument's data. */
gmmkl_status gk_keep_columns(gmmkl_context *ctx, const bool *taken, gk_argument *rows);

/* Text is slow to read, so it is passed over unless `used`. */
gmmkl_status gk_read_column(gk_call *call, bool used, size_t rows, gk_table_column *column);

/* Reads all the call's labels, and leaves only variables in its rows. */
gmmkl_status gk_read_all_labels(gk_call *call, const gmmkl_call *table, gmmkl_inputs rest);

/* If `input` is the option "labels" and names column j, gives j; or else data->d. */
size_t gk_column_of_labels(gk_call *call, const gmmkl_data *data, gmmkl_input input);

#endif

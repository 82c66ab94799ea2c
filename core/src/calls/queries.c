/* The small things that the hosts' own code asks of the core. */
#include "bridge/call.h"
#include "model/data.h"

static gmmkl_status default_threads(gk_call *call) {
  return gk_return(call, NULL, gk_number_item(call, (double)gmmkl_default_threads(call->ctx)));
}

const gmmkl_call gk_call_default_threads = {default_threads, .job = GK_NO_OPTIONS};

static gmmkl_status draw_seed(gk_call *call) {
  return gk_return(call, NULL, gk_number_item(call, gmmkl_draw_seed(call->ctx)));
}

const gmmkl_call gk_call_draw_seed = {draw_seed, .job = GK_NO_OPTIONS};

/* A job's options with their defaults, so that tests can hold the help to them. */
static gmmkl_status defaults(gk_call *call) {
  const gmmkl_job job = gmmkl_job_named(call->in[0].word);
  gmmkl_item out = GK_RECORD;
  gmmkl_option_info option;
  for (size_t i = 0; gmmkl_option_at(job, i, &option); i++) {
    const gmmkl_value *value = &option.fallback;
    gk_add(call, &out, gk_spelled(call, option.r_name, option.matlab_name),
           value->words ? gk_word_item(call, value->words[0])
                        : gk_row_item(value->numbers, value->count));
  }
  return gk_return(call, NULL, out);
}

const gmmkl_call gk_call_defaults = {defaults, "defaults = __gmm_defaults__ (job)", GK_NO_OPTIONS,
                                     .required = 1, .arguments = {{"job", "job", GK_IN_WORD}}};

/* Each row's group, with the groups' names and those of the columns that are left. */
static gmmkl_status groups(gk_call *call) {
  const gmmkl_data *data = call->in[0].data;
  const gmmkl_value *codes = &call->in[1].labels->membership;
  GK_TRY(gk_return(call, NULL, gk_whole(gk_row_item(codes->numbers, codes->count))));
  GK_TRY(gk_return(call, "levels", gk_distinct_item(&call->in[1])));
  return gk_return(call, "kept", gk_words_item(data->names, data->names ? data->d : 0));
}

const gmmkl_call gk_call_groups = {
    groups, NULL, GK_NO_OPTIONS, .required = 2,
    .arguments = {{"x", NULL, GK_IN_ROWS}, {"by", NULL, GK_IN_LABELS}}};

/* A table of numbers as a matrix, and its names. */
static gmmkl_status numbers(gk_call *call) {
  gk_argument table = {call->in[1].word, .object = call->in[0].object};
  gmmkl_data data;
  double *cells = NULL;
  GK_TRY(gk_read(call, GK_IN_ROWS, NULL, &table));
  GK_TRY(gk_pick_columns(call->ctx, table.data, NULL, table.data->d, &data));
  GK_TRY(gk_return_array(call, NULL, gk_matrix_item(NULL, data.rows, data.d, NULL), &cells));
  for (size_t j = 0; data.rows > 0 && j < data.d; j++)
    gk_copy(cells + j * data.rows, data.columns[j], data.rows);
  return gk_return(call, NULL, gk_words_item(data.names, data.names ? data.d : 0));
}

const gmmkl_call gk_call_numbers = {
    numbers, "[X, names] = __gmm_numbers__ (table, label)", GK_NO_OPTIONS, .required = 2,
    .arguments = {{NULL, "table", GK_IN_OBJECT}, {NULL, "label", GK_IN_WORD}}};

static gmmkl_status answer(gk_call *call) {
  const gk_argument *in = call->in;
  const gmmkl_packet request = {in[0].value.count, in[0].value.numbers};
  gmmkl_packet reply;
  GK_TRY(gmmkl_answer(call->ctx, request, (size_t)in[1].value.numbers[0] - 1, in[2].data, &reply));
  return gk_return(call, NULL, gk_row_item(reply.numbers, reply.count));
}

const gmmkl_call gk_call_answer = {answer, NULL, GK_NO_OPTIONS, .required = 3,
                                   .arguments = {{"request", NULL, GK_IN_VALUE},
                                                 {"piece", NULL, GK_IN_VALUE},
                                                 {"x", NULL, GK_IN_ROWS}}};

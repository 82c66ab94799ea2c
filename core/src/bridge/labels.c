/* Labels, such as groups and subjects: one for each row, or the names of columns that hold them. */
#include "bridge/bridge.h"
#include "model/data.h"

typedef struct {
  size_t count;
  gk_argument *each[GK_MAX_ARGUMENTS];
  bool *taken[GK_MAX_ARGUMENTS]; /* for each column, whether it holds labels */
} samples;

/* data->d if there is none of that name. */
static size_t find_column(const gmmkl_data *data, const char *name) {
  size_t j = data->names ? 0 : data->d;
  while (j < data->d && strcmp(data->names[j], name) != 0) j++;
  return j;
}

/* Words are labels themselves if there is one for each row, unless they all name columns. So are
 * the letters of one word in Octave. */
static bool names_columns(const gk_call *call, const samples *all, const gmmkl_value *words) {
  const gmmkl_data *data = all->each[0]->data;
  if (words->kind != GMMKL_WORDS || words->count == 0 || words->count >= data->d) return false;
  size_t rows = 0, found = 0;
  for (size_t s = 0; s < all->count; s++) rows += all->each[s]->data->rows;
  for (size_t i = 0; i < words->count; i++) found += find_column(data, words->words[i]) < data->d;
  const bool letters = call->matlab && words->count == 1;
  return (letters ? strlen(*words->words) : words->count) != rows || found == words->count;
}

/* Hosts sort and name labels, so the column of a matrix goes back to its host. */
static gmmkl_object column_object(const gk_call *call, const gk_argument *sample, size_t j) {
  if (sample->columns) return sample->columns[j].object;
  const size_t rows = sample->data->rows;
  gmmkl_item copy = gk_column_item(NULL, rows);
  double *numbers = call->reader->new_array(call->reader->user, &copy, NULL);
  if (rows > 0) memcpy(numbers, sample->data->columns[j], rows * sizeof *numbers);
  return copy.object;
}

static gmmkl_status named_columns(gk_call *call, const char *label, const gmmkl_value *words,
                                  samples *all, gmmkl_inputs *parts) {
  gmmkl_input *next = GK_NEW(call->ctx, gmmkl_input, all->count * words->count);
  GK_TRY(call->ctx->status);
  *parts = (gmmkl_inputs){all->count * words->count, next};
  for (size_t s = 0; s < all->count; s++) {
    const gmmkl_data *data = all->each[s]->data;
    for (size_t i = 0; i < words->count; i++, next++) {
      const size_t j = find_column(data, words->words[i]);
      if (j == data->d)
        return gk_fail(
            call->ctx, GMMKL_BAD_ARGUMENT,
            "\"%s\" must be a column of %s, or a group for each row, not %s; its columns are %s",
            label, gk_quote(data->label).text, gk_quote(words->words[i]).text,
            gk_list_names(gk_columns_of(data)).text);
      all->taken[s][j] = true;
      next->object = column_object(call, all->each[s], j);
    }
  }
  return GMMKL_OK;
}

static gmmkl_status read_labels(gk_call *call, samples *all, gk_argument *labels) {
  const gmmkl_reader *reader = call->reader;
  const gmmkl_value words = gk_value_of(call, labels->object);
  const bool columns = names_columns(call, all, &words);
  gmmkl_inputs parts = {1, &(gmmkl_input){.object = labels->object}};
  if (columns) GK_TRY(named_columns(call, labels->label, &words, all, &parts));
  const gmmkl_labels read = reader->labels(reader->user, parts, columns ? all->count : 1,
                                           labels->label, &labels->distinct);
  labels->labels = gk_clone(call->ctx, &read, 1, sizeof read);
  return call->ctx->status;
}

size_t gk_column_of_labels(gk_call *call, const gmmkl_data *data, gmmkl_input input) {
  if (!gk_same_name(call, input.name, gk_option_name(call->ctx, GK_LABELS))) return data->d;
  const gmmkl_value word = gk_value_of(call, input.object);
  return word.kind == GMMKL_WORDS && word.count == 1 ? find_column(data, *word.words) : data->d;
}

/* The posterior package numbers its draws in columns of these names. */
static gmmkl_status take_bookkeeping(gmmkl_context *ctx, const gmmkl_data *data, bool *taken) {
  static const char *const names[] = {".chain", ".iteration", ".draw"};
  for (size_t i = 0; i < GK_COUNT(names); i++)
    if (find_column(data, names[i]) < data->d) taken[find_column(data, names[i])] = true;
  if (find_column(data, ".log_weight") == data->d) return GMMKL_OK;
  return gk_fail(ctx, GMMKL_BAD_DATA, "%s holds weighted draws; resample them first",
                 gk_quote(data->label).text);
}

/* Categories may be any text, so one odd cell would turn a measurement into them. */
static gmmkl_status refuse_misread(const gk_call *call, const gk_argument *sample) {
  for (size_t j = 0; sample->columns && j < sample->data->d; j++)
    if (sample->columns[j].misread)
      return gk_fail(call->ctx, GMMKL_BAD_DATA,
                     "column %s of %s is mostly numbers, but it is %s; mend such cells or mark "
                     "them as missing%s",
                     gk_variable(sample->data->names, j).text, gk_quote(sample->label).text,
                     sample->columns[j].type,
                     gk_spelled(call, ", or make the column a factor", ""));
  return GMMKL_OK;
}

gmmkl_status gk_read_all_labels(gk_call *call, const gmmkl_call *table, gmmkl_inputs rest) {
  samples all = {0};
  for (gk_argument *argument = call->in; argument < call->in + GK_MAX_ARGUMENTS; argument++) {
    if (!argument->data) continue;
    all.taken[all.count] = GK_NEW(call->ctx, bool, argument->data->d);
    all.each[all.count++] = argument;
  }
  GK_TRY(call->ctx->status);
  for (size_t i = 0; all.count > 0 && i < GK_MAX_ARGUMENTS; i++)
    if (table->arguments[i].kind == GK_IN_LABELS && call->in[i].given)
      GK_TRY(read_labels(call, &all, &call->in[i]));
  for (size_t i = 0; all.count > 0 && table->job == GMMKL_JOB_FIT && i < rest.count; i++) {
    const size_t j = gk_column_of_labels(call, all.each[0]->data, rest.each[i]);
    if (j < all.each[0]->data->d) all.taken[0][j] = true;
  }
  for (size_t s = 0; s < all.count; s++) {
    gk_argument *rows = all.each[s];
    const bool sample = table->arguments[rows - call->in].kind != GK_IN_ROWS;
    if (sample || !call->in[0].model) GK_TRY(take_bookkeeping(call->ctx, rows->data, all.taken[s]));
    rows->whole = *rows->data;
    if (rows->data->names) GK_TRY(gk_keep_columns(call->ctx, all.taken[s], rows));
    if (sample) GK_TRY(refuse_misread(call, rows));
  }
  return GMMKL_OK;
}

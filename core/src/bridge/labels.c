/* Labels, such as groups and subjects: one for each row, or the names of columns that hold them. */
#include <string.h>

#include "bridge/bridge.h"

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
        return gk_fail(call->ctx, GMMKL_BAD_ARGUMENT,
                       "\"%s\" must be a column of %s, or a group for each row, not %s", label,
                       gk_quote(data->label).text, gk_quote(words->words[i]).text);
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

static gmmkl_status drop_columns(gmmkl_context *ctx, const bool *taken, gk_argument *sample) {
  gmmkl_data *data = sample->data;
  const double **columns = GK_NEW(ctx, const double *, data->d);
  const char **types = GK_NEW(ctx, const char *, data->d);
  const char **names = GK_NEW(ctx, const char *, data->d);
  GK_TRY(ctx->status);
  size_t d = 0;
  for (size_t j = 0; j < data->d; j++) {
    if (taken[j]) continue;
    columns[d] = data->columns[j];
    types[d] = data->types ? data->types[j] : NULL;
    if (sample->columns) sample->columns[d] = sample->columns[j];
    names[d++] = data->names[j];
  }
  *data = (gmmkl_data){data->rows, d, columns, types, .names = names, .label = data->label};
  return GMMKL_OK;
}

gmmkl_status gk_read_all_labels(gk_call *call, const gmmkl_call *table) {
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
  for (size_t s = 0; s < all.count; s++)
    if (all.each[s]->data->names) GK_TRY(drop_columns(call->ctx, all.taken[s], all.each[s]));
  return GMMKL_OK;
}

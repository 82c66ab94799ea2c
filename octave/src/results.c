#include "results.h"

#include <stdlib.h>
#include <string.h>

mxArray *new_matrix(host_call *call, size_t rows, size_t columns) {
  host_check(call, gmmkl_check_size(call->ctx, rows, columns));
  const size_t bytes = rows * columns * sizeof(double);
  void *volatile trial = malloc(bytes + 1);
  if (!trial)
    host_fail(GMMKL_NO_MEMORY,
              host_format("out of memory: a result of %zu x %zu numbers needs %zu MB", rows,
                          columns, bytes / 1000000));
  free(trial);
  /* Octave 7 would copy an array from mxCreateDoubleMatrix() on return, but not one of its own. */
  const mxArray *dims[] = {mxCreateDoubleScalar((double)rows),
                           mxCreateDoubleScalar((double)columns)};
  mxArray *zeros = NULL;
  host_feval("zeros", 2, dims, 1, &zeros);
  return zeros;
}

mxArray *new_struct(void) { return mxCreateStructMatrix(1, 1, 0, NULL); }

void put(mxArray *target, const char *name, mxArray *value) {
  mxSetFieldByNumber(target, 0, mxAddField(target, name), value);
}

void put_number(mxArray *target, const char *name, double number) {
  put(target, name, mxCreateDoubleScalar(number));
}

mxArray *from_numbers(const double *numbers, size_t rows, size_t columns) {
  mxArray *array = mxCreateDoubleMatrix((mwSize)rows, (mwSize)columns, mxREAL);
  if (rows && columns) memcpy(mxGetPr(array), numbers, rows * columns * sizeof *numbers);
  return array;
}

static mxArray *from_flags(const bool *flags, size_t rows, size_t columns) {
  mxArray *array = mxCreateLogicalMatrix((mwSize)rows, (mwSize)columns);
  for (size_t i = 0; i < rows * columns; i++) mxGetLogicals(array)[i] = flags[i];
  return array;
}

static mxArray *from_word(const char *word) { return mxCreateString(word ? word : ""); }

static mxArray *from_words(const char *const *words, size_t rows, size_t columns) {
  mxArray *array = mxCreateCellMatrix((mwSize)rows, (mwSize)columns);
  for (size_t i = 0; i < rows * columns; i++) mxSetCell(array, (mwIndex)i, from_word(words[i]));
  return array;
}

/* From numbers that go row by row. */
static mxArray *from_transposed(const double *numbers, size_t rows, size_t columns) {
  mxArray *array = mxCreateDoubleMatrix((mwSize)rows, (mwSize)columns, mxREAL);
  double *cells = mxGetPr(array);
  for (size_t i = 0; i < rows; i++)
    for (size_t j = 0; j < columns; j++) cells[j * rows + i] = numbers[i * columns + j];
  return array;
}

/* gmdistribution holds a shared covariance once. */
static mxArray *from_covariances(const gmmkl_model *model, bool shared) {
  const size_t rows = model->diagonal ? 1 : model->d, size = rows * model->d;
  for (size_t i = size; shared && i < size * model->k; i++)
    shared = model->covariances[i] == model->covariances[i - size];
  const size_t pages = shared ? 1 : model->k;
  const mwSize dims[] = {(mwSize)rows, (mwSize)model->d, (mwSize)pages};
  mxArray *array = mxCreateNumericArray(pages > 1 ? 3 : 2, dims, mxDOUBLE_CLASS, mxREAL);
  memcpy(mxGetPr(array), model->covariances, size * pages * sizeof(double));
  return array;
}

static mxArray *from_entry(const gmmkl_column *column, size_t row) {
  if (column->numbers) return mxCreateDoubleScalar(column->numbers[row]);
  if (column->flags) return mxCreateLogicalScalar(column->flags[row]);
  return from_word(column->words[row]);
}

/* A struct array, with an element per row. */
static mxArray *from_rows(const gmmkl_table *table) {
  mxArray *result = mxCreateStructMatrix((mwSize)table->rows, 1, 0, NULL);
  for (size_t j = 0; j < table->count; j++) {
    const int field = mxAddField(result, table->columns[j].name);
    for (size_t i = 0; i < table->rows; i++)
      mxSetFieldByNumber(result, (mwIndex)i, field, from_entry(&table->columns[j], i));
  }
  return result;
}

/* NULL, which Octave takes for [], if it is absent. */
static mxArray *from_figure(const gmmkl_figure *figure) {
  switch (figure->kind) {
  case GMMKL_FIGURE_NUMBER: return mxCreateDoubleScalar(figure->number);
  case GMMKL_FIGURE_FLAG: return mxCreateLogicalScalar(figure->number != 0);
  case GMMKL_FIGURE_WORD: return from_word(figure->word);
  case GMMKL_FIGURE_NUMBERS: return from_numbers(figure->numbers, 1, figure->count);
  case GMMKL_FIGURE_TABLE: return from_rows(&figure->table);
  default: return NULL;
  }
}

mxArray *from_stored(const gmmkl_model *model, const gmmkl_figures *figures) {
  const size_t k = model->k, d = model->d;
  const struct {
    const char *name;
    mxArray *value;
  } own[] = {
      {"mu", from_transposed(model->means, k, d)},
      {"Sigma", from_covariances(model, figures->shared)},
      {"ComponentProportion", from_numbers(model->weights, 1, k)},
      {"NumComponents", mxCreateDoubleScalar((double)k)},
      {"NumVariables", mxCreateDoubleScalar((double)d)},
      {"VariableNames", model->names ? from_words(model->names, 1, d) : from_words(NULL, 0, 0)},
      {"DiagonalSigma", mxCreateLogicalScalar(model->diagonal)},
      {"Noise", model->noise_box ? mxCreateDoubleScalar(model->noise) : NULL},
      {"NoiseBox", model->noise_box ? from_transposed(model->noise_box, 2, d) : NULL},
      {"Collapsed", model->collapsed ? from_flags(model->collapsed, 1, k) : NULL}};
  enum { OWN = sizeof own / sizeof *own };
  const char *names[OWN + GMMKL_MAX_FIGURES];
  const int count = OWN + (int)figures->count;
  for (int i = 0; i < count; i++) names[i] = i < OWN ? own[i].name : figures->each[i - OWN].name;
  mxArray *result = mxCreateStructMatrix(1, 1, count, names);
  for (int i = 0; i < count; i++) {
    mxArray *value = i < OWN ? own[i].value : from_figure(&figures->each[i - OWN]);
    if (value) mxSetFieldByNumber(result, 0, i, value);
  }
  return result;
}

mxArray *from_model(const gmmkl_model *model) {
  gmmkl_figures none;
  gmmkl_figures_of(NULL, GMMKL_SPELL_MATLAB, &none);
  return from_stored(model, &none);
}

mxArray *from_fit(const gmmkl_fit *fit) {
  gmmkl_figures figures;
  gmmkl_figures_of(fit, GMMKL_SPELL_MATLAB, &figures);
  return from_stored(&fit->model, &figures);
}

static mxArray *from_column(const gmmkl_column *column, size_t rows) {
  if (column->numbers) return from_numbers(column->numbers, rows, 1);
  if (column->flags) return from_flags(column->flags, rows, 1);
  return from_words(column->words, rows, 1);
}

mxArray *from_table(const gmmkl_table *table) {
  mxArray *result = new_struct();
  for (size_t j = 0; j < table->count; j++)
    put(result, table->columns[j].name, from_column(&table->columns[j], table->rows));
  return result;
}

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
  for (size_t i = 0; flags && i < rows * columns; i++) mxGetLogicals(array)[i] = flags[i];
  return array;
}

static mxArray *from_word(const char *word) { return mxCreateString(word ? word : ""); }

static mxArray *from_words(const char *const *words, size_t rows, size_t columns) {
  mxArray *array = mxCreateCellMatrix((mwSize)rows, (mwSize)columns);
  for (size_t i = 0; i < rows * columns; i++) mxSetCell(array, (mwIndex)i, from_word(words[i]));
  return array;
}

static mxArray *from_means(const gmmkl_model *model) {
  mxArray *array = mxCreateDoubleMatrix((mwSize)model->k, (mwSize)model->d, mxREAL);
  double *mu = mxGetPr(array);
  for (size_t c = 0; c < model->k; c++)
    for (size_t j = 0; j < model->d; j++) mu[j * model->k + c] = model->means[c * model->d + j];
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

static mxArray *from_parameters(const gmmkl_model *model, bool shared) {
  mxArray *result = new_struct();
  put(result, "mu", from_means(model));
  put(result, "Sigma", from_covariances(model, shared));
  put(result, "ComponentProportion", from_numbers(model->weights, 1, model->k));
  put_number(result, "NumComponents", (double)model->k);
  put_number(result, "NumVariables", (double)model->d);
  put(result, "VariableNames",
      model->names ? from_words(model->names, 1, model->d) : from_words(NULL, 0, 0));
  return result;
}

mxArray *from_model(const gmmkl_model *model) {
  mxArray *result = from_parameters(model, false);
  if (model->collapsed) put(result, "Collapsed", from_flags(model->collapsed, 1, model->k));
  return result;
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

mxArray *from_fit(const gmmkl_fit *fit) {
  mxArray *result = from_parameters(&fit->model, fit->shared);
  put(result, "Collapsed", from_flags(fit->model.collapsed, 1, fit->model.k));
  put(result, "CovarianceType", from_word(fit->family));
  put(result, "SharedCovariance", mxCreateLogicalScalar(fit->shared));
  put_number(result, "NegativeLogLikelihood", -fit->loglik);
  put_number(result, "NumParameters", fit->df);
  put_number(result, "NumObservations", fit->n);
  put_number(result, "NumMissing", (double)fit->missing);
  put(result, "Converged", mxCreateLogicalScalar(fit->converged));
  put_number(result, "NumIterations", (double)fit->iterations);
  put_number(result, "NumStarts", (double)fit->starts);
  put_number(result, "NumStartsAtBest", (double)fit->starts_at_best);
  put(result, "Resolution", from_numbers(fit->resolution, 1, fit->model.d));
  put(result, "Trace", from_numbers(fit->trace, 1, fit->iterations + 1));
  put(result, "Criterion", from_word(fit->criterion));
  put(result, "Selection", from_rows(&fit->selection));
  put_number(result, "AIC", fit->aic);
  put_number(result, "BIC", fit->bic);
  return result;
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

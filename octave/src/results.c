#include "results.h"

#include "internals.h"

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

mxArray *from_stored(const gmmkl_model *model, const gmmkl_figures *figures) {
  mxArray *result = mxCreateDoubleScalar(0);
  become_model(result, model, figures);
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
  for (size_t j = 0; j < table->count; j++) {
    char *name = (char *)host_format("%s", table->columns[j].name);
    for (char *dot = strchr(name, '.'); dot; dot = strchr(dot, '.')) *dot = '_';
    put(result, name, from_column(&table->columns[j], table->rows));
  }
  return result;
}

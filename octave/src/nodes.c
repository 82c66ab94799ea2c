/* Octave's nested values, as the core's nodes. */
#include "binding.h"

#include <math.h>

// NOLINTBEGIN(misc-no-recursion): down to GMMKL_NODE_DEPTH

static gmmkl_node to_nested(const mxArray *array, size_t depth);

/* Numbers, a cell array or a struct array. */
typedef struct {
  const mxArray *array;
  const double *numbers;
  size_t rank; /* without the last dimensions of length 1 */
  const mwSize *dims;
} grid;

static gmmkl_node to_element(const grid *from, size_t at, size_t depth) {
  const mxArray *array = from->array;
  if (from->numbers) {
    const gmmkl_node_kind kind = mxIsLogical(array) ? GMMKL_NODE_FLAG : GMMKL_NODE_NUMBER;
    return (gmmkl_node){isnan(from->numbers[at]) ? GMMKL_NODE_NULL : kind,
                        .number = from->numbers[at]};
  }
  if (mxIsCell(array)) return to_nested(mxGetCell(array, (mwIndex)at), depth + 1);
  const int count = mxGetNumberOfFields(array);
  gmmkl_node *members = mxCalloc((size_t)count + 1, sizeof *members);
  for (int j = 0; j < count; j++) {
    members[j] = to_nested(mxGetFieldByNumber(array, (mwIndex)at, j), depth + 1);
    members[j].name = mxGetFieldNameByNumber(array, j);
  }
  return (gmmkl_node){GMMKL_NODE_RECORD, .count = (size_t)count, .items = members};
}

/* The slice that starts at element `at`, whose elements along `axis` lie `step` apart. */
static gmmkl_node to_slice(const grid *from, size_t axis, size_t at, size_t step, size_t depth) {
  if (axis == from->rank) return to_element(from, at, depth);
  const size_t count = (size_t)from->dims[axis];
  gmmkl_node *items = mxCalloc(count, sizeof *items);
  for (size_t i = 0; i < count; i++)
    items[i] = to_slice(from, axis + 1, at + i * step, step * count, depth);
  return (gmmkl_node){GMMKL_NODE_LIST, .count = count, .items = items};
}

static gmmkl_node to_nested(const mxArray *array, size_t depth) {
  const char *word = to_word(array);
  if (word) return (gmmkl_node){GMMKL_NODE_WORD, .word = word};
  if (!array || mxIsEmpty(array)) return (gmmkl_node){GMMKL_NODE_LIST, .count = 0};
  const bool nested = mxIsCell(array) || mxIsStruct(array);
  grid from = {array, .numbers = nested ? NULL : to_value(array).numbers};
  if (nested ? depth >= GMMKL_NODE_DEPTH : !from.numbers)
    return (gmmkl_node){GMMKL_NODE_OTHER, .word = describe(array)};
  /* Reading a member converts the array, which would free dimensions that were fetched before. */
  if (mxIsCell(array)) mxGetCell(array, 0);
  if (mxIsStruct(array)) mxGetNumberOfFields(array);
  from.rank = (size_t)mxGetNumberOfDimensions(array);
  from.dims = mxGetDimensions(array);
  while (from.rank > 0 && from.dims[from.rank - 1] == 1) from.rank--;
  const gmmkl_node node = to_slice(&from, 0, 0, 1, depth);
  if (from.rank > 0 || !mxIsCell(array)) return node;
  gmmkl_node *only = mxMalloc(sizeof *only);
  *only = node;
  return (gmmkl_node){GMMKL_NODE_LIST, .count = 1, .items = only};
}

// NOLINTEND(misc-no-recursion)

gmmkl_node to_node(const mxArray *array) { return to_nested(array, 0); }

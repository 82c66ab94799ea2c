#include "samples/labels.h"

#include <math.h>

#include "base/memory.h"

size_t gk_extent_of(const gmmkl_data *data) {
  size_t extent = data->index ? 0 : data->rows;
  for (size_t i = 0; data->index && i < data->rows; i++)
    extent = gk_max(extent, data->index[i] + 1);
  return extent;
}

gmmkl_status gk_read_labels(gmmkl_context *ctx, const gmmkl_data *data, const gmmkl_labels *labels,
                            uint32_t **codes) {
  const gmmkl_value *membership = &labels->membership;
  const size_t count = labels->names.kind == GMMKL_WORDS ? labels->names.count : 0;
  if (membership->kind != GMMKL_NUMBERS || membership->count != data->rows)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                   "\"%s\" must have a label for each of the %zu rows of %s, not %zu",
                   labels->argument, data->rows, gk_data_name(data).text, membership->count);
  *codes = GK_NEW(ctx, uint32_t, gk_extent_of(data));
  GK_TRY(ctx->status);
  size_t lacking = 0;
  for (size_t i = 0; i < data->rows; i++) {
    const double label = membership->numbers[i];
    if (label < 1 || label > (double)count || label > floor(label))
      return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "\"%s\" gives row %zu the label %s, of %zu",
                     labels->argument, i + 1, gk_number(label).text, count);
    lacking += isnan(label) != 0;
    (*codes)[gk_position(data, i)] = isnan(label) ? GK_NO_LABEL : (uint32_t)label - 1;
  }
  if (lacking > 0 && lacking == data->rows)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "\"%s\" gives no row a label", labels->argument);
  if (lacking > 0)
    gk_warn(ctx, "note", "%zu row%s left out, because \"%s\" gives %s no label", lacking,
            lacking == 1 ? " was" : "s were", labels->argument, lacking == 1 ? "it" : "them");
  return GMMKL_OK;
}

gmmkl_status gk_sort_into_groups(gmmkl_context *ctx, const gmmkl_data *data, const uint32_t *codes,
                                 size_t count, gk_groups *groups) {
  groups->index = GK_NEW(ctx, size_t, data->rows);
  size_t *ends = groups->starts = GK_NEW(ctx, size_t, count + 2);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < data->rows; i++)
    if (codes[gk_position(data, i)] != GK_NO_LABEL) ends[codes[gk_position(data, i)] + 2]++;
  for (size_t group = 2; group <= count; group++) ends[group] += ends[group - 1];
  for (size_t i = 0; i < data->rows; i++) {
    const size_t position = gk_position(data, i);
    if (codes[position] != GK_NO_LABEL) groups->index[ends[codes[position] + 1]++] = position;
  }
  return GMMKL_OK;
}

#include "model/terms.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "model/data.h"

enum { ROWS_PER_TASK = 16 * GK_BLOCK };

typedef struct {
  gk_terms *blocks; /* one per slot */
  gk_block_visitor visit;
  void *shared;
} tour;

gmmkl_status gk_terms_new(gmmkl_context *ctx, const gk_mixture *m, bool noisy,
                          const gmmkl_data *data, gk_terms *block) {
  *block = (gk_terms){m, data, m->k + (noisy && *m->noise > 0),
                      .x = GK_NEW(ctx, double, m->d * GK_BLOCK)};
  block->terms = GK_NEW(ctx, double, block->classes * GK_BLOCK);
  block->scratch = GK_NEW(ctx, double, gk_scratch_size(m->d));
  return ctx->status;
}

gmmkl_status gk_load_terms(gmmkl_context *ctx, gk_terms *block, size_t from) {
  const gk_mixture *m = block->m;
  block->from = from;
  block->count = gk_min(GK_BLOCK, block->data->rows - from);
  gk_load_block(block->data, block->from, block->count, block->x);
  block->complete = true;
  for (size_t j = 0; block->complete && j < m->d; j++)
    block->complete = gk_surely_finite(block->x + j * GK_BLOCK, block->count);
  if (block->complete) return GMMKL_OK;
  if (!block->gaps) {
    block->precisions = GK_NEW(ctx, double, m->k * m->cells);
    GK_TRY(gk_gaps_new(ctx, m, &block->gaps));
    GK_TRY(gk_precisions(ctx, m, block->precisions));
  }
  gk_gaps_find(block->gaps, block->x, m->d, block->count);
  return GMMKL_OK;
}

static gmmkl_status visit_task(gmmkl_context *ctx, size_t task, size_t slot, void *shared) {
  tour *work = shared;
  gk_terms *block = &work->blocks[slot];
  const size_t end = gk_min(block->data->rows, (task + 1) * ROWS_PER_TASK);
  for (size_t from = task * ROWS_PER_TASK; from < end; from += GK_BLOCK) {
    GK_TRY(gk_load_terms(ctx, block, from));
    GK_TRY(work->visit(ctx, block, work->shared));
  }
  return GMMKL_OK;
}

gmmkl_status gk_visit_blocks(gmmkl_context *ctx, const gk_mixture *m, bool noisy,
                             const gmmkl_data *data, gk_block_visitor visit, void *shared) {
  const gk_mark mark = gk_mark_now(ctx);
  const size_t tasks = gk_ceil_div(data->rows, ROWS_PER_TASK), slots = gk_slots(ctx, tasks);
  tour work = {GK_NEW(ctx, gk_terms, slots), visit, shared};
  GK_TRY(ctx->status);
  for (size_t slot = 0; slot < slots; slot++)
    GK_TRY(gk_terms_new(ctx, m, noisy, data, &work.blocks[slot]));
  GK_TRY(gk_parallel(ctx, NULL, tasks, visit_task, &work));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gk_find_terms(gmmkl_context *ctx, gk_terms *block) {
  const gk_mixture *m = block->m;
  const size_t rows = gk_padded(block->count);
  if (block->classes > m->k)
    gk_noise_term(m, block->complete ? NULL : block->x, rows, block->terms + m->k * GK_BLOCK);
  if (block->complete) return gk_log_terms(ctx, m, block->x, rows, block->scratch, block->terms);
  return gk_gaps_log_terms(ctx, block->gaps, m, block->precisions, block->scratch, block->terms);
}

gmmkl_status gk_refuse_distant_row(gmmkl_context *ctx, const gmmkl_data *data, size_t row,
                                   const char *what) {
  const size_t position = gk_position(data, row);
  gk_text cause = {""};
  for (size_t j = 0; j < data->d; j++) {
    const double value = data->columns[j][position];
    if (isinf(value)) return gk_refuse_infinite(ctx, data, row, j);
    if (value * value > -GK_LOWEST_LOG)
      cause = gk_print("; its %s in column %s is too large to be squared", gk_number(value).text,
                       gk_variable(data->names, j).text);
  }
  return gk_fail(ctx, GMMKL_BAD_DATA, "row %zu of %s is too far from every %s to tell them apart%s",
                 position + 1, gk_data_name(data).text, what, cause.text);
}

gmmkl_status gk_find_posteriors(gmmkl_context *ctx, gk_terms *block) {
  double ones[GK_BLOCK], top[GK_BLOCK], total[GK_BLOCK];
  for (size_t i = 0; i < GK_BLOCK; i++) ones[i] = 1;
  gk_kernels()->softmax(block->terms, block->classes, gk_padded(block->count), ones, top, total);
  for (size_t i = 0; i < block->count; i++)
    if (top[i] < 0.5 * GK_LOWEST_LOG)
      return gk_refuse_distant_row(ctx, block->data, block->from + i, "component");
  return GMMKL_OK;
}

/* A fixed length lets compilers vectorise it at -O2. */
static void keep_largest(const double *restrict terms, double label, double *restrict top,
                         double *restrict labels) {
  for (size_t i = 0; i < GK_TILE; i++) {
    const double term = terms[i], best = top[i], held = labels[i];
    labels[i] = term > best ? label : held;
  }
  gk_raise_tile(terms, top);
}

gmmkl_status gk_find_labels(gmmkl_context *ctx, const gk_terms *block, double *out) {
  double top[GK_BLOCK], labels[GK_BLOCK];
  for (size_t i = 0; i < GK_BLOCK; i++) top[i] = labels[i] = 0.5 * GK_LOWEST_LOG;
  for (size_t c = 0; c < block->classes; c++)
    for (size_t i = 0; i < block->count; i += GK_TILE)
      keep_largest(block->terms + c * GK_BLOCK + i, c < block->m->k ? (double)(c + 1) : 0, top + i,
                   labels + i);
  for (size_t i = 0; i < block->count; i++) {
    if (labels[i] < 0) return gk_refuse_distant_row(ctx, block->data, block->from + i, "component");
    out[i] = labels[i];
  }
  return GMMKL_OK;
}

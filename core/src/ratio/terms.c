#include "ratio/terms.h"

#include "base/memory.h"
#include "linalg/linalg.h"

static void write_box(const gk_term *term, gk_pool_rows rows, size_t from, double *out) {
  const gk_pool *pool = term->features->pool;
  for (size_t i = 0; i < GK_BLOCK; i++) out[i] = 1;
  for (size_t cut = 0; cut < term->box->count; cut++) {
    const size_t j = term->box->cuts[cut].column;
    const uint32_t *codes = gk_codes_of(pool, term->features->completed.codes, j);
    for (size_t i = 0; i < GK_BLOCK && from + i < rows.count; i++)
      out[i] *= term->box->cuts[cut]
                    .allowed[gk_bin_of(&pool->columns[j], codes[gk_pool_row(rows, from + i)])];
  }
}

static void write_directions(const gk_term *term, const double *sheet, double *out) {
  const size_t q = term->features->q;
  const double *frame = sheet + gk_frame_line(term->features, term->frame) * GK_BLOCK;
  gk_zero(out, term->size * GK_BLOCK);
  gk_kernels()->add_product(
      &(gk_product){out, GK_BLOCK, term->size, GK_BLOCK, q, 1, gk_matrix(term->directions, q),
                    .b = gk_matrix(frame + GK_WHITENED_LINES * GK_BLOCK, GK_BLOCK)});
  for (size_t at = 0; at < term->size * GK_BLOCK; at++)
    out[at] = frame[GK_POSTERIOR_LINE * GK_BLOCK + at % GK_BLOCK] * (out[at] * out[at] - 1);
}

size_t gk_lines_for(const gk_term *term) {
  size_t lines = term->directions ? term->features->lines.bumps : 0;
  for (size_t j = 0; j < term->range.count; j++)
    lines = gk_max(lines, (size_t)term->features->each[term->range.from + j].a + 1);
  return lines;
}

void gk_write_term(const gk_term *term, gk_pool_rows rows, size_t from, const double *sheet,
                   double *out) {
  if (term->box) write_box(term, rows, from, out);
  if (term->directions) write_directions(term, sheet, out);
  gk_write_features(term->features, sheet, term->range, out);
}

gmmkl_status gk_own_term(gmmkl_context *ctx, gk_term *term) {
  if (term->box) term->box = gk_clone(ctx, term->box, 1, sizeof(gk_box));
  if (term->directions)
    term->directions =
        gk_clone(ctx, term->directions, term->size * term->features->q, sizeof(double));
  return ctx->status;
}

/* Adds the terms that these features supply. All ratios share a block's sheet. */
static gmmkl_status add_terms(gmmkl_context *ctx, const gk_features *features,
                              const gk_log_ratio *ratios, size_t count, gk_pool_rows rows,
                              double *out) {
  size_t lines = 0, largest = 0;
  for (const gk_log_ratio *r = ratios; r < ratios + count; r++)
    for (const gk_term *t = r->terms; t < r->terms + r->count; t++) {
      lines = gk_max(lines, t->features == features ? gk_lines_for(t) : 0);
      largest = gk_max(largest, t->size);
    }
  const gk_mark mark = gk_mark_now(ctx);
  double *sheet = NULL, *values = GK_NEW(ctx, double, largest * GK_BLOCK);
  GK_TRY(gk_sheet_new(ctx, features, &sheet));
  for (size_t from = 0; from < rows.count; from += GK_BLOCK) {
    GK_TRY(gk_fill_sheet(ctx, features, rows, from, lines, sheet));
    for (size_t r = 0; r < count; r++) {
      const double *beta = ratios[r].beta + 1;
      for (const gk_term *t = ratios[r].terms; t < ratios[r].terms + ratios[r].count;
           beta += t++->size) {
        if (t->features != features) continue;
        gk_write_term(t, rows, from, sheet, values);
        for (size_t j = 0; j < t->size; j++)
          gk_add_scaled(out + r * rows.count + from, beta[j], values + j * GK_BLOCK,
                        gk_min(GK_BLOCK, rows.count - from));
        GK_TRY(gk_poll(ctx, (double)(4 * t->size * GK_BLOCK)));
      }
    }
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gk_evaluate_ratios(gmmkl_context *ctx, const gk_log_ratio *ratios, size_t count,
                                gk_pool_rows rows, double *out) {
  /* Terms come from the features of the given columns, and then from those of all. */
  const gk_features *first = NULL, *last = NULL;
  for (size_t r = 0; r < count; r++) {
    for (size_t i = 0; i < rows.count; i++) out[r * rows.count + i] = ratios[r].beta[0];
    for (const gk_term *t = ratios[r].terms; t < ratios[r].terms + ratios[r].count; t++)
      *(!first || t->features == first ? &first : &last) = t->features;
  }
  if (first) GK_TRY(add_terms(ctx, first, ratios, count, rows, out));
  return last ? add_terms(ctx, last, ratios, count, rows, out) : GMMKL_OK;
}

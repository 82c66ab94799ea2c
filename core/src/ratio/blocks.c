/* Which lines of a sheet each feature multiplies. Line 0 holds ones. Within a block, the scales say
 * how large each feature's coefficient is expected to be. */
#include "base/memory.h"
#include "ratio/features.h"

enum { MOST_INTERACTING = 64 };

static const double ROOT_HALF = 0.70710678118654752;

/* Until `each` has room, these two only count. */
static void begin_piece(gk_features *f, gk_block_kind kind, size_t column, size_t frame) {
  if (f->blocks[kind].count == 0) f->blocks[kind].from = f->count;
  if (f->each) f->pieces[f->piece_count] = (gk_piece){{f->count, 0}, kind, column, frame};
  f->piece_count++;
}

static void add(gk_features *f, size_t a, size_t b, double scale) {
  if (f->each) {
    gk_piece *piece = &f->pieces[f->piece_count - 1];
    f->each[f->count] = (gk_feature){(uint32_t)a, (uint32_t)b, scale};
    piece->range.count++;
    f->blocks[piece->kind].count++;
  }
  f->count++;
}

static void add_lines(gk_features *f, gk_block_kind kind, size_t frame, size_t first,
                      size_t count) {
  begin_piece(f, kind, GK_NO_COLUMN, frame);
  for (size_t j = 0; j < count; j++) add(f, first + j, 0, 1);
}

/* Halfway between equal coefficients, which would hide rare levels, and equal variances. */
static double scale_of_share(double share) { return pow(share * (1 - share) + 1e-12, -0.25); }

static double level_scale(const gk_features *f, size_t l) {
  return scale_of_share(f->pool->columns[f->levels[l].column].shares[f->levels[l].code]);
}

static void add_columns(gk_features *f) {
  for (size_t j = 0; j < f->scored; j++) {
    begin_piece(f, GK_SCORES, f->measured[j], 0);
    add(f, f->lines.scores + j, 0, 1);
  }
  for (size_t j = 0; j < f->scored; j++) {
    begin_piece(f, GK_SPREADS, f->measured[j], 0);
    add(f, f->lines.spreads + j, 0, ROOT_HALF);
  }
  for (size_t j = 0; j < f->m; j++) {
    begin_piece(f, GK_CURVES, f->measured[j], 0);
    for (size_t order = 0; order < GK_CURVE_LINES; order++)
      add(f, f->lines.curves + j * GK_CURVE_LINES + order, 0,
          order < GK_COSINES ? 1 / sqrt(1 + (double)order / 2) : 0.25);
  }
  for (const size_t *j = f->columns; j < f->columns + f->d; j++)
    for (size_t l = 0, found = 0; l < f->level_count; l++) {
      if (f->levels[l].column != *j) continue;
      if (found++ == 0) begin_piece(f, GK_LEVELS, *j, 0);
      add(f, f->lines.levels + l, 0, level_scale(f, l));
    }
}

static void add_interactions(gk_features *f) {
  for (size_t l = 0; l < f->common_levels; l++) {
    const size_t line = f->lines.levels + l, column = f->levels[l].column;
    begin_piece(f, GK_INTERACTIONS, GK_NO_COLUMN, 0);
    for (size_t j = 0; j < gk_min(f->m, MOST_INTERACTING); j++)
      if (f->measured[j] != column) add(f, line, f->lines.scores + j, level_scale(f, l));
    for (size_t other = 0; other < l; other++)
      if (f->levels[other].column != column)
        add(f, line, f->lines.levels + other, level_scale(f, l) * level_scale(f, other));
  }
}

/* The lower triangle, row by row, scaled so that a rotation of the coordinates rotates it. */
static void add_products(gk_features *f, gk_block_kind kind, size_t frame) {
  const size_t z = gk_frame_line(f, frame) + GK_WHITENED_LINES;
  begin_piece(f, kind, GK_NO_COLUMN, frame);
  for (size_t a = 0; a < f->q; a++) {
    for (size_t b = 0; b < a; b++) add(f, z + f->q + a, z + b, 1);
    add(f, z + 2 * f->q + a, 0, ROOT_HALF);
  }
}

static void add_mixture(gk_features *f) {
  for (size_t c = 1; c <= f->k; c++) {
    begin_piece(f, GK_SHARES, GK_NO_COLUMN, c);
    add(f, gk_frame_line(f, c) + GK_POSTERIOR_LINE, 0, scale_of_share(f->mixture.weights[c - 1]));
  }
  add_lines(f, GK_SHIFT, 0, f->lines.shift, f->q);
  begin_piece(f, GK_STRETCH, GK_NO_COLUMN, 0);
  for (size_t j = 0; j < f->q; j++) add(f, f->lines.shift + j, f->lines.coordinates + j, 1);
  for (size_t c = 1; c <= f->k; c++)
    add_lines(f, GK_MEANS, c, gk_frame_line(f, c) + GK_WHITENED_LINES + f->q, f->q);
  add_lines(f, GK_RADII, 0, f->lines.shift + f->q, 1);
  for (size_t c = 1; c <= f->k; c++)
    add_lines(f, GK_RADII, c, gk_frame_line(f, c) + GK_RADIUS_LINE, 1);
  for (size_t c = 1; c <= f->k && f->q > 1; c++) add_products(f, GK_COMPONENT_PRODUCTS, c);
}

static void add_all(gk_features *f) {
  f->count = f->piece_count = 0;
  add_columns(f);
  add_interactions(f);
  if (f->q > 0) add_lines(f, GK_MEAN, 0, gk_frame_line(f, 0) + GK_WHITENED_LINES, f->q);
  if (f->q > 1) {
    add_lines(f, GK_RADIUS, 0, gk_frame_line(f, 0) + GK_RADIUS_LINE, 1);
    add_products(f, GK_PRODUCTS, 0);
  }
  if (f->k > 0) add_mixture(f);
  size_t first = 0;
  for (gk_block_kind kind = GK_WIDE_BUMPS; first < f->bumps; first += gk_bumps_of(kind++))
    add_lines(f, kind, 0, f->lines.bumps + first, gk_bumps_of(kind));
}

gmmkl_status gk_list_features(gmmkl_context *ctx, gk_features *features) {
  add_all(features);
  /* Screening holds some hundreds of numbers for each. */
  GK_TRY(gk_check_cells(ctx, "the table of the components' features", features->count, 500));
  features->each = GK_NEW(ctx, gk_feature, features->count);
  features->pieces = GK_NEW(ctx, gk_piece, features->piece_count);
  GK_TRY(ctx->status);
  add_all(features);
  return GMMKL_OK;
}

/* The basic functions of a block of rows. */
#include "base/memory.h"
#include "linalg/linalg.h"
#include "ratio/features.h"

/* A row is drawn in to this many standard deviations beyond the usual distance from a mean, so that
 * a wild one has little leverage. */
static const double REACH = 4;

void gk_multiply_lines(const double *restrict a, const double *restrict b, double scale,
                       double *restrict out) {
  for (size_t i = 0; i < GK_BLOCK; i++) out[i] = scale * a[i] * b[i];
}

gmmkl_status gk_sheet_new(gmmkl_context *ctx, const gk_features *features, double **sheet) {
  *sheet = GK_NEW(ctx, double, gk_times(features->lines.count + features->k, GK_BLOCK));
  return ctx->status;
}

/* With c = cos(pi rank), cos(j pi rank) follows Chebyshev's recurrence. */
static void write_cosines(const double *restrict ranks, double *restrict out) {
  for (size_t i = 0; i < GK_BLOCK; i++) {
    const double t = 1.5707963267948966 * (1 - 2 * ranks[i]), s = t * t;
    out[i] = t * (1 + s * (-0.16666 + s * (0.008312 - s * 0.000185)));
  }
  for (size_t i = 0; i < GK_BLOCK; i++) out[GK_BLOCK + i] = 2 * out[i] * out[i] - 1;
  for (size_t j = 2; j < GK_COSINES; j++)
    for (size_t i = 0; i < GK_BLOCK; i++)
      out[j * GK_BLOCK + i] =
          2 * out[i] * out[(j - 1) * GK_BLOCK + i] - out[(j - 2) * GK_BLOCK + i];
}

static void write_columns(const gk_features *f, const size_t *rows, double *sheet) {
  double *coordinates = sheet + f->lines.coordinates * GK_BLOCK, ranks[GK_BLOCK];
  gk_zero(coordinates, f->q * GK_BLOCK);
  for (size_t j = 0; j < f->scored; j++) {
    const gk_pool_column *column = &f->pool->columns[f->measured[j]];
    const uint32_t *codes = gk_codes_of(f->pool, f->completed.codes, f->measured[j]);
    const double scale = sqrt((double)f->q / (double)f->m), most = (1 + REACH) * (1 + REACH);
    double *curves = sheet + (f->lines.curves + j * GK_CURVE_LINES) * GK_BLOCK;
    for (size_t i = 0; i < GK_BLOCK; i++) {
      const uint32_t code = codes[rows[i]];
      const double place = f->places[j][code], square = place * place;
      const double score = column->scores[code], held = score < -3 ? -3 : score > 3 ? 3 : score;
      ranks[i] = column->ranks[code];
      curves[GK_COSINES * GK_BLOCK + i] = held * (held * held - 3);
      sheet[(f->lines.scores + j) * GK_BLOCK + i] = score;
      sheet[(f->lines.spreads + j) * GK_BLOCK + i] = (square < most ? square : most) - 1;
      if (j < f->m) coordinates[j % f->q * GK_BLOCK + i] += scale * place;
    }
    write_cosines(ranks, curves);
  }
  for (size_t l = 0; l < f->level_count; l++) {
    const gk_level_of level = f->levels[l];
    const uint32_t *codes = gk_codes_of(f->pool, f->completed.codes, level.column);
    const double share = f->pool->columns[level.column].shares[level.code];
    for (size_t i = 0; i < GK_BLOCK; i++)
      sheet[(f->lines.levels + l) * GK_BLOCK + i] = (codes[rows[i]] == level.code) - share;
  }
}

static void add_squares(const double *restrict z, double *restrict sums) {
  for (size_t i = 0; i < GK_BLOCK; i++) sums[i] += z[i] * z[i];
}

/* Leaves the squared radius in its line, and gives the component's log term. */
static void whiten(const gk_mixture *m, size_t c, const double *coordinates, double *frame,
                   double *log_term) {
  const size_t q = m->d;
  const double most = (sqrt((double)q) + REACH) * (sqrt((double)q) + REACH);
  double *radius = frame + GK_RADIUS_LINE * GK_BLOCK, *z = frame + GK_WHITENED_LINES * GK_BLOCK;
  double *shift = z + q * GK_BLOCK, *unclipped = z + 2 * q * GK_BLOCK, scale[GK_BLOCK];
  for (size_t a = 0; a < q; a++)
    shift[a] = -gk_dot(gk_whitener(m, c) + a * q, gk_mean(m, c), a + 1);
  gk_map_block(m, gk_whitener(m, c), shift, coordinates, GK_BLOCK, unclipped);
  gk_zero(radius, GK_BLOCK);
  for (size_t a = 0; a < q; a++) add_squares(unclipped + a * GK_BLOCK, radius);
  for (size_t i = 0; i < GK_BLOCK; i++) {
    log_term[i] = m->log_peaks[c] - radius[i] / 2;
    scale[i] = radius[i] > most ? sqrt(most / radius[i]) : 1;
    radius[i] = radius[i] > most ? most : radius[i];
  }
  for (size_t a = 0; a < q; a++)
    gk_multiply_lines(unclipped + a * GK_BLOCK, scale, 1, z + a * GK_BLOCK);
}

static void weigh_frame(size_t q, const double *posterior, double *frame) {
  double *z = frame + GK_WHITENED_LINES * GK_BLOCK, *radius = frame + GK_RADIUS_LINE * GK_BLOCK;
  const double scale = 1 / sqrt(2 * (double)q);
  gk_copy(frame + GK_POSTERIOR_LINE * GK_BLOCK, posterior, GK_BLOCK);
  for (size_t i = 0; i < GK_BLOCK; i++) radius[i] = posterior[i] * (radius[i] - (double)q) * scale;
  for (size_t a = 0; a < q; a++, z += GK_BLOCK) {
    gk_multiply_lines(z, posterior, 1, z + q * GK_BLOCK);
    gk_multiply_lines(z, z + q * GK_BLOCK, 1, z + 2 * q * GK_BLOCK);
    gk_add_scaled(z + 2 * q * GK_BLOCK, -1, posterior, GK_BLOCK);
  }
}

/* A component's score for a shift is its precision times the row less its mean. */
static void write_frames(const gk_features *f, double *sheet) {
  const size_t q = f->q;
  const double *coordinates = sheet + f->lines.coordinates * GK_BLOCK;
  double *terms = sheet + f->lines.count * GK_BLOCK, *shift = sheet + f->lines.shift * GK_BLOCK;
  double top[GK_BLOCK], total[GK_BLOCK];
  whiten(&f->gaussian, 0, coordinates, sheet + gk_frame_line(f, 0) * GK_BLOCK, top);
  weigh_frame(q, sheet, sheet + gk_frame_line(f, 0) * GK_BLOCK);
  if (f->k == 0) return;
  for (size_t c = 0; c < f->k; c++)
    whiten(&f->mixture, c, coordinates, sheet + gk_frame_line(f, c + 1) * GK_BLOCK,
           terms + c * GK_BLOCK);
  gk_kernels()->softmax(terms, f->k, GK_BLOCK, sheet, top, total);
  gk_zero(shift, (q + 1) * GK_BLOCK);
  for (size_t c = 0; c < f->k; c++) {
    double *frame = sheet + gk_frame_line(f, c + 1) * GK_BLOCK, *posterior = terms + c * GK_BLOCK;
    /* Products of tiny posteriors would be denormal, and slow. */
    for (size_t i = 0; i < GK_BLOCK; i++) posterior[i] = posterior[i] < 1e-12 ? 0 : posterior[i];
    weigh_frame(q, posterior, frame);
    gk_kernels()->add_product(&(gk_product){
        shift, GK_BLOCK, q, GK_BLOCK, q, 1, gk_transposed(gk_whitener(&f->mixture, c), q),
        .b = gk_matrix(frame + (GK_WHITENED_LINES + q) * GK_BLOCK, GK_BLOCK)});
    gk_add_scaled(shift + q * GK_BLOCK, 1, frame + GK_RADIUS_LINE * GK_BLOCK, GK_BLOCK);
  }
}

static void write_bump(const double *centre, size_t q, const double *coordinates, double *out) {
  gk_kernels()->log_gaussian_diagonal(coordinates, q, GK_BLOCK, centre, centre + q, centre[2 * q],
                                      out);
  for (size_t i = 0; i < GK_BLOCK; i++) {
    const double capped = out[i] < 0 ? out[i] : 0;
    out[i] = capped > -30 ? capped : -30;
  }
  gk_kernels()->exp(out, GK_BLOCK, out);
}

gmmkl_status gk_fill_sheet(gmmkl_context *ctx, const gk_features *features, gk_pool_rows rows,
                           size_t from, size_t lines, double *sheet) {
  const size_t q = features->q;
  size_t listed[GK_BLOCK];
  for (size_t i = 0; i < GK_BLOCK; i++) {
    listed[i] = gk_pool_row(rows, gk_min(from + i, rows.count - 1));
    sheet[i] = 1;
  }
  write_columns(features, listed, sheet);
  if (q > 0 && lines > features->lines.frames) write_frames(features, sheet);
  for (size_t b = 0; features->lines.bumps + b < lines; b++)
    write_bump(features->centres + b * (2 * q + 1), q,
               sheet + features->lines.coordinates * GK_BLOCK,
               sheet + (features->lines.bumps + b) * GK_BLOCK);
  return gk_poll(ctx, (double)(GK_BLOCK * lines * (q + 10)));
}

void gk_write_features(const gk_features *features, const double *sheet, gk_range range,
                       double *out) {
  for (size_t j = 0; j < range.count; j++) {
    const gk_feature feature = features->each[range.from + j];
    gk_multiply_lines(sheet + feature.a * GK_BLOCK, sheet + feature.b * GK_BLOCK, feature.scale,
                      out + j * GK_BLOCK);
  }
}

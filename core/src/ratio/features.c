#include "ratio/features.h"

#include <string.h>

#include "base/memory.h"
#include "base/sort.h"

#include "linalg/linalg.h"
#include "ratio/rough_fit.h"

/* Products grow with the square of these. */
enum { MOST_COORDINATES = 128, MOST_COMMON_LEVELS = 24 };

/* The rows that shape the features: so many numbers, but no fewer rows than this. */
enum { SAMPLE_CELLS = 24000, FEWEST_SAMPLED = 2000 };

/* A measured value is a level of its own from this share on. */
static const double LEAST_TIE = 0.02;

/* A row lies in about so many bumps of each kind. */
enum { OVERLAP = 4 };

static gmmkl_status list_levels(gmmkl_context *ctx, gk_features *f) {
  const gk_pool *pool = f->pool;
  size_t room = 0, count = 0;
  double total = 0;
  for (size_t j = 0; j < f->d; j++)
    room += pool->columns[f->columns[j]].measured ? (size_t)(1 / LEAST_TIE) + 1
                                                  : pool->columns[f->columns[j]].count;
  for (size_t g = 0; g < pool->groups; g++) total += pool->sizes[g];
  gk_level_of *found = GK_NEW(ctx, gk_level_of, room);
  double *keys = GK_NEW(ctx, double, room);
  size_t *order = GK_NEW(ctx, size_t, room);
  f->levels = GK_NEW(ctx, gk_level_of, room);
  GK_TRY(ctx->status);
  for (const size_t *j = f->columns; j < f->columns + f->d; j++) {
    const gk_pool_column *column = &pool->columns[*j];
    /* Neither heavy weights nor a subject's rows make ties. */
    const bool tied =
        !column->trait && (pool->copies || 2 * column->count < pool->rows || !pool->weighted);
    const double least = column->measured ? fmax(LEAST_TIE, 4.5 / total) : 0;
    for (uint32_t v = column->count <= 2; v < column->count && (tied || !column->measured); v++)
      if (column->shares[v] >= least) {
        keys[count] = -column->shares[v] * (1 - column->shares[v]) * (column->measured ? 0.5 : 1);
        found[count++] = (gk_level_of){*j, v};
      }
  }
  GK_TRY(gk_order(ctx, keys, count, order));
  f->level_count = gk_min(count, 2 * (size_t)GMMKL_MAX_LEVELS);
  f->common_levels = f->d > 1 ? gk_min(count, MOST_COMMON_LEVELS) : 0;
  for (size_t l = 0; l < f->level_count; l++) f->levels[l] = found[order[l]];
  return GMMKL_OK;
}

/* Tied values are spread over their stretch, or components would collapse on them. */
static double spread_out(const gk_features *f, size_t j, uint32_t code, gk_random *random) {
  const gk_pool_column *column = &f->pool->columns[f->measured[j]];
  const double *places = f->places[j], u = gk_uniform(random) - 0.5;
  if (column->shares[code] < LEAST_TIE) return places[code];
  return places[code] +
         u * fmin(code > 0 ? places[code] - places[code - 1] : INFINITY,
                  code + 1 < column->count ? places[code + 1] - places[code] : INFINITY);
}

/* A series is thinned to its effective size, or the features would follow its repeats. */
static double worth_of(const gk_pool *pool, gk_pool_rows rows, size_t i) {
  return rows.weights[i] / (pool->memory ? pool->memory[pool->group[gk_pool_row(rows, i)]] : 1);
}

/* Draws rows evenly through their weights, in an order in which any first few are random. */
static gmmkl_status draw_sample(gmmkl_context *ctx, const gk_features *f, gk_pool_rows rows,
                                gk_random *random, size_t **drawn, gk_scaled_rows *points) {
  const size_t q = f->q;
  double total = 0, passed = 0;
  for (size_t i = 0; i < rows.count; i++) total += worth_of(f->pool, rows, i);
  const size_t n =
      (size_t)fmin(ceil(total - 1e-6), (double)gk_max(FEWEST_SAMPLED, SAMPLE_CELLS / q));
  gk_rows *view = GK_NEW(ctx, gk_rows, 1);
  const double **columns = GK_NEW(ctx, const double *, q);
  double *numbers = GK_NEW(ctx, double, n * q);
  size_t *chosen = *drawn = GK_NEW(ctx, size_t, n);
  *points = (gk_scaled_rows){view, n, q, GK_NEW(ctx, double, (n + GK_BLOCK) * q)};
  GK_TRY(ctx->status);
  for (size_t at = 0, i = 0; at < n; at++) {
    const double target = ((double)at + gk_uniform(random)) * total / (double)n;
    while (i + 1 < rows.count && passed + worth_of(f->pool, rows, i) < target)
      passed += worth_of(f->pool, rows, i++);
    const size_t other = gk_random_below(random, at + 1);
    chosen[at] = chosen[other];
    chosen[other] = gk_pool_row(rows, i);
  }
  for (size_t j = 0; j < f->m; j++) {
    const uint32_t *codes = gk_codes_of(f->pool, f->completed.codes, f->measured[j]);
    double *column = numbers + j % q * n;
    for (size_t i = 0; i < n; i++)
      points->blocks[gk_point_at(points, i, j % q)] = column[i] +=
          sqrt((double)q / (double)f->m) * spread_out(f, j, codes[chosen[i]], random);
    columns[j % q] = column;
  }
  *view = (gk_rows){{.rows = n, .d = q, .columns = columns}, .complete = n};
  return GMMKL_OK;
}

/* A bump is flat as far as the nearest other row, since in many variables all rows are far. Its
 * width then makes its mean over the sample's first rows equal to `share`. */
static void shape_bump(const gk_scaled_rows *sample, size_t row, double share, double *centre) {
  enum { ROWS = 2 * GK_BLOCK };
  const size_t q = sample->d, n = gk_min(sample->count, ROWS), padded = gk_padded(n);
  double closeness[ROWS], heights[ROWS], ones[ROWS], nearest = -INFINITY, mean = 0;
  for (size_t j = 0; j < q; j++) {
    centre[j] = sample->blocks[gk_point_at(sample, row, j)];
    centre[q + j] = 1;
  }
  for (size_t from = 0; from < n; from += GK_BLOCK)
    gk_kernels()->log_gaussian_diagonal(sample->blocks + from * q, q, GK_BLOCK, centre, centre + q,
                                        0, closeness + from);
  for (size_t i = 0; i < n; i++)
    nearest = i != row && closeness[i] > nearest ? closeness[i] : nearest;
  for (size_t i = 0; i < padded; i++) {
    closeness[i] = i < n && closeness[i] < nearest ? closeness[i] - nearest : 0;
    ones[i] = i < n && i != row;
    mean -= closeness[i] / (double)n;
  }
  double sharpness = 64 / (mean + 1e-9);
  for (unsigned step = 0; step < 6; step++) {
    memset(heights, 0, sizeof heights);
    gk_add_scaled(heights, sharpness, closeness, padded);
    gk_kernels()->exp(heights, padded, heights);
    const double factor = exp2(5.0 / (double)(1U << step));
    sharpness *= gk_dot(heights, ones, n) > share * (double)n ? factor : 1 / factor;
  }
  for (size_t j = 0; j < q; j++) centre[q + j] = sqrt(sharpness);
  centre[2 * q] = -nearest * sharpness;
}

static gmmkl_status place_bumps(gmmkl_context *ctx, const gk_scaled_rows *sample, bool narrow,
                                gk_features *f) {
  const size_t size = 2 * f->q + 1;
  f->centres = GK_NEW(ctx, double, 2 * gk_bumps_of(GK_NARROW_BUMPS) * size);
  GK_TRY(ctx->status);
  for (gk_block_kind kind = GK_WIDE_BUMPS; kind <= (narrow ? GK_NARROW_BUMPS : GK_MEDIUM_BUMPS);
       kind++) {
    const size_t count = gk_bumps_of(kind);
    for (size_t b = 0; b < count && 2 * count <= sample->count; b++)
      shape_bump(sample, sample->count - 1 - b, OVERLAP / (double)count,
                 f->centres + f->bumps++ * size);
    GK_TRY(gk_poll(ctx, (double)(count * GK_BLOCK * (size + 300))));
  }
  return GMMKL_OK;
}

static void lay_out_lines(gk_features *f) {
  f->lines.scores = 1;
  f->lines.spreads = f->lines.scores + f->scored;
  f->lines.curves = f->lines.spreads + f->scored;
  f->lines.levels = f->lines.curves + f->scored * GK_CURVE_LINES;
  f->lines.coordinates = f->lines.levels + f->level_count;
  f->lines.frames = f->lines.coordinates + f->q;
  f->lines.shift = gk_frame_line(f, f->k + 1);
  f->lines.bumps = f->lines.shift + f->q + 1;
  f->lines.count = f->lines.bumps + f->bumps;
}

static gmmkl_status shape_on_sample(gmmkl_context *ctx, gk_pool_rows rows,
                                    const gk_components *components, gk_features *f) {
  gk_random random = gk_pool_stream(f->pool, GK_SEED_FEATURES, 0);
  gk_scaled_rows sample;
  size_t *drawn = NULL;
  GK_TRY(draw_sample(ctx, f, rows, &random, &drawn, &sample));
  f->sample = sample.rows;
  uint32_t *labels = GK_NEW(ctx, uint32_t, sample.count);
  GK_TRY(ctx->status);
  for (size_t i = 0; components && components->labels && i < sample.count; i++)
    labels[i] = components->labels[drawn[i]];
  GK_TRY(gk_fit_roughly(ctx, &sample, components, labels, f));
  return place_bumps(ctx, &sample, components && f->q > 1, f);
}

gmmkl_status gk_features_new(gmmkl_context *ctx, const gk_pool *pool, gk_completed completed,
                             const size_t *columns, size_t d, gk_pool_rows rows,
                             const gk_components *components, gk_features *features) {
  size_t *measured = GK_NEW(ctx, size_t, d);
  *features = (gk_features){pool,
                            completed,
                            d,
                            .columns = columns,
                            .measured = measured,
                            .places = GK_NEW(ctx, const double *, d)};
  GK_TRY(ctx->status);
  for (size_t traits = 0; traits < 2; traits++)
    for (const size_t *j = columns; j < columns + d; j++) {
      if (!pool->columns[*j].measured || pool->columns[*j].trait != traits) continue;
      features->places[features->scored] = pool->columns[*j].places;
      measured[features->scored++] = *j;
      features->m += !traits;
    }
  features->q = gk_min(features->m, MOST_COORDINATES);
  const double size = gk_sum(rows.weights, rows.count);
  features->diagonal = components && components->labels
                           ? components->diagonal
                           : features->m > features->q || size <= 2 * (double)features->m;
  GK_TRY(list_levels(ctx, features));
  if (features->q > 0) GK_TRY(shape_on_sample(ctx, rows, components, features));
  lay_out_lines(features);
  return gk_list_features(ctx, features);
}

gmmkl_status gk_pool_features(gmmkl_context *ctx, const gk_pool *pool, gk_completed completed,
                              bool only_given, const gk_components *components,
                              gk_features *features) {
  size_t *columns = GK_NEW(ctx, size_t, pool->d), d = 0;
  GK_TRY(ctx->status);
  for (size_t j = 0; j < pool->d; j++)
    if (!only_given || pool->columns[j].given) columns[d++] = j;
  return gk_features_new(ctx, pool, completed, columns, d,
                         (gk_pool_rows){pool->rows, NULL, pool->weights}, components, features);
}

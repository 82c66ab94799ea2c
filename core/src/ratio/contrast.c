#include "ratio/contrast.h"

#include "base/memory.h"

/* Bins are this wide in normal scores, which loses 1 / 12,000 of a shift's divergence. */
static const double BIN_WIDTH = 1.0 / 32;

/* From so many rows of each side, a KL has an error of 0.004 times its root. */
enum { MOST_ROWS = 250000 };

typedef struct {
  size_t *rows;
  double *weights, *copies;
} lists;

static gmmkl_status make_room(gmmkl_context *ctx, size_t count, lists *out, gk_contrast *c) {
  *out =
      (lists){GK_NEW(ctx, size_t, count), GK_NEW(ctx, double, count), GK_NEW(ctx, double, count)};
  c->rows = (gk_pool_rows){0, out->rows, out->weights};
  c->copies = out->copies;
  return ctx->status;
}

/* Subjects who are on both sides are one unit, and have one mean between them. */
static gmmkl_status count_freedom(gmmkl_context *ctx, gk_contrast *c) {
  c->freedom = INFINITY;
  if (!c->pool->unit) return GMMKL_OK;
  unsigned *sides = GK_NEW(ctx, unsigned, c->pool->units);
  double counts[4] = {0};
  GK_TRY(ctx->status);
  for (size_t i = 0; i < c->rows.count; i++) sides[gk_unit_of(c, i)] |= i < c->first ? 1U : 2U;
  for (size_t u = 0; u < c->pool->units; u++) counts[sides[u]]++;
  const double a = counts[1] + counts[3], b = counts[2] + counts[3];
  const double welch =
      pow(1 / a + 1 / b, 2) / (1 / (a * a * fmax(1, a - 1)) + 1 / (b * b * fmax(1, b - 1)));
  c->freedom = fmax(1, fmin(welch, counts[1] + counts[2] + counts[3] - 1));
  return GMMKL_OK;
}

gmmkl_status gk_contrast_new(gmmkl_context *ctx, const gk_pool *pool, size_t x, size_t y,
                             const size_t most[2], gk_contrast *contrast) {
  gk_range sides[2];
  const size_t limits[2] = {gk_min(most[0], MOST_ROWS), gk_min(most[1], MOST_ROWS)};
  for (size_t s = 0, g = x; s < 2; s++, g = y)
    sides[s] = g == GK_ALL_GROUPS
                   ? (gk_range){0, pool->rows}
                   : (gk_range){pool->starts[g], pool->starts[g + 1] - pool->starts[g]};
  *contrast = (gk_contrast){pool, .irregular = pool->unit != NULL,
                            .seed = gk_child_seed(pool->seed, GK_SEED_RATIO)};
  lists out;
  GK_TRY(make_room(ctx, gk_min(limits[0], sides[0].count) + gk_min(limits[1], sides[1].count), &out,
                   contrast));
  for (size_t s = 0; s < 2; s++) {
    gk_random random = gk_random_stream(contrast->seed, 2 + s);
    contrast->first = contrast->rows.count;
    for (size_t i = 0, wanted = gk_min(limits[s], sides[s].count); wanted > 0; i++) {
      if (gk_uniform(&random) * (double)(sides[s].count - i) > (double)wanted) continue;
      const size_t at = contrast->rows.count++, row = out.rows[at] = sides[s].from + i;
      contrast->sizes[s] += out.weights[at] = pool->weights[row];
      out.copies[at] = gk_copies_of(pool, row);
      contrast->irregular |= fabs(out.weights[at] / out.copies[at] - 1) > 1e-6;
      wanted--;
    }
  }
  return count_freedom(ctx, contrast);
}

/* A level, or a value with a share of its own, is a bin. `bins` gets each value's. */
static size_t make_bins(const gk_pool_column *column, uint32_t *bins) {
  size_t count = 0;
  for (size_t v = 0, first = 0; v < column->count; v++) {
    if (v == 0 || !column->measured || column->scores[v] - column->scores[first] > BIN_WIDTH ||
        column->shares[v] + column->shares[first] > 0.01) {
      first = v;
      count++;
    }
    bins[v] = (uint32_t)count - 1;
  }
  return count;
}

gmmkl_status gk_bin_contrast(gmmkl_context *ctx, const gk_contrast *whole, const uint32_t *codes,
                             size_t j, gk_contrast *binned) {
  const gk_pool *pool = whole->pool;
  uint32_t *bins = GK_NEW(ctx, uint32_t, pool->columns[j].count);
  lists out;
  *binned = *whole;
  GK_TRY(make_room(ctx, whole->rows.count, &out, binned));
  const size_t count = make_bins(&pool->columns[j], bins);
  size_t *stand_ins = GK_NEW(ctx, size_t, count), *latest = GK_NEW(ctx, size_t, count), opened = 0;
  GK_TRY(ctx->status);
  codes = gk_codes_of(pool, codes, j);
  /* Both sides have the same row for a bin, so that binning makes no difference. */
  for (size_t i = 0; i < whole->rows.count; i++) stand_ins[bins[codes[whole->rows.rows[i]]]] = i;
  for (size_t i = 0; i < whole->rows.count; i++) {
    if (i == whole->first) binned->first = binned->rows.count;
    if (i == whole->first ||
        (i > 0 && pool->unit && gk_unit_of(whole, i) != gk_unit_of(whole, i - 1)))
      opened = binned->rows.count;
    const uint32_t bin = bins[codes[whole->rows.rows[i]]];
    if (latest[bin] <= opened) {
      out.rows[binned->rows.count] = whole->rows.rows[pool->unit ? i : stand_ins[bin]];
      latest[bin] = ++binned->rows.count;
    }
    out.weights[latest[bin] - 1] += whole->rows.weights[i];
    out.copies[latest[bin] - 1] +=
        whole->rows.weights[i] * whole->rows.weights[i] / whole->copies[i];
  }
  for (size_t i = 0; i < binned->rows.count; i++)
    out.copies[i] = out.weights[i] * out.weights[i] / out.copies[i];
  return gk_poll(ctx, 20 * (double)whole->rows.count);
}

#include "fit/search/scaled_rows.h"

#include <math.h>

#include "base/memory.h"
#include "linalg/linalg.h"

static gmmkl_status new_space(gmmkl_context *ctx, const gk_rows *rows, gk_scaled_rows *points) {
  const size_t n = rows->data.rows, d = rows->data.d;
  *points = (gk_scaled_rows){rows, n, d,
                             GK_NEW(ctx, double, gk_times(gk_ceil_div(n, GK_BLOCK), d * GK_BLOCK))};
  return ctx->status;
}

/* Each column over its own unit. */
static gmmkl_status scale_rows(gmmkl_context *ctx, const gk_rows *rows, const gk_columns *columns,
                               const double *units, gk_scaled_rows *points) {
  GK_TRY(new_space(ctx, rows, points));
  for (size_t j = 0; j < points->d; j++) {
    const gk_column *column = &columns->each[j];
    const double scale = column->constant ? 0 : 1 / units[j];
    for (size_t i = 0; i < points->count; i++) {
      const double value = (gk_value_at(rows, i, j) - column->median) * scale;
      points->blocks[gk_point_at(points, i, j)] = fabs(value) < 1e100 ? value
                                                  : isnan(value)      ? 0
                                                                      : copysign(1e100, value);
    }
    GK_TRY(gk_poll(ctx, 10 * (double)points->count));
  }
  return GMMKL_OK;
}

/* About the medians, with far rows pulled in so that one of them cannot set an axis. */
static gmmkl_status robust_scatter(gmmkl_context *ctx, const gk_scaled_rows *points,
                                   double *scatter) {
  const size_t d = points->d;
  double *z = GK_NEW(ctx, double, d);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < points->count; i++) {
    for (size_t j = 0; j < d; j++) z[j] = points->blocks[gk_point_at(points, i, j)];
    const double weight = 1 / fmax(1, gk_dot(z, z, d) / (16 * (double)d));
    for (size_t j = 0; j < d; j++) gk_add_scaled(scatter + j * d, weight * z[j], z, j + 1);
    GK_TRY(gk_poll(ctx, (double)(d * d)));
  }
  gk_mirror(scatter, d);
  return GMMKL_OK;
}

static gmmkl_status whiten_spaces(gmmkl_context *ctx, const gk_scaled_rows *from,
                                  gk_scaled_rows *half, gk_scaled_rows *whole) {
  const size_t d = from->d;
  const gk_mark mark = gk_mark_now(ctx);
  double *axes = GK_NEW(ctx, double, d * d), *variances = GK_NEW(ctx, double, d);
  GK_TRY(robust_scatter(ctx, from, axes));
  GK_TRY(gk_eigen(ctx, axes, d, variances));
  for (size_t e = 0; e < d; e++) {
    /* An axis that holds only rounding error stays at 0. */
    if (!(variances[e] > 1e-10 * variances[d - 1])) continue;
    const double root = sqrt(sqrt(variances[d - 1] / variances[e]));
    for (size_t i = 0; i < from->count; i += GK_BLOCK) {
      const size_t at = gk_point_at(from, i, e);
      for (size_t j = 0; j < d; j++)
        gk_add_scaled(half->blocks + at, root * axes[e * d + j],
                      from->blocks + gk_point_at(from, i, j), GK_BLOCK);
      gk_add_scaled(whole->blocks + at, root, half->blocks + at, GK_BLOCK);
    }
    GK_TRY(gk_poll(ctx, (double)(from->count * d)));
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gk_scale_rows_all_ways(gmmkl_context *ctx, const gk_rows *rows,
                                    const gk_columns *columns, bool whiten,
                                    gk_scaled_rows spaces[GK_SPACE_COUNT]) {
  double *units = GK_NEW(ctx, double, columns->d);
  GK_TRY(ctx->status);
  for (gk_space space = GK_BY_SPREAD; space <= GK_BY_WIDTH; space++) {
    for (size_t j = 0; j < columns->d; j++)
      units[j] = space == GK_BY_WIDTH ? columns->each[j].width : columns->each[j].spread;
    GK_TRY(scale_rows(ctx, rows, columns, units, &spaces[space]));
  }
  spaces[GK_HALF_WHITENED] = spaces[GK_BY_SPREAD];
  spaces[GK_WHITENED] = spaces[GK_BY_WIDTH];
  if (!whiten || columns->d == 1) return GMMKL_OK;
  GK_TRY(new_space(ctx, rows, &spaces[GK_HALF_WHITENED]));
  GK_TRY(new_space(ctx, rows, &spaces[GK_WHITENED]));
  return whiten_spaces(ctx, &spaces[GK_BY_SPREAD], &spaces[GK_HALF_WHITENED], &spaces[GK_WHITENED]);
}

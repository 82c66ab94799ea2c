#include "fit/ties/smooth.h"

#include <math.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"

/* A table of counts is unfolded into about this many rows, so that its ties can be spread. */
enum { UNFOLDED_ROWS = 4096, PROBED_ROWS = 64 };

/* As a share of the full blur, this leaves neighbouring point masses nearly 7 sds apart. */
static const double POINT_MASS_BLUR = 0.25;

typedef struct {
  const gk_columns *columns;
  const gk_rows *rows;
  double *numbers; /* its columns */
  double scale;    /* of the blurs */
} job;

/* Tukey's lambda distribution, which is the Gaussian to 1% and ten times as quick to invert. */
static double quantile(double p) { return 4.91 * (pow(p, 0.14) - pow(1 - p, 0.14)); }

static void spread(const gk_rows *rows, const size_t *members, size_t count, double blur,
                   double *column) {
  double total = 0, passed = 0;
  for (size_t i = 0; i < count; i++) total += gk_weight_at(rows, members[i]);
  for (size_t i = 0; count > 1 && i < count; i++) {
    const double weight = gk_weight_at(rows, members[i]);
    column[gk_position(&rows->data, members[i])] +=
        blur * quantile(fmin((passed + weight / 2) / total, 1));
    passed += weight;
  }
}

static void shuffle(size_t *members, size_t count, gk_random random) {
  for (size_t i = 1; i < count; i++) {
    const size_t other = gk_random_below(&random, i + 1), member = members[i];
    members[i] = members[other];
    members[other] = member;
  }
}

/* The shuffle is seeded by which rows are tied, and the direction set by the first rows, so that a
 * column is smoothed alike in any place and any unit. Point masses must come out round instead:
 * with two equal columns they would be flat, and one stray row would cost its component dearly. */
static gmmkl_status smooth_column(gmmkl_context *ctx, size_t j, size_t slot, void *shared) {
  (void)slot;
  job *work = shared;
  const gk_ties *ties = &work->columns->each[j].ties;
  const size_t n = work->rows->data.rows, none = ties->count;
  if (ties->count == 0) return GMMKL_OK;
  const gk_mark mark = gk_mark_now(ctx);
  size_t *places = GK_NEW(ctx, size_t, n), *members = GK_NEW(ctx, size_t, n);
  size_t *starts = GK_NEW(ctx, size_t, none + 3);
  GK_TRY(ctx->status);
  uint64_t seed = work->scale < 1 ? j : 0;
  double first = NAN, direction = 0;
  for (size_t i = 0; i < n; i++) {
    const double value = gk_value_at(work->rows, i, j);
    places[i] = isnan(value) ? none : gk_nearest(ties->values, ties->count, value);
    seed = gk_child_seed(seed, starts[places[i] + 2]++);
    if (isnan(first)) first = value;
    if (direction == 0) direction = (value > first) - (value < first);
  }
  const double scale = copysign(work->scale, direction);
  for (size_t place = 2; place < none + 2; place++) starts[place] += starts[place - 1];
  for (size_t i = 0; i < n; i++) members[starts[places[i] + 1]++] = i;
  for (size_t place = 0; place < none; place++) {
    const size_t count = starts[place + 1] - starts[place];
    if (count < GK_FEWEST_ROWS) continue;
    const gk_tie *tie = &ties->each[place];
    size_t *own = members + starts[place];
    const size_t heaped = (size_t)(tie->heaped * (double)count + 0.5);
    shuffle(own, count, gk_random_stream(seed, *own));
    spread(work->rows, own, heaped, scale * tie->heap_blur, work->numbers + j * n);
    spread(work->rows, own + heaped, count - heaped, scale * tie->blur, work->numbers + j * n);
  }
  gk_release(ctx, mark);
  return gk_poll(ctx, 200 * (double)n);
}

/* A full blur keeps a column of 0 and 1 from outweighing the clusters of the others. But where the
 * table is only a few repeated rows, as flat colours are, those rows are the clusters. Their number
 * is taken as one over the chance that two rows are equal, which stray rows hardly change. */
static bool is_point_masses(const gk_sample *sample, const gk_columns *columns, size_t k) {
  const gk_rows *rows = &sample->rows;
  for (size_t j = 0; j < columns->d; j++)
    if (!columns->each[j].ties.lone && !columns->each[j].constant) return false;
  double equal = 0, probed = 0;
  for (size_t a = 0; a < rows->data.rows; a += 1 + rows->data.rows / PROBED_ROWS) {
    probed += gk_weight_at(rows, a);
    for (size_t b = 0; b < rows->data.rows; b++)
      if (gk_same_row(rows, a, b)) equal += gk_weight_at(rows, a) * gk_weight_at(rows, b);
  }
  return probed * sample->total <= (double)(k + 1) * equal;
}

static size_t copies_of(const gk_sample *sample, size_t i) {
  const double rows = (double)gk_max(UNFOLDED_ROWS, sample->rows.data.rows);
  const double share = gk_weight_at(&sample->rows, i) * fmin(1, rows / sample->total);
  return sample->counted ? gk_max(1, (size_t)(share + 0.5)) : 1;
}

gmmkl_status gk_smooth(gmmkl_context *ctx, const gk_sample *sample, const gk_columns *columns,
                       size_t k, const gk_sample **smoothed) {
  *smoothed = sample;
  if (!columns->tied) return GMMKL_OK;
  const gk_rows *rows = &sample->rows;
  const size_t d = columns->d;
  size_t n = 0, complete = 0;
  for (size_t i = 0; i < rows->data.rows; i++) {
    n += copies_of(sample, i);
    if (i < rows->complete) complete = n;
  }
  gk_sample *made = GK_NEW(ctx, gk_sample, 1);
  double *numbers = GK_NEW(ctx, double, gk_times(n, d + 1));
  GK_TRY(ctx->status);
  for (size_t i = 0, at = 0; i < rows->data.rows; i++) {
    const size_t copies = copies_of(sample, i);
    for (size_t copy = 0; copy < copies; copy++, at++) {
      for (size_t j = 0; j < d; j++) numbers[j * n + at] = gk_value_at(rows, i, j);
      numbers[d * n + at] = gk_weight_at(rows, i) / (double)copies / sample->total * (double)n;
    }
    GK_TRY(gk_poll(ctx, 8 * (double)(copies * d)));
  }
  *made = (gk_sample){{.weights = rows->weights ? numbers + d * n : NULL, .complete = complete},
                      .total = (double)n};
  GK_TRY(gk_view_columns(ctx, numbers, n, d, &made->rows.data));
  *smoothed = made;
  const double scale = is_point_masses(sample, columns, k) ? POINT_MASS_BLUR : 1;
  return gk_parallel(ctx, NULL, d, smooth_column, &(job){columns, &made->rows, numbers, scale});
}

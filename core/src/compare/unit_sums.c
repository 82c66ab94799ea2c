#include "compare/unit_sums.h"

#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "linalg/linalg.h"

typedef struct {
  const gk_features *features;
  const gk_extra_lines *extra;
  gk_unit_sums *sums;
  size_t tasks;
} job;

/* Up to a block of the units' rows, cut where a unit ends. */
typedef struct {
  const size_t *rows;
  size_t count, first_unit, runs, ends[GK_BLOCK];
  double weights[GK_BLOCK];
} block;

static void add_line(const job *work, const block *b, size_t line, const double *x, const double *y,
                     double scale) {
  double *sums = work->sums->values + line * work->sums->units->count + b->first_unit,
         product[GK_BLOCK];
  gk_multiply_lines(x, y, scale, product);
  for (size_t run = 0, from = 0; run < b->runs; from = b->ends[run++])
    sums[run] += gk_dot(product + from, b->weights + from, b->ends[run] - from);
}

static void add_extras(const job *work, const block *b, const double *ones, double *scratch) {
  const gk_extra_lines *extra = work->extra;
  const gk_pool *pool = work->features->pool;
  size_t line = work->features->count;
  for (size_t at = 0; at < extra->gappy_count; at++) {
    const uint32_t *codes = gk_codes_of(pool, pool->codes, extra->gappy[at]);
    for (size_t i = 0; i < b->count; i++) scratch[i] = codes[b->rows[i]] == GK_GAP;
    add_line(work, b, line++, scratch, ones, 1);
  }
  for (size_t a = 0; a < extra->paired_count; a++) {
    const uint32_t *codes = gk_codes_of(pool, work->features->completed.codes, extra->paired[a]);
    const double *scores = pool->columns[extra->paired[a]].scores;
    for (size_t run = 0, i = 0; run < b->runs; run++)
      for (const size_t at = 2 * a + work->sums->units->group[b->first_unit + run];
           i < b->ends[run]; i++)
        scratch[a * GK_BLOCK + i] =
            (scores[codes[b->rows[i]]] - extra->means[at]) * extra->scales[at];
    for (size_t other = 0; other < a; other++)
      add_line(work, b, line++, scratch + a * GK_BLOCK, scratch + other * GK_BLOCK, 1);
  }
}

static gmmkl_status run_task(gmmkl_context *ctx, size_t task, size_t slot, void *shared) {
  (void)slot;
  const job *work = shared;
  const gk_features *f = work->features;
  const gk_units *units = work->sums->units;
  const size_t end = units->starts[(task + 1) * units->count / work->tasks];
  const gk_mark mark = gk_mark_now(ctx);
  double *sheet = NULL, *scratch = GK_NEW(ctx, double, (work->extra->paired_count + 1) * GK_BLOCK);
  GK_TRY(gk_sheet_new(ctx, f, &sheet));
  for (size_t u = task * units->count / work->tasks, from = units->starts[u]; from < end;
       from += GK_BLOCK) {
    while (units->starts[u + 1] <= from) u++;
    block b = {units->rows + from, gk_min(GK_BLOCK, end - from), .first_unit = u};
    gk_copy(b.weights, units->weights + from, b.count);
    for (; units->starts[u + b.runs] < from + b.count; b.runs++)
      b.ends[b.runs] = gk_min(units->starts[u + b.runs + 1] - from, b.count);
    GK_TRY(
        gk_fill_sheet(ctx, f, (gk_pool_rows){b.count, .rows = b.rows}, 0, f->lines.count, sheet));
    for (size_t j = 0; j < f->count; j++)
      add_line(work, &b, j, sheet + f->each[j].a * GK_BLOCK, sheet + f->each[j].b * GK_BLOCK,
               f->each[j].scale);
    add_extras(work, &b, sheet, scratch);
    GK_TRY(gk_poll(ctx, (double)(8 * work->sums->lines * GK_BLOCK)));
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gk_sum_over_units(gmmkl_context *ctx, const gk_features *features,
                               const gk_extra_lines *extra, const gk_units *units,
                               gk_unit_sums *sums) {
  const size_t lines =
      features->count + extra->gappy_count + extra->paired_count * (extra->paired_count - 1) / 2;
  GK_TRY(gk_check_cells(ctx, "the table of the units' features", units->count, lines));
  *sums = (gk_unit_sums){units, lines,
                         GK_NEW(ctx, double, lines * units->count),
                                .masses = GK_NEW(ctx, double, units->count)};
  GK_TRY(ctx->status);
  for (size_t u = 0; u < units->count; u++)
    for (size_t at = units->starts[u]; at < units->starts[u + 1]; at++)
      sums->masses[u] += units->weights[at];
  job work = {features, extra, sums,
              gk_min(units->count, gk_min(16, 1 + units->starts[units->count] / (4 * GK_BLOCK)))};
  return gk_parallel(ctx, NULL, work.tasks, run_task, &work);
}

/* What is left of a line by rounding alone would pass for a signal. */
static void drop_if_spent(double *line, size_t count, double squares) {
  if (gk_dot(line, line, count) <= 1e-16 * squares) memset(line, 0, count * sizeof *line);
}

static void centre_in_cells(const gk_unit_sums *sums, double *line) {
  const gk_units *units = sums->units;
  const double squares = gk_dot(line, line, units->count);
  for (const size_t *from = units->cell_starts; from < units->cell_starts + units->cells; from++) {
    double sum = 0, mass = 0;
    for (size_t u = from[0]; u < from[1]; u++) {
      sum += line[u];
      mass += sums->masses[u];
    }
    gk_add_scaled(line + from[0], -sum / mass, sums->masses + from[0], from[1] - from[0]);
  }
  drop_if_spent(line, units->count, squares);
}

/* By least squares, where a sum's variance is in proportion to its mass. */
static void regress_on(gk_unit_sums *sums, size_t line, double *weighted) {
  const size_t n = sums->units->count;
  const double *own = sums->values + line * n;
  double *x = sums->regressors + sums->removed * n, norm = 0;
  for (size_t u = 0; u < n; u++) norm += own[u] * own[u] / sums->masses[u];
  if (norm == 0) return;
  for (size_t u = 0; u < n; u++) weighted[u] = (x[u] = own[u] / sqrt(norm)) / sums->masses[u];
  for (double *y = sums->values; y < sums->values + sums->lines * n; y += n) {
    const double squares = gk_dot(y, y, n);
    gk_add_scaled(y, -gk_dot(y, weighted, n), x, n);
    drop_if_spent(y, n, squares);
  }
  sums->removed++;
}

/* A model that was fitted to the sample matches it in its own scores, which therefore vary less
 * than the permutations suppose, and would hide what differs. */
static bool is_explained(const gk_features *f, const gk_piece *piece) {
  const size_t fitted = f->pool->fitted_components;
  if (piece->column != GK_NO_COLUMN)
    return f->pool->columns[piece->column].given || (fitted > 0 && piece->kind == GK_SPREADS);
  return fitted >= (piece->frame > 0 ? f->k : 1) && (piece->frame == 0 || !f->one_population);
}

gmmkl_status gk_adjust_sums(gmmkl_context *ctx, const gk_features *features, gk_unit_sums *sums) {
  /* Each kind is taken out while that leaves so many degrees of freedom for each line. */
  static const struct {
    gk_block_kind kind;
    size_t freedom;
  } kinds[] = {{GK_SCORES, 2}, {GK_LEVELS, 2},  {GK_MEAN, 4},     {GK_SHARES, 4},
               {GK_MEANS, 4},  {GK_SPREADS, 4}, {GK_PRODUCTS, 4}, {GK_COMPONENT_PRODUCTS, 4},
               {GK_RADII, 4},  {GK_CURVES, 10}};
  const size_t n = sums->units->count, freedom = n - sums->units->cells;
  const bool adjusted = features->pool->has_given || features->pool->fitted_components > 0;
  double *scratch = GK_NEW(ctx, double, n);
  sums->regressors = GK_NEW(ctx, double, adjusted ? gk_min(freedom / 2, features->count) * n : 0);
  GK_TRY(ctx->status);
  for (size_t line = 0; line < sums->lines; line++) centre_in_cells(sums, sums->values + line * n);
  for (size_t k = 0; adjusted && k < GK_COUNT(kinds); k++)
    for (const gk_piece *p = features->pieces; p < features->pieces + features->piece_count; p++) {
      if (p->kind != kinds[k].kind || !is_explained(features, p)) continue;
      for (size_t j = 0; j < p->range.count && (sums->removed + 1) * kinds[k].freedom <= freedom;
           j++) {
        regress_on(sums, p->range.from + j, scratch);
        GK_TRY(gk_poll(ctx, (double)(8 * n * sums->lines)));
      }
    }
  return GMMKL_OK;
}

gmmkl_status gk_condense_lines(gmmkl_context *ctx, size_t units, double *lines, size_t *count) {
  if (2 * *count <= 3 * units) return GMMKL_OK;
  const gk_mark mark = gk_mark_now(ctx);
  double *gram = GK_NEW(ctx, double, units * units), trace = 0;
  GK_TRY(ctx->status);
  GK_TRY(gk_add_gram(ctx, gram, units, *count, gk_transposed(lines, units)));
  for (size_t u = 0; u < units; u++) trace += gram[u * (units + 1)];
  for (size_t u = 0; u < units; u++) gram[u * (units + 1)] += 1e-10 * trace / (double)units;
  if (gk_cholesky(ctx, gram, units, gram)) {
    for (size_t at = 0; at < units * units; at++) lines[at] = gram[at % units * units + at / units];
    *count = units;
  }
  gk_release(ctx, mark);
  return ctx->status;
}

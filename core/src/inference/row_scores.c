#include "inference/row_scores.h"

#include "base/memory.h"
#include "fit/em/parameters.h"
#include "linalg/linalg.h"
#include "model/terms.h"

/* A posterior below this leaves no trace in a sum of fourth moments. */
static const double NEGLIGIBLE = 1e-30;

struct gk_scorer {
  const gk_rows *rows;
  gk_terms block;
  size_t size, each; /* of all the coordinates, and of one component's */
  double *scores, *centred, *y, *origin;
  double *conditional, *columns, *product, *square; /* C, W_m', C W_m', and W_m C W_m' */

  /* One component's rows that are not negligible. Given the component, each has an expected score,
   * and the part of it that comes from C. */
  size_t count, members[GK_BLOCK];
  double *expected, *spreads;
};

size_t gk_coordinate_count(size_t k, size_t d, bool diagonal) {
  return k * gk_score_size(d, diagonal) + 1;
}

gmmkl_status gk_scorer_new(gmmkl_context *ctx, const gk_mixture *m, const gk_rows *rows,
                           gk_scorer **scorer) {
  gk_scorer *s = *scorer = GK_NEW(ctx, gk_scorer, 1);
  GK_TRY(ctx->status);
  s->rows = rows;
  s->size = gk_coordinate_count(m->k, m->d, m->diagonal);
  s->each = gk_score_size(m->d, m->diagonal);
  s->scores = GK_NEW(ctx, double, GK_BLOCK * s->size);
  s->centred = GK_NEW(ctx, double, GK_BLOCK * m->d);
  s->y = GK_NEW(ctx, double, GK_BLOCK * m->d);
  s->origin = GK_NEW(ctx, double, m->d);
  double **matrices[] = {&s->conditional, &s->columns, &s->product, &s->square};
  for (size_t i = 0; i < GK_COUNT(matrices); i++) *matrices[i] = GK_NEW(ctx, double, m->cells);
  s->expected = GK_NEW(ctx, double, GK_BLOCK * s->each);
  s->spreads = GK_NEW(ctx, double, GK_BLOCK * s->each);
  return gk_terms_new(ctx, m, true, &rows->data, &s->block);
}

/* Where the score has the product y_a y_b. Variables count from 1 here, and y_0 is 1. */
static size_t place(const gk_mixture *m, size_t a, size_t b) {
  const size_t high = gk_max(a, b), low = gk_min(a, b);
  if (high == 0) return 0;
  return gk_score_size(high - 1, m->diagonal) + (low == 0 ? 0 : low == high ? 1 : low + 1);
}

/* The covariance of a run's y, laid out and scaled as a score is. */
static gmmkl_status write_spread(gmmkl_context *ctx, gk_scorer *s, size_t c, const gk_run *run,
                                 double *spread) {
  const gk_mixture *m = s->block.m;
  const size_t d = m->d, count = run->count;
  if (m->diagonal) {
    for (const size_t *j = run->missing; j < run->missing + count; j++)
      spread[place(m, *j + 1, *j + 1)] = sqrt(0.5);
    return GMMKL_OK;
  }
  GK_TRY(gk_gaps_covariance(ctx, s->block.gaps, m, s->block.precisions, c, run, s->conditional));
  for (size_t a = 0; a < count; a++)
    for (size_t i = 0; i < d; i++)
      s->columns[a * d + i] = gk_whitener(m, c)[i * d + run->missing[a]];
  gk_kernels()->add_product(&(gk_product){s->product, d, count, d, count, 1,
                                          gk_matrix(s->conditional, count),
                                          gk_matrix(s->columns, d), s->origin});
  gk_kernels()->add_product(&(gk_product){s->square, d, d, d, count, 1,
                                          gk_transposed(s->columns, d), gk_matrix(s->product, d),
                                          s->origin});
  for (size_t i = 0; i < d; i++) {
    double *own = spread + place(m, i + 1, i + 1);
    *own = sqrt(0.5) * s->square[i * d + i];
    gk_copy(own + 1, s->square + i * d, i);
  }
  return gk_poll(ctx, 4 * (double)(count * d * d));
}

/* Lists component c's rows in the loaded block, and writes its part of their scores. */
static gmmkl_status score_component(gmmkl_context *ctx, gk_scorer *s, size_t c) {
  const gk_terms *block = &s->block;
  const gk_mixture *m = block->m;
  const size_t rows = gk_padded(block->count), runs = block->complete ? 0 : block->gaps->run_count;
  if (block->complete)
    gk_kernels()->centre_or_zero(block->x, m->d, rows, gk_mean(m, c), s->centred);
  else
    GK_TRY(gk_gaps_complete(ctx, block->gaps, m, block->precisions, c));
  gk_map_block(m, gk_whitener(m, c), s->origin,
               block->complete ? s->centred : block->gaps->completed, rows, s->y);
  s->count = 0;
  for (size_t i = 0, r = 0; i < block->count; i++) {
    const double posterior = block->terms[c * GK_BLOCK + i];
    if (posterior < NEGLIGIBLE) continue;
    while (r < runs && block->gaps->runs[r].to <= i) r++;
    const gk_run *run = r < runs && block->gaps->runs[r].from <= i ? &block->gaps->runs[r] : NULL;
    double *expected = s->expected + s->count * s->each, *spread = s->spreads + s->count * s->each;
    gk_write_score(m, s->y + i, 1, expected);
    if (run && s->count > 0 && s->members[s->count - 1] >= run->from) {
      gk_copy(spread, spread - s->each, s->each);
    } else {
      gk_zero(spread, s->each);
      if (run) GK_TRY(write_spread(ctx, s, c, run, spread));
    }
    if (run) gk_add_scaled(expected, 1, spread, s->each);
    gk_add_scaled(s->scores + i * s->size + c * s->each, posterior / sqrt(m->weights[c]), expected,
                  s->each);
    s->members[s->count++] = i;
  }
  return gk_poll(ctx, 4 * (double)(rows * s->each));
}

static gmmkl_status begin_block(gmmkl_context *ctx, gk_scorer *s, size_t from) {
  gk_terms *block = &s->block;
  GK_TRY(gk_load_terms(ctx, block, from));
  GK_TRY(gk_find_terms(ctx, block));
  gk_hold_labelled(s->rows, from, block->count, block->classes, block->terms);
  GK_TRY(gk_find_posteriors(ctx, block));
  gk_zero(s->scores, block->count * s->size);
  for (size_t i = 0; block->classes > block->m->k && i < block->count; i++)
    s->scores[(i + 1) * s->size - 1] = block->terms[block->m->k * GK_BLOCK + i];
  return GMMKL_OK;
}

gmmkl_status gk_score_rows(gmmkl_context *ctx, gk_scorer *scorer, size_t from, double **scores) {
  GK_TRY(begin_block(ctx, scorer, from));
  for (size_t c = 0; c < scorer->block.m->k; c++) GK_TRY(score_component(ctx, scorer, c));
  *scores = scorer->scores;
  return GMMKL_OK;
}

static void scale(double *values, size_t count, double factor) {
  for (size_t i = 0; i < count; i++) values[i] *= factor;
}

/* Adds the listed rows to the variance that comes from doubt about their component, and to the sums
 * of C (y y' + C / 2). A diagonal component's gaps are independent standard normals, whose two
 * scores have variance 1. */
static gmmkl_status add_component(gmmkl_context *ctx, gk_scorer *s, size_t c, double *own,
                                  double *moments) {
  const gk_terms *block = &s->block;
  const gk_mixture *m = block->m;
  const size_t each = s->each;
  const double *posteriors = block->terms + c * GK_BLOCK;
  for (size_t i = 0; i < s->count; i++) {
    double *expected = s->expected + i * each, *spread = s->spreads + i * each;
    const double weight = gk_weight_at(s->rows, block->from + s->members[i]) *
                          posteriors[s->members[i]] / m->weights[c];
    for (size_t a = 1; m->diagonal && a < each; a++)
      own[a * (each + 1)] += spread[a + a % 2] > 0 ? weight : 0;
    scale(expected, each, sqrt(weight));
    scale(spread, each, sqrt(weight));
  }
  if (!block->complete && !m->diagonal) {
    gk_add_scaled(s->expected, -0.5, s->spreads, s->count * each);
    GK_TRY(gk_multiply_add(ctx, moments, each, each, s->count, 1, gk_transposed(s->spreads, each),
                           gk_matrix(s->expected, each)));
    gk_add_scaled(s->expected, 0.5, s->spreads, s->count * each);
  }
  for (size_t i = 0; i < s->count; i++)
    scale(s->expected + i * each, each, sqrt(fmax(0, 1 - posteriors[s->members[i]])));
  if (block->classes == 1) return GMMKL_OK;
  return gk_add_gram(ctx, own, each, s->count, gk_transposed(s->expected, each));
}

/* The sum of C_ab M_ij, where a score holds a square as (y^2 - 1) / sqrt(2). */
static double moment(const gk_scorer *s, const double *moments, size_t a, size_t b, size_t i,
                     size_t j) {
  const double *row = moments + place(s->block.m, a, b) * s->each;
  const double sum = row[place(s->block.m, i, j)],
               plain = i == j && i > 0 ? sqrt(2) * sum + *row : sum;
  return a == b ? sqrt(2) * plain : plain;
}

/* By Isserlis' theorem, with M = y y' + C / 2, the covariance of y_a y_b and y_i y_j is
 * C_ai M_bj + C_aj M_bi + C_bi M_aj + C_bj M_ai. */
static void add_variance_of_gaps(const gk_scorer *s, const double *moments, size_t a, size_t b,
                                 double *own) {
  const gk_mixture *m = s->block.m;
  for (size_t i = 1; i <= a; i++)
    for (size_t j = 0; j <= i; j++)
      own[place(m, a, b) * s->each + place(m, i, j)] +=
          (a == b ? sqrt(0.5) : 1) * (i == j ? sqrt(0.5) : 1) *
          (moment(s, moments, a, i, b, j) + moment(s, moments, a, j, b, i) +
           moment(s, moments, b, i, a, j) + moment(s, moments, b, j, a, i));
}

/* Between two classes, the covariance is minus the product of their expected scores. This adds the
 * products. */
static gmmkl_status add_between_classes(gmmkl_context *ctx, gk_scorer *s, double *information,
                                        double *of_noise) {
  const gk_terms *block = &s->block;
  for (size_t i = 0; i < block->count; i++) {
    const double weight = gk_weight_at(s->rows, block->from + i),
                 noise = s->scores[(i + 1) * s->size - 1];
    *of_noise += weight * noise * (1 - noise);
    scale(s->scores + i * s->size, s->size, sqrt(weight));
  }
  if (block->classes == 1) return GMMKL_OK;
  return gk_add_gram(ctx, information, s->size, block->count, gk_transposed(s->scores, s->size));
}

gmmkl_status gk_missing_information(gmmkl_context *ctx, gk_scorer *s, double *information) {
  const gk_mixture *m = s->block.m;
  const size_t each = s->each, cells = each * each, n = s->rows->data.rows;
  double *own = GK_NEW(ctx, double, m->k * cells);
  double *moments = GK_NEW(ctx, double, m->k * cells), of_noise = 0;
  GK_TRY(ctx->status);
  for (size_t from = 0; from < n; from += GK_BLOCK) {
    gk_report(ctx, "Standard errors: the information of row %zu of %zu", from + 1, n);
    GK_TRY(begin_block(ctx, s, from));
    for (size_t c = 0; c < m->k; c++) {
      GK_TRY(score_component(ctx, s, c));
      GK_TRY(add_component(ctx, s, c, own + c * cells, moments + c * cells));
    }
    GK_TRY(add_between_classes(ctx, s, information, &of_noise));
  }
  scale(information, s->size * s->size, -1);
  for (size_t c = 0; c < m->k; c++, own += cells, moments += cells) {
    for (size_t a = 1; !m->diagonal && s->rows->complete < n && a <= m->d; a++) {
      for (size_t b = 0; b <= a; b++) add_variance_of_gaps(s, moments, a, b, own);
      GK_TRY(gk_poll(ctx, 50 * (double)(a * a * a)));
    }
    for (size_t a = 0; a < each; a++)
      gk_copy(information + (c * each + a) * s->size + c * each, own + a * each, each);
  }
  information[s->size * s->size - 1] = of_noise;
  gk_mirror(information, s->size);
  return GMMKL_OK;
}

#include "fit/em/scoring.h"

#include <math.h>

#include "base/memory.h"
#include "fit/em/parameters.h"
#include "linalg/linalg.h"
#include "model/terms.h"

/* Of all the components, and of one. Memory grows as their squares, and time as their cubes. */
enum { MOST_COORDINATES = 2000, MOST_EACH = 200 };

/* No step is more than 1 / DAMPING EM steps long, and directions that the sample hardly
 * shows, with less than UNSEEN of the expected information, keep EM's. */
static const double DAMPING = 5e-3, UNSEEN = 1e-4;

struct gk_guide {
  const gk_rows *sample;
  size_t period, steps;
  bool factored;
  double *observed, *complete; /* the factors of F and of each C */
  double *coordinates, *work;
};

double gk_scoring_cost(const gk_rules *rules, const gk_rows *sample) {
  const gk_family *family = rules->family;
  const gk_fixed fixed = rules->fixed;
  const size_t size = gk_score_size(sample->data.d, gk_stored_diagonal(family));
  const bool constrained = !family->separate || gk_has_factors(family) ||
                           family->shape == GK_SPHERICAL || rules->noise ||
                           rules->objective.borrowed || fixed.weights || fixed.means ||
                           fixed.covariances || gk_regularises(&rules->objective);
  if (constrained || rules->k == 1 || size > MOST_EACH || rules->k * size > MOST_COORDINATES ||
      2 * sample->complete < sample->data.rows)
    return INFINITY;
  return (double)(sample->complete * (rules->k * size + 100)) / 4;
}

gmmkl_status gk_estimate_information(gmmkl_context *ctx, const gk_rows *sample, const gk_mixture *m,
                                     double *observed, double *complete) {
  const gk_mark mark = gk_mark_now(ctx);
  const size_t size = gk_score_size(m->d, m->diagonal), all = m->k * size;
  const gmmkl_data rows = gk_complete_rows(sample);
  const double total = gk_total_weight(sample, rows.rows);
  double *y = GK_NEW(ctx, double, m->d * GK_BLOCK), *own = GK_NEW(ctx, double, size * GK_BLOCK);
  double *scores = GK_NEW(ctx, double, all * GK_BLOCK);
  gk_terms block;
  GK_TRY(gk_terms_new(ctx, m, false, &rows, &block));
  gk_zero(observed, all * all);
  gk_zero(complete, all * size);
  for (size_t from = 0; from < rows.rows; from += GK_BLOCK) {
    GK_TRY(gk_load_terms(ctx, &block, from));
    GK_TRY(gk_find_terms(ctx, &block));
    GK_TRY(gk_find_posteriors(ctx, &block));
    gk_zero(scores, all * GK_BLOCK);
    for (size_t c = 0; c < m->k; c++) {
      size_t count = 0;
      gk_whiten_block(m, c, block.x, block.scratch, y);
      for (size_t i = 0; i < block.count; i++) {
        /* Slight posteriors count as 0, which keeps denormal numbers out of the products. */
        const double r = block.terms[c * GK_BLOCK + i],
                     share = gk_weight_at(sample, from + i) / total;
        if (r <= 1e-30) continue;
        double *score = own + size * count++;
        gk_write_score(m, y + i, sqrt(share * r / m->weights[c]), score);
        gk_add_scaled(scores + i * all + c * size, sqrt(r), score, size);
      }
      GK_TRY(gk_add_gram(ctx, complete + c * size * size, size, count, gk_transposed(own, size)));
    }
    GK_TRY(gk_add_gram(ctx, observed, all, block.count, gk_transposed(scores, all)));
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

/* Damps F, and replaces it and each C by their Cholesky factors. */
static bool factor(gmmkl_context *ctx, size_t k, size_t size, double *observed, double *complete) {
  for (size_t c = 0; c < k; c++) {
    double *own = complete + c * size * size, *part = observed + c * size * (k * size + 1);
    for (size_t i = 0; i < size; i++) {
      own[i * size + i] += UNSEEN;
      part[i * k * size + i] += UNSEEN;
      gk_add_scaled(part + i * k * size, DAMPING, own + i * size, i + 1);
    }
    if (!gk_cholesky(ctx, own, size, own)) return false;
  }
  return gk_cholesky(ctx, observed, k * size, observed);
}

/* g becomes R' F^-1 R g, less any change to the sum of the weights. */
static void precondition(const gk_mixture *m, size_t size, const double *observed,
                         const double *roots, double *g, double *work) {
  const size_t all = m->k * size;
  for (size_t i = 0; i < all; i++) work[i] = gk_dot(roots + i * size, g + i / size * size, size);
  gk_solve_lower(observed, all, work);
  gk_solve_transposed(observed, all, work);
  gk_zero(g, all);
  for (size_t i = 0; i < all; i++)
    gk_add_scaled(g + i / size * size, work[i], roots + i * size, size);
  double excess = 0;
  for (size_t c = 0; c < m->k; c++) excess += g[c * size] * sqrt(m->weights[c]);
  for (size_t c = 0; c < m->k; c++) g[c * size] -= excess * sqrt(m->weights[c]);
}

gmmkl_status gk_guide_new(gmmkl_context *ctx, const gk_rows *sample, const gk_mixture *shape,
                          size_t period, gk_guide **guide) {
  const size_t size = gk_score_size(shape->d, shape->diagonal), all = shape->k * size;
  gk_guide *made = *guide = GK_NEW(ctx, gk_guide, 1);
  GK_TRY(ctx->status);
  *made = (gk_guide){.sample = sample, .period = period};
  made->observed = GK_NEW(ctx, double, all * all);
  made->complete = GK_NEW(ctx, double, all * size);
  made->coordinates = GK_NEW(ctx, double, all);
  made->work = GK_NEW(ctx, double, all + shape->cells);
  return ctx->status;
}

gmmkl_status gk_scoring_step(gmmkl_context *ctx, gk_guide *guide, const gk_mixture *m,
                             double *step) {
  if (gk_least(m->weights, m->k) <= GK_LEAST_WEIGHT) return GMMKL_OK;
  const size_t size = gk_score_size(m->d, m->diagonal);
  if (guide->steps++ % guide->period == 0) {
    GK_TRY(gk_estimate_information(ctx, guide->sample, m, guide->observed, guide->complete));
    guide->factored = factor(ctx, m->k, size, guide->observed, guide->complete);
  }
  if (!guide->factored) return ctx->status;
  gk_to_standard(m, step, guide->coordinates, guide->work);
  precondition(m, size, guide->observed, guide->complete, guide->coordinates, guide->work);
  gk_from_standard(m, guide->coordinates, step, guide->work);
  return gk_poll(ctx, (double)(2 * m->k * size * m->k * size));
}

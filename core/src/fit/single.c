/* One Gaussian on complete rows. */
#include "base/memory.h"
#include "fit/driver.h"
#include "linalg/linalg.h"

/* About the first row, so that an offset costs no digits. */
static gmmkl_status find_mean(gmmkl_context *ctx, const gk_rows *rows, double total, double *mean) {
  for (size_t j = 0; j < rows->data.d; j++) {
    const double origin = gk_value_at(rows, 0, j);
    double sum = 0;
    for (size_t i = 0; i < rows->data.rows; i++)
      sum += gk_weight_at(rows, i) * (gk_value_at(rows, i, j) - origin);
    mean[j] = origin + sum / total;
    GK_TRY(gk_poll(ctx, 4 * (double)rows->data.rows));
  }
  return GMMKL_OK;
}

static gmmkl_status add_scatter(gmmkl_context *ctx, const gk_rows *rows, const gk_mixture *m,
                                gk_statistics *sums) {
  const size_t d = m->d;
  double *x = GK_NEW(ctx, double, sums->stride * GK_BLOCK), roots[GK_BLOCK];
  GK_TRY(ctx->status);
  for (size_t from = 0; from < rows->data.rows; from += GK_BLOCK) {
    const size_t count = gk_min(GK_BLOCK, rows->data.rows - from);
    gk_load_block(&rows->data, from, count, x);
    for (size_t i = 0; i < count; i++) roots[i] = sqrt(gk_weight_at(rows, from + i));
    for (size_t j = 0; j < d; j++) {
      double *z = x + j * GK_BLOCK;
      for (size_t i = 0; i < count; i++) z[i] = roots[i] * (z[i] - m->means[j]);
      sums->first[j] += gk_dot(z, roots, count);
      if (m->diagonal) sums->second[j] += gk_dot(z, z, count);
    }
    GK_TRY(m->diagonal
               ? gk_poll(ctx, (double)(8 * count * d))
               : gk_add_gram(ctx, sums->second, sums->stride, count, gk_matrix(x, GK_BLOCK)));
  }
  return GMMKL_OK;
}

/* The rows' squared distances sum to the trace of the precision times the scatter. The sums were
 * taken about the mean as it was before its last rounding. */
static double sum_of_distances(const gk_mixture *m, const double *precision,
                               const gk_statistics *sums, double *cancelled) {
  double sum = *cancelled = 0;
  for (size_t i = 0; i < m->d; i++)
    for (size_t j = m->diagonal ? i : 0; j <= i; j++) {
      const double scatter = sums->second[m->diagonal ? i : i * sums->stride + j];
      const double term = m->diagonal ? scatter / m->covariances[i]
                                      : (i == j ? 1 : 2) * precision[i * m->d + j] * scatter;
      sum += term;
      *cancelled += fabs(term);
    }
  return sum;
}

gmmkl_status gk_solve_single(gmmkl_context *ctx, const gk_rows *rows, const gk_rules *rules,
                             gk_em *em) {
  *em = (gk_em){.rules = *rules, .trace = GK_NEW(ctx, double, 1)};
  GK_TRY(gk_mixture_new(ctx, 1, rows->data.d, gk_stored_diagonal(rules->family), &em->current));
  const gk_mark mark = gk_mark_now(ctx);
  gk_mixture *m = &em->current;
  gk_mixture centre;
  GK_TRY(gk_mixture_new(ctx, 1, m->d, m->diagonal, &centre));
  gk_statistics sums;
  GK_TRY(gk_statistics_new(ctx, m, &sums));
  *sums.counts = gk_total_weight(rows, rows->data.rows);
  GK_TRY(find_mean(ctx, rows, *sums.counts, centre.means));
  GK_TRY(add_scatter(ctx, rows, &centre, &sums));
  GK_TRY(gk_maximise(ctx, &em->rules, &sums, &centre, m));
  if (!m->diagonal) gk_gram_of_lower(ctx, m->whiteners, m->d, centre.covariances);
  double cancelled = 0;
  const double distances = sum_of_distances(m, centre.covariances, &sums, &cancelled);
  *em->trace = em->loglik = *sums.counts * *m->log_peaks - distances / 2;
  em->objective = em->loglik + gk_log_prior(&em->rules.objective, m);
  em->passes = 1;
  em->evaluated = em->done = em->converged = cancelled <= GK_MOST_CANCELLED * *sums.counts;
  gk_release(ctx, mark);
  if (em->done) return ctx->status;
  const gk_mixture solution = *m;
  GK_TRY(gk_em_new(ctx, rules, solution.d, em));
  gk_mixture_copy(&em->current, &solution);
  return GMMKL_OK;
}

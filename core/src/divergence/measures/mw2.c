/* Delon and Desolneux's mixture Wasserstein distance: the root of the cheapest transport of p to q,
 * at the squared 2-Wasserstein distance between components.
 *
 * For factors A and B of two covariances, and B' A = U S V', that squared distance is
 * |m_a - m_b|^2 + |A V - B U|^2. This keeps its digits when the components are alike or badly
 * scaled. Elsewhere the usual difference of traces, |A|^2 + |B|^2 - 2 tr S, is good enough and much
 * faster. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "divergence/measures/measures.h"
#include "divergence/measures/transport.h"
#include "linalg/linalg.h"

/* With fewer variables, a few rotations are faster than eigenvalues. */
enum { MOST_SWEEPS = 40, FEWEST_FOR_TRACES = 4 };

typedef struct {
  gk_mixture f, g;
  double scale; /* of lengths, to keep their squares in range */
  double *costs;
} job;

/* One of Jacobi's rotations, as three shears: it makes the first d entries of x and y orthogonal,
 * and carries the next d along. False if they were so already. */
static bool orthogonalise(double *x, double *y, size_t d) {
  const double xx = gk_dot(x, x, d), yy = gk_dot(y, y, d), xy = gk_dot(x, y, d);
  if (!(fabs(xy) > (double)d * DBL_EPSILON * sqrt(xx) * sqrt(yy))) return false;
  const double ratio = (yy - xx) / (2 * xy);
  const double tangent = copysign(1, ratio) / (fabs(ratio) + hypot(1, ratio));
  const double cosine = 1 / sqrt(1 + tangent * tangent), sine = tangent * cosine;
  gk_add_scaled(x, -sine / (1 + cosine), y, 2 * d);
  gk_add_scaled(y, sine, x, 2 * d);
  gk_add_scaled(x, -sine / (1 + cosine), y, 2 * d);
  return true;
}

/* Row j of `rows` is column j of B' A, scaled into range, and then column j of A. */
static gmmkl_status lay_out(gmmkl_context *ctx, const double *a, const double *b, size_t d,
                            double *rows) {
  gk_zero(rows, 2 * d * d);
  for (size_t j = 0; j < d; j++) {
    double *row = rows + 2 * d * j;
    for (size_t i = j; i < d; i++) {
      row[d + i] = a[i * d + j];
      gk_add_scaled(row, a[i * d + j] / a[0] / b[0], b + i * d, i + 1);
    }
    GK_TRY(gk_poll(ctx, (double)(d * d)));
  }
  return GMMKL_OK;
}

/* An eigenvalue of S^2 errs by a few roundings of the largest, and its root by that over twice the
 * root. `found` tells whether that leaves the sum 12 digits. */
static gmmkl_status add_by_traces(gmmkl_context *ctx, const double *a, const double *b, size_t d,
                                  double scale, double *work, double *sum, bool *found) {
  double *product = work, *square = work + d * d, roots = 0, error = 0;
  gk_zero(product, d * d);
  const gk_product cross = {product,         d,   d, d, d, 1 / a[0] / b[0], gk_transposed(b, d),
                            gk_matrix(a, d), NULL};
  GK_TRY(gk_add_product(ctx, cross, GK_A_UPPER | GK_B_LOWER));
  GK_TRY(gk_multiply(ctx, square, d, d, d, gk_transposed(product, d), gk_matrix(product, d)));
  *found = scale == 1 && gk_dot(square, square, d * d) < DBL_MAX;
  if (!*found) return GMMKL_OK;
  double *values = product;
  GK_TRY(gk_eigen(ctx, square, d, values));
  for (size_t j = 0; values[0] > 0 && j < d; j++) {
    roots += sqrt(values[j]);
    error += values[d - 1] / sqrt(values[j]);
  }
  const double traces = gk_dot(a, a, d * d) + gk_dot(b, b, d * d),
               total = *sum + (traces - 2 * a[0] * b[0] * roots);
  *found = values[0] > 0 && DBL_EPSILON * (traces + a[0] * b[0] * error) < 1e-12 * total;
  if (*found) *sum = total;
  return GMMKL_OK;
}

static gmmkl_status add_bures(gmmkl_context *ctx, const double *a, const double *b, size_t d,
                              double scale, double *rows, double *sum) {
  bool found = false;
  if (d >= FEWEST_FOR_TRACES) GK_TRY(add_by_traces(ctx, a, b, d, scale, rows, sum, &found));
  if (found) return GMMKL_OK;
  GK_TRY(lay_out(ctx, a, b, d, rows));
  bool turned = true;
  for (size_t sweep = 0; turned && sweep < MOST_SWEEPS; sweep++) {
    turned = false;
    for (size_t i = 1; i < d; i++) {
      for (size_t j = 0; j < i; j++) turned |= orthogonalise(rows + 2 * d * j, rows + 2 * d * i, d);
      GK_TRY(gk_poll(ctx, (double)(i * (20 * d + 100))));
    }
  }
  for (const double *row = rows; row < rows + 2 * d * d; row += 2 * d) {
    const double length = sqrt(gk_dot(row, row, d));
    for (size_t i = 0; i < d; i++)
      *sum += pow(scale * (row[d + i] - gk_dot(b + i * d, row, i + 1) / length), 2);
    GK_TRY(gk_poll(ctx, (double)(d * d)));
  }
  return GMMKL_OK;
}

static gmmkl_status costs_from(gmmkl_context *ctx, size_t a, size_t slot, void *shared) {
  (void)slot;
  job *work = shared;
  const gk_mixture *f = &work->f, *g = &work->g;
  const gk_mark mark = gk_mark_now(ctx);
  double *rows = f->diagonal ? NULL : GK_NEW(ctx, double, 2 * f->cells);
  GK_TRY(ctx->status);
  for (size_t b = 0; b < g->k; b++) {
    const double *from = gk_factor(f, a), *to = gk_factor(g, b);
    double cost = 0;
    for (size_t j = 0; j < f->d; j++)
      cost += pow(work->scale * (gk_mean(f, a)[j] - gk_mean(g, b)[j]), 2);
    for (size_t j = 0; !rows && j < f->d; j++) cost += pow(work->scale * (from[j] - to[j]), 2);
    if (rows && memcmp(from, to, f->cells * sizeof(double)) != 0)
      GK_TRY(add_bures(ctx, from, to, f->d, work->scale, rows, &cost));
    work->costs[a * g->k + b] = cost;
    GK_TRY(gk_poll(ctx, 6 * (double)f->d));
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

static double longest_length(const gk_mixture *m) {
  double longest = 0;
  for (size_t i = 0; i < m->k * m->d; i++) longest = fmax(longest, fabs(m->means[i]));
  for (size_t i = 0; i < m->k * m->cells; i++) longest = fmax(longest, fabs(m->factors[i]));
  return longest;
}

gmmkl_status gk_mw2(gmmkl_context *ctx, const gk_pair *pair, gk_outcome *out) {
  const gk_side *f = pair->f, *g = pair->g;
  GK_TRY(gk_in_common_storage(ctx, &f, &g));
  job work = {f->mixture, g->mixture, .costs = GK_NEW(ctx, double, f->mixture.k * g->mixture.k)};
  work.scale = fmin(1, 1e140 / fmax(longest_length(&work.f), longest_length(&work.g)));
  const double operations = (double)(work.f.k * work.g.k) * (double)work.f.cells *
                            (work.f.diagonal ? 6 : 100 * (double)work.f.d);
  GK_TRY(gk_parallel_if_large(ctx, operations, work.f.k, costs_from, &work));
  GK_TRY(gk_transport(ctx, work.costs, work.f.k, work.f.weights, work.g.k, work.g.weights,
                      &out->estimate));
  out->estimate = sqrt(out->estimate) / work.scale;
  return GMMKL_OK;
}

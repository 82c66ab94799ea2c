/* One variance for all products cannot concentrate on a strong change along a few directions. Those
 * are the leading eigenvectors of the products' scores, laid out as a matrix.
 *
 * If each score has the variance s, noise alone gives eigenvalues up to sqrt(4 q s) (Wigner). The
 * square along an eigenvector then has a chi-squared of about 2 q, with an sd of 2.5 q^(1/3) (Tracy
 * and Widom). A real direction's is too large by about q. */
#include "base/memory.h"
#include "linalg/linalg.h"
#include "ratio/screen.h"

/* Real rows have heavier tails, so the edge is also measured on a few draws of noise. */
enum { MEASURED_DRAWS = 4 };

/* A direction counts from so many sds beyond the edge. */
static const double EDGE_SDS = 1.5;

/* Leaves the eigenvectors in `matrix`, and the squared eigenvalues in `squares`. */
static gmmkl_status decompose(gmmkl_context *ctx, const double *scores, size_t q, double *matrix,
                              double *squares) {
  for (size_t a = 0; a < q; a++)
    for (size_t b = 0; b <= a; b++, scores += GK_DRAWS_OF_NOISE)
      matrix[a * q + b] = matrix[b * q + a] = *scores * (a == b ? sqrt(2) : 1);
  /* What all directions share is the radius's. */
  double shared = 0;
  for (size_t a = 0; a < q; a++) shared += matrix[a * (q + 1)] / (double)q;
  for (size_t a = 0; a < q; a++) matrix[a * (q + 1)] -= shared;
  GK_TRY(gk_eigen(ctx, matrix, q, squares));
  for (size_t a = 0; a < q; a++) squares[a] *= squares[a];
  return GMMKL_OK;
}

gmmkl_status gk_find_directions(gmmkl_context *ctx, const gk_screening *screening,
                                const gk_piece *piece, gk_proposal *proposal) {
  const gk_features *features = screening->features;
  const size_t q = features->q;
  const double *scores = screening->scores + piece->range.from * GK_DRAWS_OF_NOISE,
               gaps = gk_gap_noise(features, GK_NO_COLUMN), order = (double)q,
               margin = 1 + EDGE_SDS * 2.5 * cbrt(order) / (2 * order);
  double *vectors = GK_NEW(ctx, double, 2 * q * q),
                           *squares = GK_NEW(ctx, double, 2 * q), variance = 0;
  GK_TRY(ctx->status);
  for (size_t j = 0; j < piece->range.count; j++)
    variance += gaps *
                gk_dot(scores + j * GK_DRAWS_OF_NOISE + 1, scores + j * GK_DRAWS_OF_NOISE + 1,
                       GK_DRAWS_OF_NOISE - 1) /
                (double)((GK_DRAWS_OF_NOISE - 1) * piece->range.count);
  GK_TRY(decompose(ctx, scores, q, vectors, squares));
  const double largest = fmax(squares[0], squares[q - 1]);
  double edge = 4 * order * variance, measured = 0, *kept = vectors + q * q;
  if (!(variance > 1e-12) || largest < margin * edge) return GMMKL_OK;
  for (size_t draw = 1; draw <= MEASURED_DRAWS; draw++) {
    GK_TRY(decompose(ctx, scores + draw, q, kept, squares + q));
    measured += gaps * fmax(squares[q], squares[2 * q - 1]) / MEASURED_DRAWS;
  }
  edge = fmax(edge, measured);
  const double edge_of_rows = 4 * order * gaps *
                              gk_sum(screening->variances + piece->range.from, piece->range.count) /
                              (double)piece->range.count;
  *proposal =
      (gk_proposal){.term = {features, .directions = kept, .frame = piece->frame,
                             .noise = gaps * order, .least_design_effect = edge / edge_of_rows}};
  for (size_t a = 0; a < q; a++) {
    if (squares[a] < fmax(margin * edge, largest / 4)) continue;
    gk_copy(kept + proposal->term.size++ * q, vectors + a * q, q);
    proposal->gain += order * (squares[a] / edge - margin);
    proposal->cost += order * (margin - 0.5);
  }
  return GMMKL_OK;
}

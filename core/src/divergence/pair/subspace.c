/* Two mixtures in many variables may differ in a few directions only, as with a shared covariance
 * or a factor model. In the standard coordinates of one component, those directions span the means
 * and the rows of every (covariance - I). Across them all components are one standard normal, which
 * cancels in f / g, so the two marginals along them have the same divergence. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "divergence/pair/simplify.h"
#include "linalg/linalg.h"
#include "model/closed_forms.h"

enum { MOST_DIRECTIONS = 64 };

/* A difference this small adds its square to a divergence. */
static const double NEGLIGIBLE = 1e-9;

/* Beyond these, one component's coordinates would cost another its digits. */
static const double FARTHEST = 1e7, MOST_UNLIKE = 1e3;

typedef struct {
  const gk_mixture *reference; /* by its first component */
  size_t d, count, most;
  double *directions;    /* orthonormal rows */
  double *factor, *rows; /* scratch: d x d, and (d + 1) x d */
} subspace;

/* Fills the rows with component c's covariance less I, and then its mean. False if it is too far
 * from the reference. */
static bool standardise(gmmkl_context *ctx, subspace *s, const gk_mixture *m, size_t c) {
  const size_t d = s->d;
  if (!(gk_mahalanobis(m, c, s->reference, 0, s->rows + d * d) < FARTHEST * FARTHEST)) return false;
  for (size_t i = 0; i < d; i++) {
    double *row = s->factor + i * d;
    gk_relative_factor_row(m, c, s->reference, 0, i, row);
    if (row[i] > MOST_UNLIKE || row[i] < 1 / MOST_UNLIKE) return false;
    for (size_t j = 0; j <= i; j++)
      s->rows[i * d + j] = s->rows[j * d + i] = gk_dot(row, s->factor + j * d, j + 1) - (i == j);
    if (gk_poll(ctx, (double)(2 * i * i)) != GMMKL_OK) return false;
  }
  return true;
}

/* Takes in the rows, the longest remainder first. False if they need too many directions. */
static bool absorb(gmmkl_context *ctx, subspace *s) {
  const size_t d = s->d;
  for (size_t applied = 0;; applied = s->count++) {
    const double *longest = NULL;
    double square = NEGLIGIBLE * NEGLIGIBLE;
    for (double *row = s->rows; row <= s->rows + d * d; row += d) {
      const double own = gk_project_out(s->directions + applied * d, s->count - applied, d, row);
      if (own > square) {
        longest = row;
        square = own;
      }
    }
    if (!longest) return true;
    if (s->count == s->most || gk_poll(ctx, (double)(6 * d * d)) != GMMKL_OK) return false;
    double *next = memcpy(s->directions + s->count * d, longest, d * sizeof(double));
    /* Again, for orthogonality to rounding. */
    const double length = sqrt(gk_project_out(s->directions, s->count, d, next));
    for (size_t j = 0; j < d; j++) next[j] /= length;
  }
}

static gmmkl_status project(gmmkl_context *ctx, subspace *s, const gk_mixture *m, gk_mixture *out) {
  const size_t d = s->d, count = s->count;
  GK_TRY(gk_mixture_new(ctx, m->k, count, false, out));
  double *map = s->factor, *root = s->rows, *mean = s->rows + d * d;
  for (size_t i = 0; i < count; i++)
    gk_times_transposed(m, s->reference->whiteners, s->directions + i * d, map + i * d);
  for (size_t c = 0; c < m->k; c++) {
    out->weights[c] = m->weights[c];
    (void)gk_mahalanobis(m, c, s->reference, 0, mean);
    for (size_t i = 0; i < count; i++) {
      gk_mean(out, c)[i] = gk_dot(s->directions + i * d, mean, d);
      gk_times_transposed(m, gk_factor(m, c), map + i * d, root + i * d);
    }
    GK_TRY(gk_add_gram(ctx, gk_covariance(out, c), count, d, gk_matrix(root, d)));
    gk_mirror(gk_covariance(out, c), count);
    if (!gk_factorise(ctx, out, c)) return gk_fail_singular(ctx);
    GK_TRY(gk_poll(ctx, (double)(count * d * d)));
  }
  return GMMKL_OK;
}

gmmkl_status gk_keep_differing_directions(gmmkl_context *ctx, gk_mixture *both) {
  const size_t d = both->d, most = gk_min(d / 2, MOST_DIRECTIONS);
  gk_mixture full[2];
  for (size_t i = 0; i < 2; i++) GK_TRY(gk_with_storage(ctx, &both[i], false, &full[i]));
  double *numbers = GK_NEW(ctx, double, (most + 2 * d + 1) * d);
  GK_TRY(ctx->status);
  subspace s = {full, d, 0, most, numbers, numbers + most * d, numbers + (most + d) * d};
  for (size_t i = 0; i < 2; i++)
    for (size_t c = i == 0; c < full[i].k; c++)
      if (!standardise(ctx, &s, &full[i], c) || !absorb(ctx, &s)) return ctx->status;
  if (s.count == 0) s.directions[s.count++] = 1;
  for (size_t i = 0; i < 2; i++) GK_TRY(project(ctx, &s, &full[i], &both[i]));
  return GMMKL_OK;
}

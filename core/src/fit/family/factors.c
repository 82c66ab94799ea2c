/* Factor covariances: V = L L' + U, with a few columns of loadings L and a diagonal U.
 *
 * A sweep has two steps, and neither raises log |V| + trace(V^-1 S). In units in which U is the
 * identity, the best L is the leading eigenvectors of S, each times the root of its eigenvalue less
 * 1. Then each uniqueness in turn takes its best value, which has a closed form. So one that
 * belongs at 0 gets there in a few sweeps, where the EM algorithm for factors takes thousands of
 * steps. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "fit/family/projection.h"
#include "linalg/linalg.h"

/* Of a variable's variance. The scaled S has entries up to the inverse, and keeps ten digits. */
static const double LEAST_UNIQUENESS = 1e-6;

/* By gk_accuracy. EM goes on from where a projection stops: on five real tables, 8 sweeps found no
 * better fits than 3. Recovered variances need ten digits, whose square is the gain. */
static const struct {
  size_t sweeps;
  double gain;
} limits[] = {{3, 1e-2}, {30, 1e-4}, {2000, 1e-23}};

/* Vectors of d numbers are rows. */
typedef struct {
  size_t d, q;
  double *uniquenesses, *least, *loadings; /* in the columns' units */
  double *roots;                           /* of the uniquenesses: the units of all that follows */
  double *scaled, *precision, *product;    /* S, V^-1 and V^-1 S */
  double *axes, *images;                   /* q orthonormal vectors, and S times each */
  double *small, *values;                  /* S between the axes, and its eigenvalues */
} factoring;

static void scale(factoring *f, const double *covariance) {
  const size_t d = f->d;
  for (size_t j = 0; j < d; j++) f->roots[j] = sqrt(f->uniquenesses[j]);
  for (size_t j = 0; j < d; j++) f->images[j] = 1 / f->roots[j];
  for (size_t i = 0; i < d; i++)
    for (size_t j = 0; j < d; j++)
      f->scaled[i * d + j] = covariance[i * d + j] * f->images[i] * f->images[j];
}

/* The first q steps of Cholesky's method on V - U, with pivots. They are exact for a member of the
 * family, and where V has fewer factors they add a variable's own direction. */
static void recover_loadings(factoring *f, const double *covariance) {
  const size_t d = f->d;
  double *left = f->precision;
  scale(f, covariance);
  for (size_t j = 0; j < d; j++) left[j] = f->scaled[j * (d + 1)] - 1;
  for (size_t a = 0; a < f->q; a++) {
    double *row = f->loadings + a * d;
    size_t pivot = 0;
    for (size_t j = 1; j < d; j++) pivot = left[j] > left[pivot] ? j : pivot;
    memcpy(row, f->scaled + pivot * d, d * sizeof(double));
    for (size_t b = 0; b < a; b++)
      gk_add_scaled(row, -f->loadings[b * d + pivot], f->loadings + b * d, d);
    const double root = sqrt(fmax(left[pivot], LEAST_UNIQUENESS)),
                 inverse = left[pivot] > LEAST_UNIQUENESS ? 1 / root : 0;
    for (size_t j = 0; j < d; j++) {
      row[j] = j == pivot ? root : row[j] * inverse;
      left[j] = j == pivot ? -INFINITY : left[j] - row[j] * row[j];
    }
  }
  for (size_t at = 0; at < f->q * d; at++) f->loadings[at] *= f->roots[at % d];
}

/* Gram and Schmidt, twice over, since the lengths differ by up to 1 / LEAST_UNIQUENESS. A vector
 * that lies among the earlier ones, as when S has a low rank, becomes 0. */
static void orthonormalise(double *vectors, size_t count, size_t d) {
  for (size_t a = 0; a < count; a++) {
    double *v = vectors + a * d;
    const double before = gk_dot(v, v, d);
    gk_project_out(vectors, a, d, v);
    const double after = gk_project_out(vectors, a, d, v),
                 inverse = after > 1e-28 * before ? 1 / sqrt(after) : 0;
    for (size_t j = 0; j < d; j++) v[j] *= inverse;
  }
}

/* One step of subspace iteration from the loadings, and the best loadings within its result. */
static gmmkl_status improve_loadings(gmmkl_context *ctx, factoring *f) {
  const size_t d = f->d, q = f->q;
  const gk_strided scaled = gk_matrix(f->scaled, d), axes = gk_matrix(f->axes, d);
  for (size_t a = 0; a < q; a++)
    for (size_t j = 0; j < d; j++) f->images[a * d + j] = f->loadings[a * d + j] / f->roots[j];
  GK_TRY(gk_multiply(ctx, f->axes, q, d, d, gk_matrix(f->images, d), scaled));
  orthonormalise(f->axes, q, d);
  GK_TRY(gk_multiply(ctx, f->images, q, d, d, axes, scaled));
  for (size_t a = 0; a < q; a++)
    for (size_t b = 0; b <= a; b++)
      f->small[a * q + b] = f->small[b * q + a] = gk_dot(f->axes + a * d, f->images + b * d, d);
  GK_TRY(gk_eigen(ctx, f->small, q, f->values));
  GK_TRY(gk_multiply(ctx, f->images, q, d, q, gk_matrix(f->small, q), axes));
  for (size_t a = 0; a < q; a++) {
    /* An idle factor keeps a trace of its direction, for the next sweep to go on from. */
    const double excess = fmax(f->values[a] - 1, 1e-20), root = sqrt(excess);
    for (size_t j = 0; j < d; j++) {
      f->loadings[a * d + j] = root * f->roots[j] * f->images[a * d + j];
      f->axes[a * d + j] = -excess / (1 + excess) * f->images[a * d + j];
    }
  }
  GK_TRY(
      gk_multiply(ctx, f->precision, d, d, q, gk_transposed(f->axes, d), gk_matrix(f->images, d)));
  for (size_t j = 0; j < d; j++) f->precision[j * (d + 1)] += 1;
  return GMMKL_OK;
}

/* Adds `change` to a scaled uniqueness, within its limit, and returns what was added. */
static double move_uniqueness(factoring *f, size_t j, double change, double *gain) {
  const double before = f->uniquenesses[j], own = f->precision[j * (f->d + 1)];
  f->uniquenesses[j] = fmax(f->least[j], before * (1 + change));
  change = f->uniquenesses[j] / before - 1;
  *gain += 0.5 * (change * own) * (change * own);
  return change;
}

/* With p column j of V^-1, adding t to V_jj adds log(1 + t p_j) - t p'Sp / (1 + t p_j), which is
 * least at t = (p'Sp - p_j) / p_j^2. EM takes p_j^2 times that step, but for all variables at once.
 * That is good enough unless p_j is small, and the 1 - p_j sum to less than q, so that few are. */
static gmmkl_status improve_uniquenesses(gmmkl_context *ctx, factoring *f, double *gain) {
  const size_t d = f->d;
  *gain = 0;
  for (size_t j = 0; j < d; j++) {
    if (f->precision[j * (d + 1)] > 0.7) continue;
    double *p = memcpy(f->images, f->precision + j * d, d * sizeof(double)), square = 0;
    for (size_t i = 0; i < d; i++) square += p[i] * gk_dot(f->scaled + i * d, p, d);
    const double t = move_uniqueness(f, j, (square / p[j] - 1) / p[j], gain);
    for (size_t i = 0; t != 0 && i < d; i++)
      gk_add_scaled(f->precision + i * d, -t / (1 + t * p[j]) * p[i], p, d);
    GK_TRY(gk_poll(ctx, 4 * (double)(d * d)));
  }
  GK_TRY(
      gk_multiply(ctx, f->product, d, d, d, gk_matrix(f->precision, d), gk_matrix(f->scaled, d)));
  for (size_t j = 0; j < d; j++) {
    const double *p = f->precision + j * d;
    if (p[j] > 0.7) move_uniqueness(f, j, gk_dot(f->product + j * d, p, d) - p[j], gain);
  }
  return GMMKL_OK;
}

static gmmkl_status project_component(gmmkl_context *ctx, gk_projection *p, size_t c,
                                      factoring *f) {
  const size_t d = f->d;
  double *covariance = gk_covariance(p->m, c);
  const double *floors = gk_floors_of(p->floors, c);
  const bool warm = p->near && p->near->uniquenesses[c * d] > 0;
  f->uniquenesses = p->m->uniquenesses + c * d;
  for (size_t j = 0; j < d; j++) {
    const double variance = covariance[j * (d + 1)];
    f->least[j] = fmax(floors[j], LEAST_UNIQUENESS * variance);
    f->uniquenesses[j] = fmax(f->least[j], warm ? p->near->uniquenesses[c * d + j] : variance / 2);
  }
  recover_loadings(f, warm ? gk_covariance(p->near, c) : covariance);
  double gain = INFINITY;
  for (size_t sweep = 0; sweep < limits[p->accuracy].sweeps && gain > limits[p->accuracy].gain;
       sweep++) {
    scale(f, covariance);
    GK_TRY(improve_loadings(ctx, f));
    GK_TRY(improve_uniquenesses(ctx, f, &gain));
  }
  GK_TRY(gk_multiply(ctx, covariance, d, d, f->q, gk_transposed(f->loadings, d),
                     gk_matrix(f->loadings, d)));
  gk_mirror(covariance, d);
  for (size_t j = 0; j < d; j++) covariance[j * (d + 1)] += f->uniquenesses[j];
  return gk_factorise(ctx, p->m, c) ? GMMKL_OK : gk_apply_floors(ctx, p->m, c, floors);
}

gmmkl_status gk_project_on_factors(gmmkl_context *ctx, gk_projection *p, size_t components) {
  const gk_mark mark = gk_mark_now(ctx);
  const size_t d = p->m->d, q = p->factors;
  double *least = GK_NEW(ctx, double, 2 * d + 3 * d * d + 3 * q * d + q * q + q);
  GK_TRY(ctx->status);
  factoring f = {d, q, .least = least, .roots = least + d, .scaled = least + 2 * d};
  f.precision = f.scaled + d * d;
  f.product = f.precision + d * d;
  f.loadings = f.product + d * d;
  f.axes = f.loadings + q * d;
  f.images = f.axes + q * d;
  f.small = f.images + q * d;
  f.values = f.small + q * q;
  for (size_t c = 0; c < components; c++) GK_TRY(project_component(ctx, p, c, &f));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

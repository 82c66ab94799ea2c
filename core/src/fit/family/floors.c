/* Floors differ between columns by many orders of magnitude, so scaling S by them would ruin its
 * small eigenvalues. In coordinates where S + F is the identity, F has eigenvalues u from 0 to 1,
 * S has 1 - u, and the directions to raise are those with u above a half. */
#include "fit/family/floors.h"

#include <math.h>

#include "base/memory.h"
#include "linalg/linalg.h"

typedef struct {
  double *factor, *vectors, *values; /* of S + F; and the eigenpairs of F in its coordinates */
} spectrum;

static double floor_at(const double *covariance, size_t d, size_t j, const double *floors,
                       double share) {
  const double relative = share * covariance[j * (d + 1)];
  return floors[j] > relative ? floors[j] : relative;
}

/* The trace of S^-1 F, which bounds how far F can reach beyond S. */
static double floor_reach(const gk_mixture *m, size_t c, const double *floors, double share) {
  const double *whitener = gk_whitener(m, c);
  double trace = 0;
  for (size_t j = 0; j < m->d; j++) {
    const double least = floor_at(gk_covariance(m, c), m->d, j, floors, share);
    for (size_t i = j; i < m->d; i++)
      trace += least * whitener[i * m->d + j] * whitener[i * m->d + j];
  }
  return trace;
}

static bool factor_shifted(gmmkl_context *ctx, const double *covariance, size_t d,
                           const double *floors, double share, double multiple, double *factor) {
  gk_copy(factor, covariance, d * d);
  for (size_t j = 0; j < d; j++)
    factor[j * (d + 1)] += multiple * floor_at(covariance, d, j, floors, share);
  return gk_cholesky(ctx, factor, d, factor);
}

/* Leaves `values` NULL if S clears `margin` times the floors in every direction. */
static gmmkl_status find_spectrum(gmmkl_context *ctx, const double *covariance, size_t d,
                                  const double *floors, double share, double margin,
                                  spectrum *found) {
  *found = (spectrum){.factor = GK_NEW(ctx, double, 3 * d * d + d)};
  GK_TRY(ctx->status);
  if (factor_shifted(ctx, covariance, d, floors, share, -margin, found->factor)) return GMMKL_OK;
  if (!factor_shifted(ctx, covariance, d, floors, share, 1, found->factor)) return ctx->status;
  double *scaled = found->factor + d * d;
  found->vectors = scaled + d * d;
  found->values = found->vectors + d * d;
  gk_invert_lower(ctx, found->factor, d, scaled);
  for (size_t j = 0; j < d; j++) {
    const double root = sqrt(floor_at(covariance, d, j, floors, share));
    for (size_t i = j; i < d; i++) scaled[i * d + j] *= root;
  }
  for (size_t i = 0; i < d; i++) {
    for (size_t j = 0; j <= i; j++)
      found->vectors[i * d + j] = gk_dot(scaled + i * d, scaled + j * d, j + 1);
    GK_TRY(gk_poll(ctx, (double)(i * i)));
  }
  gk_mirror(found->vectors, d);
  return gk_eigen(ctx, found->vectors, d, found->values);
}

static gmmkl_status raise_directions(gmmkl_context *ctx, double *covariance, size_t d,
                                     spectrum *found) {
  for (size_t e = d; e-- > 0 && found->values[e] > 0.5;) {
    double *direction = found->vectors + e * d;
    for (size_t i = d; i-- > 0;) direction[i] = gk_dot(found->factor + i * d, direction, i + 1);
    for (size_t i = 0; i < d; i++)
      gk_add_scaled(covariance + i * d, (2 * found->values[e] - 1) * direction[i], direction,
                    i + 1);
    GK_TRY(gk_poll(ctx, 2 * (double)(d * d)));
  }
  gk_mirror(covariance, d);
  return GMMKL_OK;
}

gmmkl_status gk_apply_floors(gmmkl_context *ctx, gk_mixture *m, size_t c, const double *floors) {
  double *covariance = gk_covariance(m, c);
  const bool axes = m->diagonal || m->d == 1;
  for (size_t j = 0; axes && j < m->d; j++)
    covariance[j] = covariance[j] > floors[j] ? covariance[j] : floors[j];
  if (gk_factorise(ctx, m, c) && (axes || floor_reach(m, c, floors, GK_LEAST_SHARE) <= 1))
    return GMMKL_OK;
  /* Only after a long jump of the mean is the rounding ever larger than the first share. */
  const double shares[] = {GK_LEAST_SHARE, 1e-9, 1e-6};
  for (size_t attempt = 0; !axes && attempt < GK_COUNT(shares); attempt++) {
    const gk_mark mark = gk_mark_now(ctx);
    spectrum found;
    GK_TRY(find_spectrum(ctx, covariance, m->d, floors, shares[attempt], 1, &found));
    if (found.values) GK_TRY(raise_directions(ctx, covariance, m->d, &found));
    gk_release(ctx, mark);
    if (gk_factorise(ctx, m, c)) return GMMKL_OK;
  }
  /* The correlations are noise altogether. The next step restores them. */
  for (size_t i = 0; !axes && i < m->cells; i++)
    covariance[i] = i % (m->d + 1) ? 0 : fmax(covariance[i], floors[i / m->d]);
  if (gk_factorise(ctx, m, c)) return GMMKL_OK;
  return gk_fail(ctx, GMMKL_CANNOT_FIT,
                 "the covariance of component %zu overflowed; rescale the data or the start",
                 c + 1);
}

bool gk_clears_floors(const gk_mixture *m, size_t c, double multiple, const double *floors) {
  return floor_reach(m, c, floors, multiple * GK_LEAST_SHARE) <= multiple;
}

gmmkl_status gk_raise_multiple(gmmkl_context *ctx, const gk_mixture *m, size_t c,
                               const double *floors, double *multiple) {
  if (floor_reach(m, c, floors, 0) <= *multiple) return GMMKL_OK;
  const gk_mark mark = gk_mark_now(ctx);
  spectrum found;
  GK_TRY(find_spectrum(ctx, gk_covariance(m, c), m->d, floors, 0, INFINITY, &found));
  const double top = found.values ? found.values[m->d - 1] : 1;
  *multiple = fmax(*multiple, top < 1 ? top / (1 - top) : floor_reach(m, c, floors, 0));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gk_count_floored(gmmkl_context *ctx, const gk_mixture *m, size_t c,
                              const double *floors, size_t *count) {
  const double *covariance = gk_covariance(m, c);
  *count = 0;
  for (size_t j = 0; m->diagonal && j < m->d; j++) *count += covariance[j] < 2 * floors[j];
  if (m->diagonal || floor_reach(m, c, floors, GK_LEAST_SHARE) <= 0.5) return GMMKL_OK;
  const gk_mark mark = gk_mark_now(ctx);
  spectrum found;
  GK_TRY(find_spectrum(ctx, covariance, m->d, floors, GK_LEAST_SHARE, 2, &found));
  for (size_t e = 0; found.values && e < m->d; e++) *count += 3 * found.values[e] > 1;
  gk_release(ctx, mark);
  return GMMKL_OK;
}

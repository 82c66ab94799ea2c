/* Families that scale whole matrices. */
#include <math.h>

#include "base/memory.h"
#include "fit/family/projection.h"
#include "linalg/linalg.h"

/* Component c gets a multiple of the factored component `source`, with its factors. */
static void copy_scaled(gk_mixture *m, size_t c, size_t source, double multiple) {
  const double root = sqrt(multiple), inverse = 1 / root;
  for (size_t i = 0; i < m->cells; i++) {
    gk_covariance(m, c)[i] = multiple * gk_covariance(m, source)[i];
    gk_factor(m, c)[i] = root * gk_factor(m, source)[i];
    gk_whitener(m, c)[i] = inverse * gk_whitener(m, source)[i];
  }
  m->log_dets[c] = m->log_dets[source] + (double)m->d * log(multiple);
  gk_set_peak(m, c);
}

/* One step for the matrix, and one for its multiples. */
gmmkl_status gk_project_proportional(gmmkl_context *ctx, gk_projection *p) {
  const gk_mark mark = gk_mark_now(ctx);
  gk_mixture *m = p->m;
  double *volumes = GK_NEW(ctx, double, m->k + m->d + 2 * m->cells);
  GK_TRY(ctx->status);
  double *floors = volumes + m->k, *first = floors + m->d, *precision = first + m->cells;
  gk_volumes_near(p, volumes);
  gk_copy(first, m->covariances, m->cells);
  gk_zero(m->covariances, m->cells);
  for (size_t c = 0; c < m->k; c++) {
    gk_add_scaled(m->covariances, p->shares[c] / volumes[c], c ? gk_covariance(m, c) : first,
                  m->cells);
    for (size_t j = 0; j < m->d; j++)
      floors[j] = fmax(floors[j], gk_floors_of(p->floors, c)[j] / volumes[c]);
  }
  GK_TRY(gk_apply_floors(ctx, m, 0, floors));
  gk_gram_of_lower(ctx, m->whiteners, m->d, precision);
  for (size_t c = m->k; c-- > 0;) {
    double multiple = gk_dot(precision, c ? gk_covariance(m, c) : first, m->cells) / (double)m->d;
    GK_TRY(gk_raise_multiple(ctx, m, 0, gk_floors_of(p->floors, c), &multiple));
    copy_scaled(m, c, 0, multiple);
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

/* Leaves the covariances as they were unless it succeeds. */
static bool scale_to_one_volume(gmmkl_context *ctx, gk_projection *p) {
  gk_mixture *m = p->m;
  const double d = (double)m->d;
  double volume = 0;
  for (size_t c = 0; c < m->k; c++) {
    if (!gk_factorise(ctx, m, c)) return false;
    volume += p->shares[c] * exp(m->log_dets[c] / d);
  }
  for (size_t c = 0; c < m->k; c++)
    if (!gk_clears_floors(m, c, volume / exp(m->log_dets[c] / d), gk_floors_of(p->floors, c)))
      return false;
  for (size_t c = 0; c < m->k; c++) copy_scaled(m, c, c, volume / exp(m->log_dets[c] / d));
  return true;
}

static void change_units(gk_mixture *m, const double *units, bool back) {
  double *entry = m->covariances;
  for (size_t c = 0; c < m->k; c++)
    for (size_t i = 0; i < m->d; i++)
      for (size_t j = 0; j < m->d; j++, entry++)
        *entry = back ? *entry * (units[i] * units[j]) : *entry / (units[i] * units[j]);
}

/* In units of the floors, these are the same along any axes. */
gmmkl_status gk_project_equal_volumes(gmmkl_context *ctx, gk_projection *p) {
  if (scale_to_one_volume(ctx, p)) return GMMKL_OK;
  const gk_mark mark = gk_mark_now(ctx);
  gk_mixture m = *p->m;
  double *units = GK_NEW(ctx, double, (m.k + 1) * m.d);
  GK_TRY(ctx->status);
  double *floors = units + m.d;
  for (size_t j = 0; j < m.d; j++) {
    double unit = 0;
    for (size_t c = 0; c < m.k; c++)
      unit = fmax(unit, fmax(gk_floors_of(p->floors, c)[j],
                             GK_LEAST_SHARE * gk_covariance(&m, c)[j * (m.d + 1)]));
    for (size_t c = 0; c < m.k; c++) floors[c * m.d + j] = gk_floors_of(p->floors, c)[j] / unit;
    units[j] = sqrt(unit);
  }
  m.axes = NULL;
  change_units(&m, units, false);
  GK_TRY(gk_project_on_own_axes(
      ctx, &(gk_projection){&m, p->shares, {floors, m.d}, .rule = gk_equal_volume_variances}));
  change_units(&m, units, true);
  gk_release(ctx, mark);
  for (size_t c = 0; c < m.k; c++)
    if (!gk_factorise(ctx, &m, c)) GK_TRY(gk_apply_floors(ctx, &m, c, gk_floors_of(p->floors, c)));
  return GMMKL_OK;
}

#include "fit/family/families.h"

#include <string.h>

#include "linalg/linalg.h"

static void make_spherical(double *variances, size_t d, const double *floors) {
  double mean = 0;
  for (size_t j = 0; j < d; j++) mean += variances[j] / (double)d;
  for (size_t j = 0; j < d; j++) mean = mean > floors[j] ? mean : floors[j];
  for (size_t j = 0; j < d; j++) variances[j] = mean;
}

static gmmkl_status each_free(gmmkl_context *ctx, gk_projection *p) {
  for (size_t c = 0; c < p->m->k; c++)
    GK_TRY(gk_apply_floors(ctx, p->m, c, gk_floors_of(p->floors, c)));
  return GMMKL_OK;
}

static gmmkl_status each_spherical(gmmkl_context *ctx, gk_projection *p) {
  for (size_t c = 0; c < p->m->k; c++)
    make_spherical(gk_covariance(p->m, c), p->m->d, gk_floors_of(p->floors, c));
  return each_free(ctx, p);
}

static gmmkl_status each_factors(gmmkl_context *ctx, gk_projection *p) {
  return gk_project_on_factors(ctx, p, p->m->k);
}

static gmmkl_status pooled(gmmkl_context *ctx, gk_projection *p, bool spherical) {
  gk_mixture *m = p->m;
  for (size_t i = 0; i < m->cells; i++) m->covariances[i] *= p->shares[0];
  for (size_t c = 1; c < m->k; c++)
    gk_add_scaled(m->covariances, p->shares[c], gk_covariance(m, c), m->cells);
  if (spherical) make_spherical(m->covariances, m->d, p->floors.variances);
  GK_TRY(p->factors ? gk_project_on_factors(ctx, p, 1)
                    : gk_apply_floors(ctx, m, 0, p->floors.variances));
  for (size_t c = 1; c < m->k; c++) gk_covariance_copy(m, c, m, 0);
  return GMMKL_OK;
}

static gmmkl_status one_free(gmmkl_context *ctx, gk_projection *p) { return pooled(ctx, p, false); }

static gmmkl_status one_spherical(gmmkl_context *ctx, gk_projection *p) {
  return pooled(ctx, p, true);
}

/* A component that can turn an axis of its own, or a common one that is short for it alone, needs
 * rows that span the space. */
// clang-format off
static size_t one_row(size_t k, size_t d) { (void)k; (void)d; return 1; }
static size_t span_one(size_t k, size_t d) { return k + d; }
static size_t span_one_size_each(size_t k, size_t d) { return 2 * k - 1 + d; }
static size_t span_each(size_t k, size_t d) { return k * (d + 1); }

static const gk_family families[] = {
  {"EII", "spherical", GK_SPHERICAL, true,  false, one_row,   one_spherical, NULL},
  {"VII", "spherical", GK_SPHERICAL, false, true,  one_row,   each_spherical, NULL},
  {"EEI", "diagonal",  GK_DIAGONAL,  true,  false, one_row,   one_free, NULL},
  {"VEI", "VEI",       GK_DIAGONAL,  false, false, one_row,   gk_project_on_columns,
   gk_proportional_variances},
  {"EVI", "EVI",       GK_DIAGONAL,  false, false, one_row,   gk_project_on_columns,
   gk_equal_volume_variances},
  {"VVI", "diagonal",  GK_DIAGONAL,  false, true,  one_row,   each_free, NULL},
  {"EEF", "factor",    GK_FULL,      true,  false, one_row,   one_free, NULL},
  {"EEE", "full",      GK_FULL,      true,  false, span_one,  one_free, NULL},
  {"VEE", "VEE",       GK_FULL,      false, false, span_one_size_each, gk_project_proportional, NULL},
  {"EVE", "EVE",       GK_FULL,      false, false, span_each, gk_project_on_common_axes,
   gk_equal_volume_variances},
  {"VVE", "VVE",       GK_FULL,      false, false, span_each, gk_project_on_common_axes,
   gk_free_variances},
  {"EEV", "EEV",       GK_FULL,      false, false, span_each, gk_project_on_own_axes,
   gk_equal_variances},
  {"VEV", "VEV",       GK_FULL,      false, false, span_each, gk_project_on_own_axes,
   gk_proportional_variances},
  {"EVV", "EVV",       GK_FULL,      false, false, span_each, gk_project_equal_volumes, NULL},
  {"VVF", "factor",    GK_FULL,      false, true,  one_row,   each_factors, NULL},
  {"VVV", "full",      GK_FULL,      false, true,  span_each, each_free, NULL},
};
// clang-format on

const gk_family *gk_family_at(size_t index) {
  return index < GK_COUNT(families) ? families + index : NULL;
}

const gk_family *gk_family_named(const char *name, bool shared) {
  if (strcmp(name, "E") == 0) name = "EEE";
  if (strcmp(name, "V") == 0) name = "VVV";
  for (const gk_family *family = families; family < families + GK_COUNT(families); family++)
    if (strcmp(family->code, name) == 0 ||
        (family->shared == shared && strcmp(family->name, name) == 0))
      return family;
  return NULL;
}

const gk_family *gk_family_of(const gmmkl_model *model) {
  const gk_family *declared = model->family ? gk_family_named(model->family, model->shared) : NULL;
  return declared ? declared
                  : gk_family_named(model->diagonal ? "diagonal" : "full", model->shared);
}

/* The loadings may be turned without changing the covariance. */
static size_t factor_parameters(size_t d, size_t factors) {
  return d * (factors + 1) - factors * (factors - 1) / 2;
}

size_t gk_most_factors(size_t d) {
  size_t factors = 0;
  while (factors < d && factor_parameters(d, factors + 1) <= d * (d + 1) / 2) factors++;
  return factors;
}

/* In the volumes, the shapes or the orientations. Factors count as free. */
static size_t parameters_in(const gk_family *family, size_t part, size_t k, size_t d) {
  const size_t each[] = {1, d - 1, d * (d - 1) / 2};
  const char letter = family->code[gk_has_factors(family) ? 0 : part];
  return letter == 'I' ? 0 : each[part] * (letter == 'V' ? k : 1);
}

size_t gk_family_parameters(const gk_family *family, size_t k, size_t d, size_t factors) {
  if (gk_has_factors(family)) return (family->shared ? 1 : k) * factor_parameters(d, factors);
  size_t count = 0;
  for (size_t part = 0; part < 3; part++) count += parameters_in(family, part, k, d);
  return count;
}

bool gk_family_contains(const gk_family *outer, const gk_family *inner, size_t k, size_t d) {
  if (gk_has_factors(outer) && !gk_has_factors(inner)) return false;
  for (size_t part = 0; part < 3; part++)
    if (parameters_in(inner, part, k, d) > parameters_in(outer, part, k, d)) return false;
  return true;
}

const char *gk_family_code(const gk_family *family, size_t d) {
  if (d > 1) return family->code;
  return family->code[0] == 'E' ? "E" : "V";
}

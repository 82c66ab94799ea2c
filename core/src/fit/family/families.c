#include "fit/family/families.h"

#include <string.h>

#include "linalg/linalg.h"

static void make_spherical(double *variances, size_t d, const double *floors) {
  double mean = 0;
  for (size_t j = 0; j < d; j++) mean += variances[j] / (double)d;
  for (size_t j = 0; j < d; j++) mean = mean > floors[j] ? mean : floors[j];
  for (size_t j = 0; j < d; j++) variances[j] = mean;
}

static gmmkl_status each_free(gmmkl_context *ctx, const double *counts, gk_floors floors,
                              const gk_mixture *m) {
  (void)counts;
  for (size_t c = 0; c < m->k; c++) GK_TRY(gk_apply_floors(ctx, m, c, gk_floors_of(floors, c)));
  return GMMKL_OK;
}

static gmmkl_status each_spherical(gmmkl_context *ctx, const double *counts, gk_floors floors,
                                   const gk_mixture *m) {
  for (size_t c = 0; c < m->k; c++)
    make_spherical(gk_covariance(m, c), m->d, gk_floors_of(floors, c));
  return each_free(ctx, counts, floors, m);
}

static gmmkl_status pooled(gmmkl_context *ctx, const double *counts, const double *floors,
                           bool spherical, const gk_mixture *m) {
  double total = 0;
  for (size_t c = 0; c < m->k; c++) total += counts[c];
  for (size_t i = 0; i < m->cells; i++) m->covariances[i] *= counts[0] / total;
  for (size_t c = 1; c < m->k; c++)
    gk_add_scaled(m->covariances, counts[c] / total, gk_covariance(m, c), m->cells);
  if (spherical) make_spherical(m->covariances, m->d, floors);
  GK_TRY(gk_apply_floors(ctx, m, 0, floors));
  for (size_t c = 1; c < m->k; c++) gk_covariance_copy(m, c, m, 0);
  return GMMKL_OK;
}

static gmmkl_status one_free(gmmkl_context *ctx, const double *counts, gk_floors floors,
                             const gk_mixture *m) {
  return pooled(ctx, counts, floors.variances, false, m);
}

static gmmkl_status one_spherical(gmmkl_context *ctx, const double *counts, gk_floors floors,
                                  const gk_mixture *m) {
  return pooled(ctx, counts, floors.variances, true, m);
}

// clang-format off
static size_t k_matrices(size_t k, size_t d) { return k * d * (d + 1) / 2; }
static size_t one_matrix(size_t k, size_t d) { (void)k; return k_matrices(1, d); }
static size_t k_diagonals(size_t k, size_t d) { return k * d; }
static size_t one_diagonal(size_t k, size_t d) { (void)k; return d; }
static size_t k_numbers(size_t k, size_t d) { (void)d; return k; }
static size_t one_number(size_t k, size_t d) { (void)k; (void)d; return 1; }
static size_t rows_for_each(size_t k, size_t d) { return k * (d + 1); }
static size_t rows_for_one(size_t k, size_t d) { return k + d; }

static const gk_family families[] = {
  {"VVV", "full",      GK_FULL,      false, true,  k_matrices,   rows_for_each, each_free},
  {"EEE", "full",      GK_FULL,      true,  false, one_matrix,   rows_for_one,  one_free},
  {"VVI", "diagonal",  GK_DIAGONAL,  false, true,  k_diagonals,  one_number,    each_free},
  {"EEI", "diagonal",  GK_DIAGONAL,  true,  false, one_diagonal, one_number,    one_free},
  {"VII", "spherical", GK_SPHERICAL, false, true,  k_numbers,    one_number,    each_spherical},
  {"EII", "spherical", GK_SPHERICAL, true,  false, one_number,   one_number,    one_spherical},
};
// clang-format on

const gk_family *gk_family_named(const char *name, bool shared) {
  for (const gk_family *family = families; family < families + GK_COUNT(families); family++)
    if (family->shared == shared && strcmp(family->name, name) == 0) return family;
  return NULL;
}

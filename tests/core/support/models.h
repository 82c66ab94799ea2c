/* Seeded models and data, which live in the context, and a density that shares no code with the
 * core. */
#ifndef TEST_MODELS_H
#define TEST_MODELS_H

#include "base/random.h"
#include "gmmkl.h"

double random_normal(gk_random *random);

/* `count` standard normal numbers. */
double *random_numbers(gmmkl_context *ctx, uint64_t seed, size_t count);

/* Well-conditioned components that overlap. */
gmmkl_model random_model(gmmkl_context *ctx, uint64_t seed, size_t k, size_t d, bool diagonal);

gmmkl_data random_data(gmmkl_context *ctx, uint64_t seed, const gmmkl_model *model, size_t rows);

/* Entry (i, j) of component c's covariance, in either storage. */
double covariance_at(const gmmkl_model *model, size_t c, size_t i, size_t j);

long double reference_log_density(const gmmkl_model *model, const double *point);

#endif

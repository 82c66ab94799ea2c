/* Sobol' points under GK_TILE independent scramblings, a block at a time. */
#ifndef GK_SOBOL_H
#define GK_SOBOL_H

#include "base/context.h"

#define GK_SOBOL_BLOCKS ((size_t)1 << 29U)

typedef struct {
  size_t d;
  const uint32_t *directions;
} gk_sobol;

gmmkl_status gk_sobol_new(gmmkl_context *ctx, size_t d, gk_sobol *sobol);

/* Writes block number `block` of the sequence that `seed` scrambles; row i belongs to scrambling
 * i % GK_TILE. Every point is uniform, and the first 2^m blocks are evenly spread. */
void gk_sobol_block(const gk_sobol *sobol, uint64_t seed, size_t block, double *out);

/* Writes up to a block of successive points of one sequence, under the digital shift that `seed`
 * names. */
void gk_sobol_run(const gk_sobol *sobol, uint64_t seed, size_t first, size_t rows, double *out);

#endif

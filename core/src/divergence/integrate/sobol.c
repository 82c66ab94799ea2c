#include "divergence/integrate/sobol.h"

#include "base/memory.h"
#include "base/random.h"
#include "kernels/kernels.h"

enum { BITS = 32, POINTS = GK_BLOCK / GK_TILE, POINT_BITS = 3 };

/* Primitive polynomials and first direction numbers for dimensions 2 to 53, from S. Joe and
 * F. Y. Kuo, "Constructing Sobol sequences with better two-dimensional projections" (2008), file
 * new-joe-kuo-6.21201. Their licence is in joe-kuo-licence.txt, beside this file. */
// clang-format off
static const struct {
  uint16_t polynomial;
  uint8_t first[8];
} table[] = {
  {3, {1}}, {7, {1, 3}},
  {11, {1, 3, 1}}, {13, {1, 1, 1}},
  {19, {1, 1, 3, 3}}, {25, {1, 3, 5, 13}},
  {37, {1, 1, 5, 5, 17}}, {41, {1, 1, 5, 5, 5}},
  {47, {1, 1, 7, 11, 19}}, {55, {1, 1, 5, 1, 1}},
  {59, {1, 1, 1, 3, 11}}, {61, {1, 3, 5, 5, 31}},
  {67, {1, 3, 3, 9, 7, 49}}, {91, {1, 1, 1, 15, 21, 21}},
  {97, {1, 3, 1, 13, 27, 49}}, {103, {1, 1, 1, 15, 7, 5}},
  {109, {1, 3, 1, 15, 13, 25}}, {115, {1, 1, 5, 5, 19, 61}},
  {131, {1, 3, 7, 11, 23, 15, 103}}, {137, {1, 3, 7, 13, 13, 15, 69}},
  {143, {1, 1, 3, 13, 7, 35, 63}}, {145, {1, 3, 5, 9, 1, 25, 53}},
  {157, {1, 3, 1, 13, 9, 35, 107}}, {167, {1, 3, 1, 5, 27, 61, 31}},
  {171, {1, 1, 5, 11, 19, 41, 61}}, {185, {1, 3, 5, 3, 3, 13, 69}},
  {191, {1, 1, 7, 13, 1, 19, 1}}, {193, {1, 3, 7, 5, 13, 19, 59}},
  {203, {1, 1, 3, 9, 25, 29, 41}}, {211, {1, 3, 5, 13, 23, 1, 55}},
  {213, {1, 3, 7, 3, 13, 59, 17}}, {229, {1, 3, 1, 3, 5, 53, 69}},
  {239, {1, 1, 5, 5, 23, 33, 13}}, {241, {1, 1, 7, 7, 1, 61, 123}},
  {247, {1, 1, 7, 9, 13, 61, 49}}, {253, {1, 3, 3, 5, 3, 55, 33}},
  {285, {1, 3, 1, 15, 31, 13, 49, 245}}, {299, {1, 3, 5, 15, 31, 59, 63, 97}},
  {301, {1, 3, 1, 11, 11, 11, 77, 249}}, {333, {1, 3, 1, 11, 27, 43, 71, 9}},
  {351, {1, 1, 7, 15, 21, 11, 81, 45}}, {355, {1, 3, 7, 3, 25, 31, 65, 79}},
  {357, {1, 3, 1, 1, 19, 11, 3, 205}}, {361, {1, 1, 5, 9, 19, 21, 29, 157}},
  {369, {1, 3, 7, 11, 1, 33, 89, 185}}, {391, {1, 3, 3, 3, 15, 9, 79, 71}},
  {397, {1, 3, 7, 11, 15, 39, 119, 27}}, {425, {1, 1, 3, 1, 11, 31, 97, 225}},
  {451, {1, 1, 1, 3, 23, 43, 57, 177}}, {463, {1, 3, 7, 7, 17, 17, 37, 71}},
  {487, {1, 3, 1, 5, 27, 63, 123, 213}}, {501, {1, 1, 3, 5, 11, 43, 53, 133}},
};
// clang-format on

static uint32_t reversed(uint32_t x, size_t bits) {
  static const uint32_t masks[] = {0x55555555, 0x33333333, 0x0F0F0F0F, 0x00FF00FF, 0x0000FFFF};
  for (size_t i = 0; i < GK_COUNT(masks); i++)
    x = ((x >> (1U << i)) & masks[i]) | ((x & masks[i]) << (1U << i));
  return x >> (BITS - bits);
}

/* Sobol's recurrence, on binary fractions whose first digit is in the lowest bit. */
static void tabled_directions(size_t row, uint32_t *v) {
  const uint32_t polynomial = table[row].polynomial;
  size_t degree = 1;
  while (polynomial >> (degree + 1)) degree++;
  for (size_t i = 0; i < degree; i++) v[i] = reversed(table[row].first[i], i + 1);
  for (size_t i = degree; i < BITS; i++) {
    v[i] = v[i - degree] << degree;
    for (size_t back = 1; back <= degree; back++)
      if ((polynomial >> (degree - back)) & 1U) v[i] ^= v[i - back];
  }
}

/* Any unit triangular matrix keeps its own coordinate perfectly stratified. */
static void arbitrary_directions(size_t j, uint32_t *v) {
  gk_random random = gk_random_stream(0, j);
  for (size_t i = 0; i < BITS; i++) {
    const uint32_t bit = UINT32_C(1) << i;
    v[i] = bit | (j == 0 ? 0 : (uint32_t)gk_random_bits(&random) & (bit - 1));
  }
}

gmmkl_status gk_sobol_new(gmmkl_context *ctx, size_t d, gk_sobol *sobol) {
  uint32_t *directions = GK_NEW(ctx, uint32_t, d * BITS);
  GK_TRY(ctx->status);
  for (size_t j = 0; j < d; j++)
    if (j >= 1 && j <= GK_COUNT(table))
      tabled_directions(j - 1, directions + j * BITS);
    else
      arbitrary_directions(j, directions + j * BITS);
  *sobol = (gk_sobol){d, directions};
  return GMMKL_OK;
}

void gk_sobol_block(const gk_sobol *sobol, uint64_t seed, size_t block, double *out) {
  gk_random random = {seed};
  for (size_t j = 0; j < sobol->d; j++) {
    const uint32_t *v = sobol->directions + j * BITS;
    uint32_t points[POINTS] = {0}, keys[2 * GK_TILE];
    for (size_t bit = 0; block >> bit; bit++)
      points[0] ^= v[POINT_BITS + bit] * (uint32_t)((block >> bit) & 1U);
    for (size_t bit = 0, half = 1; bit < POINT_BITS; bit++, half *= 2)
      for (size_t i = 0; i < half; i++) points[half + i] = points[i] ^ v[bit];
    for (size_t r = 0; r < GK_TILE; r++) {
      const uint64_t bits = gk_random_bits(&random);
      keys[r] = (uint32_t)bits;
      keys[GK_TILE + r] = (uint32_t)(bits >> 32U);
    }
    gk_kernels()->scramble(points, keys, out + j * GK_BLOCK);
  }
}

/* In the order of Gray's code, where each point differs from the last by one direction. */
void gk_sobol_run(const gk_sobol *sobol, uint64_t seed, size_t first, size_t rows, double *out) {
  gk_random random = {seed};
  uint8_t changes[GK_BLOCK] = {0};
  for (size_t i = 0; i < rows; i++)
    while (((first + i) >> changes[i]) & 1U) changes[i]++;
  for (size_t j = 0; j < sobol->d; j++) {
    uint32_t point = (uint32_t)gk_random_bits(&random), v[BITS] = {0};
    for (size_t bit = 0; (first + rows) >> bit; bit++) {
      v[bit] = reversed(sobol->directions[j * BITS + bit], BITS);
      if (((first ^ (first >> 1U)) >> bit) & 1U) point ^= v[bit];
    }
    for (size_t i = 0; i < rows; point ^= v[changes[i++]])
      out[j * GK_BLOCK + i] = ((double)point + 0.5) * 0x1p-32;
  }
}

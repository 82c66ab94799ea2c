/* Owen's nested scrambling, by a hash in which each bit depends only on the bits below it (Laine
 * and Karras' idea, with Vegdahl's multipliers). The loops have a fixed length and no branches, so
 * that compilers vectorise them. */

INLINE uint32_t swap_bits(uint32_t x, uint32_t mask, uint32_t shift) {
  return ((x & mask) << shift) | ((x >> shift) & mask);
}

INLINE uint32_t scrambled(uint32_t x, uint32_t key, uint32_t odd) {
  x ^= x * 0x3D20ADEAU;
  x = (x + key) * odd;
  x ^= x * 0x05526C56U;
  x ^= x * 0x53A22864U;
  x = swap_bits(swap_bits(swap_bits(x, 0x55555555U, 1), 0x33333333U, 2), 0x0F0F0F0FU, 4);
  return swap_bits(swap_bits(x, 0x00FF00FFU, 8), 0x0000FFFFU, 16);
}

KERNEL void scramble(const uint32_t *restrict points, const uint32_t *restrict keys,
                     double *restrict out) {
  for (size_t i = 0; i < GK_BLOCK / GK_TILE; i++)
    for (size_t r = 0; r < GK_TILE; r++) {
      const uint32_t bits = scrambled(points[i], keys[r], keys[GK_TILE + r] | 1U);
      out[i * GK_TILE + r] = (double)(int32_t)bits * 0x1p-32 + (0.5 + 0x1p-33);
    }
}

/* The vocabulary of vector_portable.h, for AVX2 with FMA. */
#include <immintrin.h>
#include <stdbool.h>
#include <stdint.h>

#define TARGET __attribute__((target("avx2,fma")))
#define LANES ((size_t)4)
typedef __m256d vec;

#define WORD static inline TARGET
WORD vec vset(double a) { return _mm256_set1_pd(a); }
WORD vec vload(const double *from) { return _mm256_loadu_pd(from); }
WORD void vstore(double *to, vec a) { _mm256_storeu_pd(to, a); }
WORD vec vadd(vec a, vec b) { return _mm256_add_pd(a, b); }
WORD vec vsub(vec a, vec b) { return _mm256_sub_pd(a, b); }
WORD vec vmul(vec a, vec b) { return _mm256_mul_pd(a, b); }
WORD vec vdiv(vec a, vec b) { return _mm256_div_pd(a, b); }
WORD vec vsqrt(vec a) { return _mm256_sqrt_pd(a); }
WORD vec vfma(vec a, vec b, vec c) { return _mm256_fmadd_pd(a, b, c); }
WORD vec vmax(vec a, vec b) { return _mm256_max_pd(a, b); }
WORD double vsum(vec a) {
  const __m128d pair = _mm_add_pd(_mm256_castpd256_pd128(a), _mm256_extractf128_pd(a, 1));
  return _mm_cvtsd_f64(_mm_add_sd(pair, _mm_unpackhi_pd(pair, pair)));
}
WORD vec vwhere_above(vec a, vec b, vec value) {
  return _mm256_and_pd(_mm256_cmp_pd(a, b, _CMP_GT_OQ), value);
}
WORD bool vany_above(vec a, vec b) { return _mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_GT_OQ)); }
WORD vec vadd_bits(vec a, vec b) { return (vec)_mm256_add_epi64((__m256i)a, (__m256i)b); }
WORD vec vsub_bits(vec a, vec b) { return (vec)_mm256_sub_epi64((__m256i)a, (__m256i)b); }
WORD vec vshift_to_exponent(vec a) { return (vec)_mm256_slli_epi64((__m256i)a, 52); }
WORD vec vshift_from_exponent(vec a) { return (vec)_mm256_srli_epi64((__m256i)a, 52); }

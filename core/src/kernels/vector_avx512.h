/* The vocabulary of vector_portable.h, for AVX-512F. */
#include <immintrin.h>
#include <stdbool.h>
#include <stdint.h>

#define TARGET __attribute__((target("avx512f,avx2,fma")))
#define LANES ((size_t)8)
typedef __m512d vec;

#define WORD static inline TARGET
WORD vec vset(double a) { return _mm512_set1_pd(a); }
WORD vec vload(const double *from) { return _mm512_loadu_pd(from); }
WORD void vstore(double *to, vec a) { _mm512_storeu_pd(to, a); }
WORD vec vadd(vec a, vec b) { return _mm512_add_pd(a, b); }
WORD vec vsub(vec a, vec b) { return _mm512_sub_pd(a, b); }
WORD vec vmul(vec a, vec b) { return _mm512_mul_pd(a, b); }
WORD vec vdiv(vec a, vec b) { return _mm512_div_pd(a, b); }
WORD vec vsqrt(vec a) { return _mm512_sqrt_pd(a); }
WORD vec vfma(vec a, vec b, vec c) { return _mm512_fmadd_pd(a, b, c); }
WORD vec vmax(vec a, vec b) { return _mm512_max_pd(a, b); }
WORD double vsum(vec a) { return _mm512_reduce_add_pd(a); }
WORD vec vwhere_above(vec a, vec b, vec value) {
  return _mm512_maskz_mov_pd(_mm512_cmp_pd_mask(a, b, _CMP_GT_OQ), value);
}
WORD bool vany_above(vec a, vec b) { return _mm512_cmp_pd_mask(a, b, _CMP_GT_OQ) != 0; }
WORD vec vadd_bits(vec a, vec b) { return (vec)_mm512_add_epi64((__m512i)a, (__m512i)b); }
WORD vec vsub_bits(vec a, vec b) { return (vec)_mm512_sub_epi64((__m512i)a, (__m512i)b); }
WORD vec vshift_to_exponent(vec a) { return (vec)_mm512_slli_epi64((__m512i)a, 52); }
WORD vec vshift_from_exponent(vec a) { return (vec)_mm512_srli_epi64((__m512i)a, 52); }

/* The vocabulary of vector_portable.h, for NEON on 64-bit Arm. */
#include <arm_neon.h>
#include <stdbool.h>
#include <stdint.h>

#define TARGET
#define LANES ((size_t)2)
typedef float64x2_t vec;

#define WORD static inline
WORD vec vset(double a) { return vdupq_n_f64(a); }
WORD vec vload(const double *from) { return vld1q_f64(from); }
WORD void vstore(double *to, vec a) { vst1q_f64(to, a); }
WORD vec vadd(vec a, vec b) { return vaddq_f64(a, b); }
WORD vec vsub(vec a, vec b) { return vsubq_f64(a, b); }
WORD vec vmul(vec a, vec b) { return vmulq_f64(a, b); }
WORD vec vdiv(vec a, vec b) { return vdivq_f64(a, b); }
WORD vec vsqrt(vec a) { return vsqrtq_f64(a); }
WORD vec vfma(vec a, vec b, vec c) { return vfmaq_f64(c, a, b); }
WORD vec vmax(vec a, vec b) { return vmaxnmq_f64(a, b); }
WORD double vsum(vec a) { return vaddvq_f64(a); }
WORD vec vwhere_above(vec a, vec b, vec value) {
  return vbslq_f64(vcgtq_f64(a, b), value, vset(0));
}
WORD bool vany_above(vec a, vec b) { return vmaxvq_u32((uint32x4_t)vcgtq_f64(a, b)) != 0; }
WORD vec vadd_bits(vec a, vec b) { return (vec)vaddq_u64((uint64x2_t)a, (uint64x2_t)b); }
WORD vec vsub_bits(vec a, vec b) { return (vec)vsubq_u64((uint64x2_t)a, (uint64x2_t)b); }
WORD vec vshift_to_exponent(vec a) { return (vec)vshlq_n_u64((uint64x2_t)a, 52); }
WORD vec vshift_from_exponent(vec a) { return (vec)vshrq_n_u64((uint64x2_t)a, 52); }

/* The vector vocabulary in plain C, one lane wide. The other vector_*.h files define the same. */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define TARGET
#define LANES ((size_t)1)
typedef double vec;

static inline vec vset(double a) { return a; }
static inline vec vload(const double *from) { return *from; }
static inline void vstore(double *to, vec a) { *to = a; }
static inline vec vadd(vec a, vec b) { return a + b; }
static inline vec vsub(vec a, vec b) { return a - b; }
static inline vec vmul(vec a, vec b) { return a * b; }
static inline vec vdiv(vec a, vec b) { return a / b; }
static inline vec vsqrt(vec a) { return sqrt(a); }
static inline vec vfma(vec a, vec b, vec c) { return a * b + c; }
static inline double vsum(vec a) { return a; }

/* Gives b if a is NaN. */
static inline vec vmax(vec a, vec b) { return a > b ? a : b; }

/* `value` where a > b, and 0 elsewhere. */
static inline vec vwhere_above(vec a, vec b, vec value) { return a > b ? value : 0; }
static inline bool vany_above(vec a, vec b) { return a > b; }

/* Integer operations on each lane's bits. */
static inline uint64_t bits_of(vec a) {
  uint64_t bits = 0;
  memcpy(&bits, &a, sizeof bits);
  return bits;
}
static inline vec from_bits(uint64_t bits) {
  vec a = 0;
  memcpy(&a, &bits, sizeof a);
  return a;
}
static inline vec vadd_bits(vec a, vec b) { return from_bits(bits_of(a) + bits_of(b)); }
static inline vec vsub_bits(vec a, vec b) { return from_bits(bits_of(a) - bits_of(b)); }
static inline vec vshift_to_exponent(vec a) { return from_bits(bits_of(a) << 52U); }
static inline vec vshift_from_exponent(vec a) { return from_bits(bits_of(a) >> 52U); }

/* Stands in for the compiler's header, so that the AVX-512 kernels run as portable code. */
#define SIMDE_ENABLE_NATIVE_ALIASES
#define SIMDE_NO_NATIVE
#include <simde/x86/avx512.h>

/* SIMDe 0.7 lacks this one. */
static inline double add_lanes(simde__m512d vector) {
  double lanes[8], sum = 0;
  simde_mm512_storeu_pd(lanes, vector);
  for (int i = 0; i < 8; i++) sum += lanes[i];
  return sum;
}
#undef _mm512_reduce_add_pd
#define _mm512_reduce_add_pd add_lanes

/* Otherwise the compiler would turn that code back into AVX-512. */
#define target(features)

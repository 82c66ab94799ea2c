/* Chooses the kernels at run time. */
#include "gmmkl.h"
#include "kernels/kernels.h"

const gk_kernel_set *gk_kernel_set_at(size_t index) {
#if defined(GK_X86_KERNELS)
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  if (avx2 && __builtin_cpu_supports("avx512f") && index-- == 0) return &gk_avx512_kernels;
  if (avx2 && index-- == 0) return &gk_avx2_kernels;
#elif defined(GK_NEON_KERNELS)
  if (index-- == 0) return &gk_neon_kernels;
#endif
  return index == 0 ? &gk_portable_kernels : NULL;
}

const char *gmmkl_instruction_set(void) { return gk_kernels()->name; }

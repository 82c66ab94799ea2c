/* Replaces the core's choice of kernels. */
#include "gmmkl.h"
#include "kernels/kernels.h"

const gk_kernel_set *gk_kernel_set_at(size_t index) {
  const gk_kernel_set *const sets[] = {&gk_avx512_kernels, &gk_portable_kernels};
  return index < 2 ? sets[index] : NULL;
}

const char *gmmkl_instruction_set(void) { return gk_avx512_kernels.name; }

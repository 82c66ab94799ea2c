#include "kernels/kernels.h"

#ifdef GK_X86_KERNELS
#include "kernels/vector_avx512.h"

#include "kernels/all.h"

const gk_kernel_set gk_avx512_kernels = KERNEL_SET("avx512");
#endif

#include "kernels/kernels.h"

#ifdef GK_X86_KERNELS
#include "kernels/vector_avx2.h"

#include "kernels/all.h"

const gk_kernel_set gk_avx2_kernels = KERNEL_SET("avx2");
#endif

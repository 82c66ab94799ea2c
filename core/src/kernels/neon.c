#include "kernels/kernels.h"

#ifdef GK_NEON_KERNELS
#include "kernels/vector_neon.h"

#include "kernels/all.h"

const gk_kernel_set gk_neon_kernels = KERNEL_SET("neon");
#endif

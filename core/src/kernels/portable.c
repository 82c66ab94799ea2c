#include "kernels/vector_portable.h"

#include "kernels/all.h"

const gk_kernel_set gk_portable_kernels = KERNEL_SET("portable");

/* Every kernel, for the vocabulary that was included first. */
#include <float.h>

#include "kernels/kernels.h"

/* R compiles at -O2, which by itself leaves a register tile's small loops rolled. */
#ifdef __GNUC__
#define INLINE static inline TARGET __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 12")
#else
#define INLINE static inline
#define UNROLL
#endif
#define KERNEL static TARGET

/* Tiles are this many vectors deep: enough to hide a fused operation's latency. */
#define DEPTH ((size_t)3)
#define UNROLLED(i, from, to) UNROLL for (size_t i = (from); (i) < (to); (i)++)
#define EACH(v) UNROLLED(v, 0, DEPTH)

#include "kernels/elementary.h"

#include "kernels/gaussian.h"
#include "kernels/panels.h"
#include "kernels/product.h"
#include "kernels/scramble.h"
#include "kernels/softmax.h"
#include "kernels/sums.h"

#include "kernels/factors.h"
#include "kernels/incomplete.h"
#include "kernels/listed.h"

#define KERNEL_SET(set_name)                                                                       \
  {                                                                                                \
    .name = (set_name), .log_gaussian_full = log_gaussian_full,                                    \
    .log_gaussian_diagonal = log_gaussian_diagonal, .affine = affine, .softmax = softmax,          \
    .log_sum_exp = log_sum_exp, .sum_of_logs = sum_of_logs, .add_sums = add_sums, .dot = dot,      \
    .add_scaled = add_scaled, .exp = exp_each, .log = log_each,                                    \
    .normal_quantile = normal_quantile_each, .diagonal_kl = diagonal_kl, .blend = blend,           \
    .scramble = scramble, .monomials = monomials, .add_inner_products = add_inner_products,        \
    .log_gaussian_listed = log_gaussian_listed, .add_listed_sums = add_listed_sums,                \
    .add_product = add_product, .solve_tile = solve_tile, .symmetric_times = symmetric_times,      \
    .subtract_outer = subtract_outer, .rotate = rotate, .reflect = reflect,                        \
    .log_sum_parabolas = log_sum_parabolas, .centre_or_zero = centre_or_zero,                      \
    .invert_panel = invert_panel,                                                                  \
  }

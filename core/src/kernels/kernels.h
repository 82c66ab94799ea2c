/* The hot loops. Each is written once, over the vocabulary of a vector_*.h file, and compiled once
 * per instruction set.
 *
 * A block holds up to GK_BLOCK rows, with variable j of row i at [j * GK_BLOCK + i]. Every `rows`
 * is a multiple of GK_TILE: pad with any finite values. Matrices are row-major. */
#ifndef GK_KERNELS_H
#define GK_KERNELS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GK_BLOCK ((size_t)192)
#define GK_TILE ((size_t)24)

/* A product takes this many of its inner terms at a time. */
#define GK_STRIP_LENGTH ((size_t)128)

/* Pairs of components are taken this many against the rest at a time. */
#define GK_PANEL ((size_t)8)

/* From this many variables on, sums are taken with vectors along a row instead of across rows. */
#define GK_WIDE ((size_t)8)

/* Log densities stop here, so that differences of them are never NaN. */
#define GK_LOWEST_LOG (-1e300)

/* exp() of less than this is 0, which keeps denormal numbers out of later products. */
#define GK_EXP_FLOOR (-600.0)

static inline size_t gk_padded(size_t rows) { return (rows + GK_TILE - 1) / GK_TILE * GK_TILE; }

/* The length of a row in row-major blocks and in sums. Entries past d are 0. */
static inline size_t gk_stride(size_t d) { return d < GK_WIDE ? d : (d + 7) / 8 * 8; }

/* The doubles of `scratch` that any kernel may use. */
static inline size_t gk_scratch_size(size_t d) { return GK_TILE * gk_stride(d) + 4096; }

/* top = max(top, values), over a fixed length, which lets compilers vectorise it at -O2. */
static inline void gk_raise_tile(const double *restrict values, double *restrict top) {
  for (size_t i = 0; i < GK_TILE; i++) top[i] = values[i] > top[i] ? values[i] : top[i];
}

/* Copies a block to rows of gk_stride(d). */
static inline void gk_transpose_block(const double *x, size_t d, size_t rows, double *by_row) {
  const size_t stride = gk_stride(d);
  for (size_t i = 0; i < rows; i += 4)
    for (size_t j = 0; j < d; j++) {
      const double *from = x + j * GK_BLOCK + i;
      double *to = by_row + i * stride + j;
      to[0] = from[0];
      to[stride] = from[1];
      to[2 * stride] = from[2];
      to[3 * stride] = from[3];
    }
}

/* One component's weighted sums of z = x - centre. */
typedef struct {
  const double *centre; /* gk_stride(d) */
  double *count;
  double *first;  /* gk_stride(d) */
  double *second; /* that many squares if diagonal, else that many rows of a lower triangle */
} gk_sums;

/* Diagonal Gaussians. */
typedef struct {
  size_t k, d;
  const double *means, *precisions, *log_dets;
} gk_diagonals;

/* A matrix with entry (i, j) at [i * down + j * across]. */
typedef struct {
  const double *at;
  size_t down, across;
} gk_strided;

/* Its part from entry (i, j) on. */
static inline gk_strided gk_from(gk_strided a, size_t i, size_t j) {
  return (gk_strided){a.at + i * a.down + j * a.across, a.down, a.across};
}

/* out += factor a b, where a is rows x inner, b is inner x columns, and neither overlaps `out`. */
typedef struct {
  double *out;
  size_t out_step; /* from row to row */
  size_t rows, columns, inner;
  double factor;
  gk_strided a, b;
  const double *starts; /* unless NULL, row i of `out` is first set to starts[i] */
} gk_product;

/* Rows `row` and `row` + 1, x and y, become cosine x + sine y and cosine y - sine x. */
typedef struct {
  size_t row;
  double cosine, sine;
} gk_rotation;

/* top + bend (r - vertex)^2. */
typedef struct {
  double top, vertex, bend;
} gk_parabola;

typedef struct {
  const char *name;

  /* out = offset - |whitener (x - mean)|^2 / 2, where the whitener is lower triangular (d x d) or
   * diagonal (d). */
  void (*log_gaussian_full)(const double *x, size_t d, size_t rows, const double *mean,
                            const double *whitener, double offset, double *scratch, double *out);
  void (*log_gaussian_diagonal)(const double *x, size_t d, size_t rows, const double *mean,
                                const double *whitener, double offset, double *out);

  /* out = shift + lower x, for blocks x and out that do not overlap. */
  void (*affine)(const double *x, size_t d, size_t rows, const double *lower, const double *shift,
                 double *out);

  /* `terms` is a block of k logarithms per row. Gives each row's largest as `top`, and the sum of
   * exp(term - top) as `total`. The terms become weight * exp(term - top) / total. */
  void (*softmax)(double *terms, size_t k, size_t rows, const double *weights, double *top,
                  double *total);
  void (*log_sum_exp)(const double *terms, size_t k, size_t rows, double *out);
  /* The same for terms that are parabolas, at a tile of radii. */
  void (*log_sum_parabolas)(const gk_parabola *terms, size_t k, const double *radii, double *out);

  /* The sum of the logarithms of at most GK_BLOCK values from 1 to 10,000. */
  double (*sum_of_logs)(const double *values, size_t rows);

  /* Adds rows with weights `r` to the sums. Below GK_WIDE variables x is a block; from there on it
   * is row-major, and rows too light to change the count's last bit are skipped. */
  void (*add_sums)(const double *x, size_t d, size_t rows, const double *r, bool diagonal,
                   double *scratch, const gk_sums *sums);

  /* The diagonal log density and the sums, for up to GK_BLOCK `members` of a row-major x with at
   * least GK_WIDE variables. Mean and whitener are padded as its rows are. `out` has room for a
   * whole tile. */
  void (*log_gaussian_listed)(const double *x, size_t d, const uint16_t *members, size_t count,
                              const double *mean, const double *whitener, double offset,
                              double *out);
  void (*add_listed_sums)(const double *x, size_t d, const uint16_t *members, size_t count,
                          const double *r, bool diagonal, double *scratch, const gk_sums *sums);

  /* The block z = x - mean, with 0 for a missing value. */
  void (*centre_or_zero)(const double *x, size_t d, size_t rows, const double *mean, double *z);

  /* Inverts GK_PANEL symmetric matrices from their lower triangles, and gives their log
   * determinants. Entry (i, j) of each is at [(i * d + j) * GK_PANEL + its number]. False unless
   * all are positive definite beyond rounding. */
  bool (*invert_panel)(double *a, size_t d, double *log_dets);

  /* Writes the block of 1, each z_i = x_i - origin_i, and then for each i the products z_i z_j with
   * j up to i, or only the square if diagonal. */
  void (*monomials)(const double *x, size_t d, size_t rows, const double *origin, bool diagonal,
                    double *out);

  /* out[i * b_count + j] += the sum over the rows of a_i b_j, for two blocks. 3 divides b_count. */
  void (*add_inner_products)(const double *a, size_t a_count, const double *b, size_t b_count,
                             size_t rows, double *out);

  /* The KL from each diagonal Gaussian a of a panel to each b of k others, at [b * GK_PANEL + a].
   * The panel holds GK_PANEL means and GK_PANEL variances per variable, then log determinants. */
  void (*diagonal_kl)(const double *panel, const gk_diagonals *others, double *out);

  /* out[a] = log of the sum over b of exp(log_weights[b] - costs[b * GK_PANEL + a]). */
  void (*blend)(const double *costs, const double *log_weights, size_t k, double *out);

  /* Fills a block's column with uniform numbers: row i * GK_TILE + r is point i under scrambling r.
   * Points are binary fractions, first digit in the lowest bit. `keys` are 2 * GK_TILE words. */
  void (*scramble)(const uint32_t *points, const uint32_t *keys, double *out);

  /* Any length will do. */
  double (*dot)(const double *a, const double *b, size_t length);
  void (*add_scaled)(double *to, double factor, const double *from, size_t length);
  void (*add_product)(const gk_product *product);

  /* Matrices here have rows that lie `step` apart. x = lower^-1 x, where x is d x GK_TILE. */
  void (*solve_tile)(const double *lower, size_t step, size_t d, double *x);

  /* out = a u, and a -= u p' + p u', for the lower triangle of a symmetric matrix. In these and the
   * next two, rows and vectors have room for a whole number of tiles, which may be overwritten. */
  void (*symmetric_times)(const double *a, size_t step, size_t d, const double *u, double *out);
  void (*subtract_outer)(double *a, size_t step, size_t d, const double *u, const double *p);

  /* a = a (I - u u'), with the rows rounded up to a multiple of 4, and u padded with zeros. */
  void (*reflect)(double *a, size_t step, size_t rows, const double *u, size_t length);
  void (*rotate)(double *a, size_t step, size_t columns, const gk_rotation *list, size_t count);

  /* Element by element; `out` may be `x`. Relative errors are below 4e-16 for exp (x up to 709) and
   * log (x normal and positive), and below 2e-15 for the normal quantile (x inside 0 to 1). */
  void (*exp)(const double *x, size_t rows, double *out);
  void (*log)(const double *x, size_t rows, double *out);
  void (*normal_quantile)(const double *x, size_t rows, double *out);
} gk_kernel_set;

/* The sets that this processor can run, fastest first and portable last. NULL past that. */
const gk_kernel_set *gk_kernel_set_at(size_t index);

static inline const gk_kernel_set *gk_kernels(void) { return gk_kernel_set_at(0); }

#if defined(__x86_64__) && defined(__GNUC__)
#define GK_X86_KERNELS
#include "base/windows_stack.h"
extern const gk_kernel_set gk_avx2_kernels, gk_avx512_kernels;
#elif defined(__aarch64__) && defined(__GNUC__)
#define GK_NEON_KERNELS
extern const gk_kernel_set gk_neon_kernels;
#endif
extern const gk_kernel_set gk_portable_kernels;

#endif

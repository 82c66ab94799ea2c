/* Products of a triangular matrix with a block: Gaussian log densities, and affine maps. */

#define BAND ((size_t)4)

INLINE void store_log_density(double *out, vec squares, double offset) {
  vstore(out, vmax(vfma(squares, vset(-0.5), vset(offset)), vset(GK_LOWEST_LOG)));
}

/* y = `height` rows of a lower triangle, from row `top`, times a tile whose variables lie `step`
 * apart. With BAND rows, the 12 sums, 3 inputs and 1 factor fill AVX2's 16 registers. */
INLINE void band_product(const double *lower, size_t d, size_t top, size_t height, const double *z,
                         size_t step, vec y[BAND][DEPTH]) {
  const double *band = lower + top * d;
  vec in[DEPTH];
  EACH(v) in[v] = vload(z + top * step + v * LANES);
  UNROLLED(r, 0, height)
    EACH(v) y[r][v] = vmul(vset(band[r * d + top]), in[v]);
  UNROLLED(j, 1, height) {
    EACH(v) in[v] = vload(z + (top + j) * step + v * LANES);
    UNROLLED(r, j, height)
      EACH(v) y[r][v] = vfma(vset(band[r * d + top + j]), in[v], y[r][v]);
  }
  for (size_t j = 0; j < top; j++) {
    EACH(v) in[v] = vload(z + j * step + v * LANES);
    UNROLLED(r, 0, height)
      EACH(v) y[r][v] = vfma(vset(band[r * d + j]), in[v], y[r][v]);
  }
}

INLINE void add_band_squares(const double *lower, size_t d, size_t top, size_t height,
                             const double *z, double *squares) {
  vec y[BAND][DEPTH];
  band_product(lower, d, top, height, z, DEPTH * LANES, y);
  EACH(v) {
    vec sum = vload(squares + v * LANES);
    UNROLLED(r, 0, height) sum = vfma(y[r][v], y[r][v], sum);
    vstore(squares + v * LANES, sum);
  }
}

KERNEL void log_gaussian_tiled(const double *x, size_t d, size_t rows, const double *mean,
                               const double *whitener, double offset, double *z, double *out) {
  for (size_t i = 0; i < rows; i += DEPTH * LANES) {
    for (size_t j = 0; j < d; j++) {
      const vec centre = vset(mean[j]);
      EACH(v)
        vstore(z + (j * DEPTH + v) * LANES, vsub(vload(x + j * GK_BLOCK + i + v * LANES), centre));
    }
    EACH(v) vstore(out + i + v * LANES, vset(0));
    /* The rows left over from whole bands are the first, which are the shortest. */
    for (size_t top = 0; top < d % BAND; top++) add_band_squares(whitener, d, top, 1, z, out + i);
    for (size_t top = d % BAND; top < d; top += BAND)
      add_band_squares(whitener, d, top, BAND, z, out + i);
    EACH(v) store_log_density(out + i + v * LANES, vload(out + i + v * LANES), offset);
  }
}

/* For a constant d below GK_WIDE, where a whole row fits in registers. */
INLINE void log_gaussian_small(const double *restrict x, size_t d, size_t rows,
                               const double *restrict mean, const double *restrict whitener,
                               double offset, double *restrict out) {
  for (size_t i = 0; i < rows; i += LANES) {
    vec z[GK_WIDE], squares = vset(0);
    UNROLLED(r, 0, d) {
      z[r] = vsub(vload(x + r * GK_BLOCK + i), vset(mean[r]));
      vec y = vmul(vset(whitener[r * d]), z[0]);
      UNROLLED(j, 1, r + 1) y = vfma(vset(whitener[r * d + j]), z[j], y);
      squares = r == 0 ? vmul(y, y) : vfma(y, y, squares);
    }
    store_log_density(out + i, squares, offset);
  }
}

KERNEL void log_gaussian_full(const double *x, size_t d, size_t rows, const double *mean,
                              const double *whitener, double offset, double *scratch, double *out) {
  switch (d) {
  case 1: log_gaussian_small(x, 1, rows, mean, whitener, offset, out); break;
  case 2: log_gaussian_small(x, 2, rows, mean, whitener, offset, out); break;
  case 3: log_gaussian_small(x, 3, rows, mean, whitener, offset, out); break;
  case 4: log_gaussian_small(x, 4, rows, mean, whitener, offset, out); break;
  case 5: log_gaussian_small(x, 5, rows, mean, whitener, offset, out); break;
  case 6: log_gaussian_small(x, 6, rows, mean, whitener, offset, out); break;
  case 7: log_gaussian_small(x, 7, rows, mean, whitener, offset, out); break;
  default: log_gaussian_tiled(x, d, rows, mean, whitener, offset, scratch, out);
  }
}

KERNEL void log_gaussian_diagonal(const double *x, size_t d, size_t rows, const double *mean,
                                  const double *whitener, double offset, double *out) {
  if (d == 1) {
    log_gaussian_small(x, 1, rows, mean, whitener, offset, out);
    return;
  }
  enum { DEEP = GK_TILE / LANES < 6 ? GK_TILE / LANES : 6 };
  for (size_t i = 0; i < rows; i += DEEP * LANES) {
    vec squares[DEEP];
    UNROLLED(v, 0, DEEP) squares[v] = vset(0);
    for (size_t j = 0; j < d; j++) {
      const vec centre = vset(mean[j]), scale = vset(whitener[j]);
      UNROLLED(v, 0, DEEP) {
        const vec y = vmul(vsub(vload(x + j * GK_BLOCK + i + v * LANES), centre), scale);
        squares[v] = vfma(y, y, squares[v]);
      }
    }
    UNROLLED(v, 0, DEEP) store_log_density(out + i + v * LANES, squares[v], offset);
  }
}

INLINE void store_band(const double *x, size_t d, size_t top, size_t height, const double *lower,
                       const double *shift, double *out) {
  vec y[BAND][DEPTH];
  band_product(lower, d, top, height, x, GK_BLOCK, y);
  UNROLLED(r, 0, height)
    EACH(v) vstore(out + (top + r) * GK_BLOCK + v * LANES, vadd(y[r][v], vset(shift[top + r])));
}

KERNEL void affine(const double *x, size_t d, size_t rows, const double *lower, const double *shift,
                   double *out) {
  for (size_t i = 0; i < rows; i += DEPTH * LANES) {
    for (size_t top = 0; top < d % BAND; top++) store_band(x + i, d, top, 1, lower, shift, out + i);
    for (size_t top = d % BAND; top < d; top += BAND)
      store_band(x + i, d, top, BAND, lower, shift, out + i);
  }
}

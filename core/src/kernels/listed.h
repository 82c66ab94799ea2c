/* Kernels for some rows of a row-major array, with vectors along a row. */

KERNEL void log_gaussian_listed(const double *x, size_t d, const uint16_t *members, size_t count,
                                const double *mean, const double *whitener, double offset,
                                double *out) {
  const size_t stride = gk_stride(d);
  for (size_t i = 0; i < count; i += BAND) {
    const double *row[BAND];
    vec squares[BAND];
    UNROLLED(r, 0, BAND) {
      row[r] = x + members[i + r < count ? i + r : i] * stride;
      squares[r] = vset(0);
    }
    for (size_t j = 0; j < d; j += LANES) {
      const vec centre = vload(mean + j), scale = vload(whitener + j);
      UNROLLED(r, 0, BAND) {
        const vec y = vmul(vsub(vload(row[r] + j), centre), scale);
        squares[r] = vfma(y, y, squares[r]);
      }
    }
    UNROLLED(r, 0, BAND) {
      const double term = offset - 0.5 * vsum(squares[r]);
      out[i + r] = term > GK_LOWEST_LOG ? term : GK_LOWEST_LOG;
    }
  }
}

KERNEL void add_listed_sums(const double *x, size_t d, const uint16_t *members, size_t count,
                            const double *r, bool diagonal, double *scratch, const gk_sums *sums) {
  kept_rows kept;
  double sum = 0;
  kept.count = count;
  for (size_t i = 0; i < count; i++) {
    kept.row[i] = x + members[i] * gk_stride(d);
    sum += kept.weight[i] = r[i];
  }
  *sums->count += sum;
  add_kept_rows(&kept, d, diagonal, scratch, sums);
}

/* Kernels for rows with missing values. */

KERNEL void centre_or_zero(const double *x, size_t d, size_t rows, const double *mean, double *z) {
  for (size_t j = 0; j < d; j++)
    for (size_t i = j * GK_BLOCK; i < j * GK_BLOCK + rows; i += LANES) {
      const vec difference = vsub(vload(x + i), vset(mean[j]));
      vstore(z + i, vwhere_above(vmul(difference, difference), vset(-1), difference));
    }
}

#define ENTRY(i, j) (a + ((i)*d + (j)) * GK_PANEL)

/* Leaves Cholesky's factor with the reciprocals of its diagonal. */
INLINE bool factor_lanes(double *a, size_t d, double *log_dets) {
  vec log_det = vset(0);
  for (size_t j = 0; j < d; j++) {
    vec pivot = vload(ENTRY(j, j)), scale;
    const vec least = vfma(pivot, vset(4 * DBL_EPSILON), vset(DBL_MIN));
    for (size_t t = 0; t < j; t++)
      pivot = vsub(pivot, vmul(vload(ENTRY(j, t)), vload(ENTRY(j, t))));
    if (vany_above(vset(1), vwhere_above(pivot, least, vset(2)))) return false;
    log_det = vadd(log_det, vlog(pivot));
    vstore(ENTRY(j, j), scale = vdiv(vset(1), vsqrt(pivot)));
    for (size_t i = j + 1; i < d; i++) {
      vec sum = vset(0);
      for (size_t t = 0; t < j; t++) sum = vfma(vload(ENTRY(i, t)), vload(ENTRY(j, t)), sum);
      vstore(ENTRY(i, j), vmul(vsub(vload(ENTRY(i, j)), sum), scale));
    }
  }
  vstore(log_dets, log_det);
  return true;
}

/* From that factor to its inverse W, and then to W'W. No entry is replaced before its last use. */
INLINE void invert_lanes(double *a, size_t d) {
  for (size_t i = 1; i < d; i++)
    for (size_t j = 0; j < i; j++) {
      vec sum = vset(0);
      for (size_t t = j; t < i; t++) sum = vfma(vload(ENTRY(i, t)), vload(ENTRY(t, j)), sum);
      vstore(ENTRY(i, j), vmul(sum, vsub(vset(0), vload(ENTRY(i, i)))));
    }
  for (size_t i = 0; i < d; i++)
    for (size_t j = 0; j <= i; j++) {
      vec sum = vset(0);
      for (size_t t = i; t < d; t++) sum = vfma(vload(ENTRY(t, i)), vload(ENTRY(t, j)), sum);
      vstore(ENTRY(i, j), sum);
      vstore(ENTRY(j, i), sum);
    }
}

KERNEL bool invert_panel(double *a, size_t d, double *log_dets) {
  for (size_t lane = 0; lane < GK_PANEL; lane += LANES) {
    if (!factor_lanes(a + lane, d, log_dets + lane)) return false;
    invert_lanes(a + lane, d);
  }
  return true;
}

/* A panel of GK_PANEL components against many others, with vectors across the panel. */

/* A tile has 8 sums, or 4 where a vector is a single number. */
#define ACROSS (LANES < GK_PANEL ? (size_t)2 : (size_t)1)
#define DOWN (LANES == 1 ? (size_t)2 : 8 / ACROSS)

/* Means are subtracted before squaring. Expanding the square would make this a matrix product, but
 * would lose the digits of models far from the origin. */
INLINE void diagonal_kl_tile(const double *panel, size_t d, const double *means,
                             const double *precisions, const double *log_dets, size_t height,
                             double *out) {
  vec sum[DOWN][ACROSS];
  UNROLLED(b, 0, height)
    UNROLLED(v, 0, ACROSS) sum[b][v] = vset(0);
  for (size_t j = 0; j < d; j++, panel += 2 * GK_PANEL) {
    vec mean[ACROSS], variance[ACROSS];
    UNROLLED(v, 0, ACROSS) {
      mean[v] = vload(panel + v * LANES);
      variance[v] = vload(panel + GK_PANEL + v * LANES);
    }
    UNROLLED(b, 0, height) {
      const vec centre = vset(means[b * d + j]), precision = vset(precisions[b * d + j]);
      UNROLLED(v, 0, ACROSS) {
        const vec gap = vsub(mean[v], centre);
        sum[b][v] = vfma(vfma(gap, gap, variance[v]), precision, sum[b][v]);
      }
    }
  }
  UNROLLED(b, 0, height)
    UNROLLED(v, 0, ACROSS) {
      const vec log_ratio = vsub(vset(log_dets[b]), vload(panel + v * LANES));
      const vec twice = vadd(vsub(sum[b][v], vset((double)d)), log_ratio);
      vstore(out + b * GK_PANEL + v * LANES, vmax(vset(0), vmul(vset(0.5), twice)));
    }
}

KERNEL void diagonal_kl(const double *panel, size_t d, const double *means,
                        const double *precisions, const double *log_dets, size_t k, double *out) {
  for (size_t a = 0; a < GK_PANEL; a += ACROSS * LANES) {
    size_t b = 0;
    for (; b + DOWN <= k; b += DOWN)
      diagonal_kl_tile(panel + a, d, means + b * d, precisions + b * d, log_dets + b, DOWN,
                       out + b * GK_PANEL + a);
    for (; b < k; b++)
      diagonal_kl_tile(panel + a, d, means + b * d, precisions + b * d, log_dets + b, 1,
                       out + b * GK_PANEL + a);
  }
}

KERNEL void blend(const double *costs, const double *log_weights, size_t k, double *out) {
  for (size_t a = 0; a < GK_PANEL; a += ACROSS * LANES) {
    vec top[ACROSS], total[ACROSS];
    UNROLLED(v, 0, ACROSS) {
      top[v] = vset(GK_LOWEST_LOG);
      total[v] = vset(0x1p-1000);
    }
    for (size_t b = 0; b < k; b++)
      UNROLLED(v, 0, ACROSS)
        top[v] =
            vmax(vsub(vset(log_weights[b]), vload(costs + b * GK_PANEL + a + v * LANES)), top[v]);
    for (size_t b = 0; b < k; b++)
      UNROLLED(v, 0, ACROSS) {
        const vec term = vsub(vset(log_weights[b]), vload(costs + b * GK_PANEL + a + v * LANES));
        total[v] = vadd(total[v], vexp(vsub(term, top[v])));
      }
    UNROLLED(v, 0, ACROSS) vstore(out + a + v * LANES, vadd(top[v], vlog(total[v])));
  }
}

/* A panel of GK_PANEL components against many others, with vectors across the panel. */

/* A tile has 8 sums, or 4 where a vector is a single number. */
#define ACROSS (LANES < GK_PANEL ? (size_t)2 : (size_t)1)
#define DOWN (LANES == 1 ? (size_t)2 : 8 / ACROSS)

/* Sums precision (variance + gap^2) over the variables. */
INLINE void diagonal_kl_tile(const double *panel, const gk_diagonals *to, size_t top, size_t height,
                             double *out) {
  const size_t d = to->d;
  const double *means = to->means + top * d, *precisions = to->precisions + top * d;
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
  UNROLLED(b, 0, height) {
    const vec log_det = vset(to->log_dets[top + b]), rest = vset(-0.5 * (double)d);
    UNROLLED(v, 0, ACROSS) {
      const vec squares = vfma(sum[b][v], vset(0.5), rest);
      const vec kl = vfma(vsub(log_det, vload(panel + v * LANES)), vset(0.5), squares);
      vstore(out + (top + b) * GK_PANEL + v * LANES, vmax(vset(0), kl));
    }
  }
}

KERNEL void diagonal_kl(const double *panel, const gk_diagonals *to, double *out) {
  for (size_t a = 0; a < GK_PANEL; a += ACROSS * LANES) {
    size_t b = 0;
    for (; b + DOWN <= to->k; b += DOWN) diagonal_kl_tile(panel + a, to, b, DOWN, out + a);
    for (; b < to->k; b++) diagonal_kl_tile(panel + a, to, b, 1, out + a);
  }
}

KERNEL void blend(const double *costs, const double *log_weights, size_t k, double *out) {
  enum { BATCH = 16 };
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
    for (size_t from = 0; from < k; from += BATCH) {
      const size_t count = k - from < BATCH ? k - from : BATCH;
      exp_parts parts[BATCH][ACROSS];
      for (size_t b = from; b < from + count; b++)
        UNROLLED(v, 0, ACROSS) {
          const vec term = vsub(vset(log_weights[b]), vload(costs + b * GK_PANEL + a + v * LANES));
          parts[b - from][v] = begin_exp(vsub(term, top[v]));
        }
      for (size_t b = 0; b < count; b++)
        UNROLLED(v, 0, ACROSS) total[v] = vadd(total[v], finish_exp(parts[b][v]));
    }
    UNROLLED(v, 0, ACROSS) vstore(out + a + v * LANES, vadd(top[v], vlog(total[v])));
  }
}

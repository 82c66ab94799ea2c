/* From the components' log densities to the mixture's, and to the posterior. */

INLINE void largest_terms(const double *terms, size_t k, vec top[DEPTH]) {
  EACH(v) top[v] = vload(terms + v * LANES);
  for (size_t c = 1; c < k; c++)
    EACH(v) top[v] = vmax(vload(terms + c * GK_BLOCK + v * LANES), top[v]);
}

KERNEL void softmax(double *terms, size_t k, size_t rows, const double *weights, double *top,
                    double *total) {
  double scale[GK_BLOCK];
  exp_parts parts[GK_BLOCK / LANES];
  for (size_t i = 0; i < rows; i += DEPTH * LANES) {
    vec largest[DEPTH];
    largest_terms(terms + i, k, largest);
    EACH(v) vstore(top + i + v * LANES, largest[v]);
    EACH(v) vstore(total + i + v * LANES, vset(0));
  }
  for (double *term = terms; term < terms + k * GK_BLOCK; term += GK_BLOCK) {
    for (size_t i = 0; i < rows; i += LANES)
      parts[i / LANES] = begin_exp(vsub(vload(term + i), vload(top + i)));
    for (size_t i = 0; i < rows; i += LANES) {
      const vec share = finish_exp(parts[i / LANES]);
      vstore(term + i, share);
      vstore(total + i, vadd(vload(total + i), share));
    }
  }
  for (size_t i = 0; i < rows; i += LANES)
    vstore(scale + i, vdiv(vload(weights + i), vload(total + i)));
  for (double *term = terms; term < terms + k * GK_BLOCK; term += GK_BLOCK)
    for (size_t i = 0; i < rows; i += DEPTH * LANES)
      EACH(v)
        vstore(term + i + v * LANES,
               vmul(vload(term + i + v * LANES), vload(scale + i + v * LANES)));
}

KERNEL void log_sum_exp(const double *terms, size_t k, size_t rows, double *out) {
  for (size_t i = 0; i < rows; i += DEPTH * LANES) {
    vec top[DEPTH], total[DEPTH];
    largest_terms(terms + i, k, top);
    EACH(v) total[v] = vset(0);
    for (size_t c = 0; c < k; c++)
      EACH(v)
        total[v] = vadd(total[v], vexp(vsub(vload(terms + c * GK_BLOCK + i + v * LANES), top[v])));
    EACH(v) vstore(out + i + v * LANES, vadd(top[v], vlog(total[v])));
  }
}

INLINE vec parabola_at(gk_parabola term, vec r) {
  const vec away = vsub(r, vset(term.vertex));
  return vfma(vmul(vset(term.bend), away), away, vset(term.top));
}

KERNEL void log_sum_parabolas(const gk_parabola *terms, size_t k, const double *radii,
                              double *out) {
  for (size_t i = 0; i < GK_TILE; i += DEPTH * LANES) {
    vec r[DEPTH], top[DEPTH], total[DEPTH];
    EACH(v) {
      r[v] = vload(radii + i + v * LANES);
      top[v] = vset(GK_LOWEST_LOG);
      total[v] = vset(0);
    }
    for (size_t c = 0; c < k; c++)
      EACH(v) top[v] = vmax(parabola_at(terms[c], r[v]), top[v]);
    for (size_t c = 0; c < k; c++)
      EACH(v) total[v] = vadd(total[v], vexp(vsub(parabola_at(terms[c], r[v]), top[v])));
    EACH(v) vstore(out + i + v * LANES, vadd(top[v], vlog(total[v])));
  }
}

/* A lane's product has at most 64 factors, so it stays below 1e256. */
KERNEL double sum_of_logs(const double *values, size_t rows) {
  vec product[DEPTH], sum = vset(0);
  EACH(v) product[v] = vset(1);
  for (size_t i = 0; i < rows; i += DEPTH * LANES)
    EACH(v) product[v] = vmul(product[v], vload(values + i + v * LANES));
  EACH(v) sum = vadd(sum, vlog(product[v]));
  return vsum(sum);
}

/* The inner loops of Cholesky's factorisation and of the symmetric eigenproblem. */

KERNEL void solve_tile(const double *lower, size_t step, size_t d, double *x) {
  for (size_t i = 0; i < GK_TILE; i += STRIP)
    for (size_t r = 0; r < d; r++) {
      vec rest[DEPTH];
      EACH(v) rest[v] = vload(x + r * GK_TILE + i + v * LANES);
      for (size_t j = 0; j < r; j++)
        EACH(v)
          rest[v] =
              vfma(vset(-lower[r * step + j]), vload(x + j * GK_TILE + i + v * LANES), rest[v]);
      EACH(v) vstore(x + r * GK_TILE + i + v * LANES, vdiv(rest[v], vset(lower[r * step + r])));
    }
}

KERNEL void symmetric_times(const double *a, size_t step, size_t d, const double *u, double *out) {
  for (size_t i = 0; i < d; i++, a += step) {
    vec sum = vset(0);
    size_t j = 0;
    for (; j + LANES <= i; j += LANES) {
      sum = vfma(vload(a + j), vload(u + j), sum);
      vstore(out + j, vfma(vload(a + j), vset(u[i]), vload(out + j)));
    }
    double rest = a[i] * u[i];
    for (; j < i; j++) {
      rest += a[j] * u[j];
      out[j] += a[j] * u[i];
    }
    out[i] = vsum(sum) + rest;
  }
}

KERNEL void subtract_outer(double *a, size_t step, size_t d, const double *u, const double *p) {
  for (size_t i = 0; i < d; i++, a += step) {
    const vec own_u = vset(-u[i]), own_p = vset(-p[i]);
    for (size_t j = 0; j <= i; j += LANES)
      vstore(a + j, vfma(own_u, vload(p + j), vfma(own_p, vload(u + j), vload(a + j))));
  }
}

/* Most rotations begin with the row on which the last one ended, which stays in registers. */
KERNEL void rotate(double *a, size_t step, size_t columns, const gk_rotation *list, size_t count) {
  for (double *strip = a; strip < a + columns; strip += STRIP)
    for (const gk_rotation *r = list; r < list + count;) {
      size_t row = r->row;
      vec upper[DEPTH];
      EACH(v) upper[v] = vload(strip + row * step + v * LANES);
      for (; r < list + count && r->row == row; r++, row++) {
        const vec cosine = vset(r->cosine), sine = vset(r->sine), minus = vset(-r->sine);
        EACH(v) {
          const vec lower = vload(strip + (row + 1) * step + v * LANES);
          vstore(strip + row * step + v * LANES, vfma(cosine, upper[v], vmul(sine, lower)));
          upper[v] = vfma(minus, upper[v], vmul(cosine, lower));
        }
      }
      EACH(v) vstore(strip + row * step + v * LANES, upper[v]);
    }
}

/* BAND rows at a time, so that their sums overlap. */
KERNEL void reflect(double *a, size_t step, size_t rows, const double *u, size_t length) {
  for (size_t i = 0; i < rows; i += BAND, a += BAND * step) {
    vec along[BAND];
    UNROLLED(r, 0, BAND) along[r] = vset(0);
    for (size_t j = 0; j < length; j += LANES)
      UNROLLED(r, 0, BAND) along[r] = vfma(vload(a + r * step + j), vload(u + j), along[r]);
    UNROLLED(r, 0, BAND) along[r] = vset(-vsum(along[r]));
    for (size_t j = 0; j < length; j += LANES) {
      const vec part = vload(u + j);
      UNROLLED(r, 0, BAND) vstore(a + r * step + j, vfma(along[r], part, vload(a + r * step + j)));
    }
  }
}

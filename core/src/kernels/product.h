/* The product of two matrices of any layout. A strip of the right one is copied to the stack, where
 * it stays in the first cache while the left one streams past. */

#define STRIP (DEPTH * LANES)

/* AVX-512 has twice the registers, and needs twice the rows to keep its loads ahead. */
#define TALL (LANES == 8 ? 2 * BAND : BAND)

INLINE void pack_strip(gk_strided b, size_t length, size_t width, double factor, double *strip) {
  if (b.across == 1 && width == STRIP) {
    for (size_t t = 0; t < length; t++)
      EACH(v)
        vstore(strip + t * STRIP + v * LANES,
               vmul(vset(factor), vload(b.at + t * b.down + v * LANES)));
    return;
  }
  for (size_t t = 0; width < STRIP && t < length; t++)
    EACH(v) vstore(strip + t * STRIP + v * LANES, vset(0));
  size_t j = 0;
  for (; j + BAND <= width; j += BAND)
    for (size_t t = 0; t < length; t++)
      UNROLLED(r, 0, BAND)
        strip[t * STRIP + j + r] = factor * b.at[t * b.down + (j + r) * b.across];
  for (; j < width; j++)
    for (size_t t = 0; t < length; t++)
      strip[t * STRIP + j] = factor * b.at[t * b.down + j * b.across];
}

INLINE void add_product_tile(gk_strided a, size_t height, const double *strip, size_t length,
                             size_t width, const double *starts, double *out, size_t out_step) {
  vec tile[TALL][DEPTH], in[DEPTH];
  UNROLLED(r, 0, height)
    EACH(v) tile[r][v] = vset(starts ? starts[r] : 0);
  for (size_t t = 0; t < length; t++) {
    EACH(v) in[v] = vload(strip + t * STRIP + v * LANES);
    UNROLLED(r, 0, height)
      EACH(v) tile[r][v] = vfma(vset(a.at[r * a.down + t * a.across]), in[v], tile[r][v]);
  }
  UNROLLED(r, 0, height) {
    double edge[STRIP], *row = out + r * out_step;
    if (width == STRIP && starts) {
      EACH(v) vstore(row + v * LANES, tile[r][v]);
    } else if (width == STRIP) {
      EACH(v) vstore(row + v * LANES, vadd(vload(row + v * LANES), tile[r][v]));
    } else {
      EACH(v) vstore(edge + v * LANES, tile[r][v]);
      for (size_t j = 0; j < width; j++) row[j] = starts ? edge[j] : row[j] + edge[j];
    }
  }
}

/* The strip of b that starts at (t, j), against every row of a. */
INLINE void add_strip(const gk_product *p, size_t t, size_t j, double *strip) {
  const size_t length = p->inner - t < GK_STRIP_LENGTH ? p->inner - t : GK_STRIP_LENGTH,
               width = p->columns - j < STRIP ? p->columns - j : STRIP;
  const double *starts = t == 0 ? p->starts : NULL;
  pack_strip(gk_from(p->b, t, j), length, width, p->factor, strip);
  size_t i = 0;
  for (; i + TALL <= p->rows; i += TALL)
    add_product_tile(gk_from(p->a, i, t), TALL, strip, length, width, starts ? starts + i : NULL,
                     p->out + i * p->out_step + j, p->out_step);
  for (; TALL > BAND && i + BAND <= p->rows; i += BAND)
    add_product_tile(gk_from(p->a, i, t), BAND, strip, length, width, starts ? starts + i : NULL,
                     p->out + i * p->out_step + j, p->out_step);
  for (; i < p->rows; i++)
    add_product_tile(gk_from(p->a, i, t), 1, strip, length, width, starts ? starts + i : NULL,
                     p->out + i * p->out_step + j, p->out_step);
}

KERNEL void add_product(const gk_product *p) {
  double strip[GK_STRIP_LENGTH * STRIP];
  for (size_t t = 0; t < p->inner; t += GK_STRIP_LENGTH)
    for (size_t j = 0; j < p->columns; j += STRIP) add_strip(p, t, j, strip);
}

/* Both factors run along the block's rows, so the vectors do too, and are summed at the end. */
INLINE void add_inner_tile(const double *a, size_t height, const double *b, size_t rows,
                           double *out, size_t out_step) {
  vec tile[BAND][DEPTH], in[DEPTH];
  UNROLLED(r, 0, height)
    EACH(v) tile[r][v] = vset(0);
  for (size_t i = 0; i < rows; i += LANES) {
    EACH(v) in[v] = vload(b + v * GK_BLOCK + i);
    UNROLLED(r, 0, height) {
      const vec factor = vload(a + r * GK_BLOCK + i);
      EACH(v) tile[r][v] = vfma(factor, in[v], tile[r][v]);
    }
  }
  UNROLLED(r, 0, height)
    EACH(v) out[r * out_step + v] += vsum(tile[r][v]);
}

KERNEL void add_inner_products(const double *a, size_t a_count, const double *b, size_t b_count,
                               size_t rows, double *out) {
  size_t r = 0;
  for (; r + BAND <= a_count; r += BAND)
    for (size_t j = 0; j < b_count; j += DEPTH)
      add_inner_tile(a + r * GK_BLOCK, BAND, b + j * GK_BLOCK, rows, out + r * b_count + j,
                     b_count);
  for (; r < a_count; r++)
    for (size_t j = 0; j < b_count; j += DEPTH)
      add_inner_tile(a + r * GK_BLOCK, 1, b + j * GK_BLOCK, rows, out + r * b_count + j, b_count);
}

KERNEL void monomials(const double *x, size_t d, size_t rows, const double *origin, bool diagonal,
                      double *out) {
  double *z = out + GK_BLOCK, *next = z + d * GK_BLOCK;
  for (size_t i = 0; i < rows; i += LANES) vstore(out + i, vset(1));
  for (size_t a = 0; a < d; a++) {
    const vec centre = vset(origin[a]);
    for (size_t i = a * GK_BLOCK; i < a * GK_BLOCK + rows; i += STRIP)
      EACH(v) vstore(z + i + v * LANES, vsub(vload(x + i + v * LANES), centre));
    for (size_t b = diagonal ? a : 0; b <= a; b++, next += GK_BLOCK)
      for (size_t i = 0; i < rows; i += STRIP)
        EACH(v)
          vstore(next + i + v * LANES, vmul(vload(z + a * GK_BLOCK + i + v * LANES),
                                            vload(z + b * GK_BLOCK + i + v * LANES)));
  }
}

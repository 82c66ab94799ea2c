/* The product of two matrices of any layout. A strip of the right one is copied to the stack, where
 * it stays in the first cache while the left one streams past. */

#define STRIP (DEPTH * LANES)
enum { STRIP_LENGTH = 128 };

INLINE void pack_strip(gk_strided b, size_t length, size_t width, double factor, double *strip) {
  for (size_t t = 0; t < length; t++, strip += STRIP) {
    const double *row = b.at + t * b.down;
    if (b.across == 1 && width == STRIP)
      EACH(v) vstore(strip + v * LANES, vmul(vset(factor), vload(row + v * LANES)));
    else
      for (size_t j = 0; j < STRIP; j++) strip[j] = j < width ? factor * row[j * b.across] : 0;
  }
}

INLINE void add_product_tile(gk_strided a, size_t height, const double *strip, size_t length,
                             size_t width, double *out, size_t out_step) {
  vec tile[BAND][DEPTH], in[DEPTH];
  UNROLLED(r, 0, height)
    EACH(v) tile[r][v] = vset(0);
  for (size_t t = 0; t < length; t++) {
    EACH(v) in[v] = vload(strip + t * STRIP + v * LANES);
    UNROLLED(r, 0, height)
      EACH(v) tile[r][v] = vfma(vset(a.at[r * a.down + t * a.across]), in[v], tile[r][v]);
  }
  UNROLLED(r, 0, height) {
    double edge[STRIP], *row = out + r * out_step;
    if (width == STRIP) {
      EACH(v) vstore(row + v * LANES, vadd(vload(row + v * LANES), tile[r][v]));
    } else {
      EACH(v) vstore(edge + v * LANES, tile[r][v]);
      for (size_t j = 0; j < width; j++) row[j] += edge[j];
    }
  }
}

KERNEL void add_product(const gk_product *p) {
  double strip[STRIP_LENGTH * STRIP];
  for (size_t t = 0; t < p->inner; t += STRIP_LENGTH)
    for (size_t j = 0; j < p->columns; j += STRIP) {
      const size_t length = p->inner - t < STRIP_LENGTH ? p->inner - t : STRIP_LENGTH,
                   width = p->columns - j < STRIP ? p->columns - j : STRIP;
      pack_strip(gk_from(p->b, t, j), length, width, p->factor, strip);
      size_t i = 0;
      for (; i + BAND <= p->rows; i += BAND)
        add_product_tile(gk_from(p->a, i, t), BAND, strip, length, width,
                         p->out + i * p->out_step + j, p->out_step);
      for (; i < p->rows; i++)
        add_product_tile(gk_from(p->a, i, t), 1, strip, length, width, p->out + i * p->out_step + j,
                         p->out_step);
    }
}

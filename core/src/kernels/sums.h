/* The M-step's sums of r, r z and r z z', with z = x - centre. */

/* ---- Few variables: vectors run across rows ---- */

/* Rows `top` to `end` - 1 of the triangle, and their first moments; both bounds are constants. */
INLINE void add_triangle_rows(const double *x, size_t d, size_t rows, const double *r, size_t top,
                              size_t end, const gk_sums *sums) {
  vec first[GK_WIDE], second[GK_WIDE][GK_WIDE], centre[GK_WIDE];
  UNROLLED(a, 0, end) {
    centre[a] = vset(sums->centre[a]);
    first[a] = vset(0);
    UNROLLED(b, 0, a + 1) second[a][b] = vset(0);
  }
  for (size_t i = 0; i < rows; i += LANES) {
    vec z[GK_WIDE];
    UNROLLED(a, 0, end) z[a] = vsub(vload(x + a * GK_BLOCK + i), centre[a]);
    UNROLLED(a, top, end) {
      const vec weighted = vmul(vload(r + i), z[a]);
      first[a] = vadd(first[a], weighted);
      UNROLLED(b, 0, a + 1) second[a][b] = vfma(weighted, z[b], second[a][b]);
    }
  }
  UNROLLED(a, top, end) {
    sums->first[a] += vsum(first[a]);
    UNROLLED(b, 0, a + 1) sums->second[a * d + b] += vsum(second[a][b]);
  }
}

KERNEL void add_narrow_full(const double *x, size_t d, size_t rows, const double *r,
                            const gk_sums *sums) {
  if (d == 2) add_triangle_rows(x, d, rows, r, 0, 2, sums);
  if (d > 2) add_triangle_rows(x, d, rows, r, 0, 3, sums);
  if (d > 3) add_triangle_rows(x, d, rows, r, 3, 4, sums);
  if (d > 4) add_triangle_rows(x, d, rows, r, 4, 5, sums);
  if (d > 5) add_triangle_rows(x, d, rows, r, 5, 6, sums);
  if (d > 6) add_triangle_rows(x, d, rows, r, 6, 7, sums);
}

KERNEL void add_narrow_diagonal(const double *x, size_t d, size_t rows, const double *r,
                                const gk_sums *sums) {
  for (size_t j = 0; j < d; j++) {
    const vec centre = vset(sums->centre[j]);
    vec first[DEPTH], second[DEPTH];
    EACH(v) first[v] = second[v] = vset(0);
    for (size_t i = 0; i < rows; i += DEPTH * LANES)
      EACH(v) {
        const vec z = vsub(vload(x + j * GK_BLOCK + i + v * LANES), centre);
        const vec weighted = vmul(vload(r + i + v * LANES), z);
        first[v] = vadd(first[v], weighted);
        second[v] = vfma(weighted, z, second[v]);
      }
    sums->first[j] += vsum(vadd(vadd(first[0], first[1]), first[2]));
    sums->second[j] += vsum(vadd(vadd(second[0], second[1]), second[2]));
  }
}

/* ---- Many variables: vectors run along a row, so light rows can be left out ---- */

typedef struct {
  size_t count;
  const double *row[GK_BLOCK + 1];
  double weight[GK_BLOCK + GK_TILE];
} kept_rows;

/* All the rows that one block can drop weigh less than the rounding of the count. */
INLINE void keep_heavy_rows(const double *x, size_t stride, size_t rows, const double *r,
                            double count, kept_rows *kept) {
  const double negligible = count * 0x1p-61;
  size_t found = 0;
  for (size_t i = 0; i < rows; i++) {
    kept->row[found] = x + i * stride;
    kept->weight[found] = r[i];
    found += r[i] > negligible;
  }
  kept->count = found;
}

INLINE void add_diagonal_columns(const kept_rows *kept, size_t j, size_t vectors,
                                 const gk_sums *sums) {
  vec centre[4], first[4], second[4];
  UNROLLED(v, 0, vectors) {
    centre[v] = vload(sums->centre + j + v * LANES);
    first[v] = second[v] = vset(0);
  }
  for (size_t i = 0; i < kept->count; i++)
    UNROLLED(v, 0, vectors) {
      const vec z = vsub(vload(kept->row[i] + j + v * LANES), centre[v]);
      const vec weighted = vmul(vset(kept->weight[i]), z);
      first[v] = vadd(first[v], weighted);
      second[v] = vfma(weighted, z, second[v]);
    }
  UNROLLED(v, 0, vectors) {
    const size_t at = j + v * LANES;
    vstore(sums->first + at, vadd(vload(sums->first + at), first[v]));
    vstore(sums->second + at, vadd(vload(sums->second + at), second[v]));
  }
}

KERNEL void add_wide_diagonal(const kept_rows *kept, size_t d, const gk_sums *sums) {
  size_t left = (d + LANES - 1) / LANES, j = 0;
  /* A tile of fewer than three vectors waits on its own sums. */
  for (; left >= 4 && left != 6 && left != 9; left -= 4, j += 4 * LANES)
    add_diagonal_columns(kept, j, 4, sums);
  for (; left >= 3; left -= 3, j += 3 * LANES) add_diagonal_columns(kept, j, 3, sums);
  if (left == 2) add_diagonal_columns(kept, j, 2, sums);
  if (left == 1) add_diagonal_columns(kept, j, 1, sums);
}

/* Writes y = sqrt(r) z for some columns of `count` rows from `from`, and sums r z on the way. */
INLINE void pack_columns(const kept_rows *kept, size_t from, size_t count, size_t j, size_t vectors,
                         size_t stride, double *y, const gk_sums *sums) {
  vec centre[4], first[4];
  UNROLLED(v, 0, vectors) {
    centre[v] = vload(sums->centre + j + v * LANES);
    first[v] = vload(sums->first + j + v * LANES);
  }
  for (size_t i = 0; i < count; i++) {
    const vec root = vset(kept->weight[from + i]);
    const double *row = kept->row[from + i] + j;
    UNROLLED(v, 0, vectors) {
      const vec scaled = vmul(root, vsub(vload(row + v * LANES), centre[v]));
      vstore(y + i * stride + j + v * LANES, scaled);
      first[v] = vfma(root, scaled, first[v]);
    }
  }
  UNROLLED(v, 0, vectors) vstore(sums->first + j + v * LANES, first[v]);
}

/* One register tile of y'y: BAND rows from `top`, and `vectors` vectors of columns from j. */
INLINE void add_outer_tile(const double *y, size_t count, size_t stride, size_t top, size_t j,
                           size_t vectors, double *second) {
  vec tile[BAND][DEPTH], in[DEPTH];
  UNROLLED(r, 0, BAND)
    UNROLLED(v, 0, vectors) tile[r][v] = vload(second + (top + r) * stride + j + v * LANES);
  for (const double *row = y; row < y + count * stride; row += stride) {
    UNROLLED(v, 0, vectors) in[v] = vload(row + j + v * LANES);
    UNROLLED(r, 0, BAND)
      UNROLLED(v, 0, vectors) tile[r][v] = vfma(vset(row[top + r]), in[v], tile[r][v]);
  }
  UNROLLED(r, 0, BAND)
    UNROLLED(v, 0, vectors) vstore(second + (top + r) * stride + j + v * LANES, tile[r][v]);
}

KERNEL void add_outer_products(const double *y, size_t count, size_t d, double *second) {
  const size_t stride = gk_stride(d);
  for (size_t top = 0; top < d; top += BAND) {
    size_t left = (top + BAND + LANES - 1) / LANES, j = 0;
    /* A tile one vector wide waits on its own sums, so four vectors go as two and two. */
    for (; left == 3 || left > 4; left -= 3, j += 3 * LANES)
      add_outer_tile(y, count, stride, top, j, 3, second);
    for (; left >= 2; left -= 2, j += 2 * LANES)
      add_outer_tile(y, count, stride, top, j, 2, second);
    if (left) add_outer_tile(y, count, stride, top, j, 1, second);
  }
}

KERNEL void add_wide_full(kept_rows *kept, size_t d, double *y, const gk_sums *sums) {
  const size_t stride = gk_stride(d), in_cache = 3072 / stride;
  const size_t batch = in_cache > GK_TILE ? in_cache : GK_TILE;
  vstore(kept->weight + kept->count, vset(0));
  for (size_t i = 0; i < kept->count; i += LANES)
    vstore(kept->weight + i, vsqrt(vload(kept->weight + i)));
  for (size_t from = 0; from < kept->count; from += batch) {
    const size_t count = kept->count - from < batch ? kept->count - from : batch;
    size_t j = 0;
    for (; j + 4 * LANES <= stride; j += 4 * LANES)
      pack_columns(kept, from, count, j, 4, stride, y, sums);
    for (; j + 2 * LANES <= stride; j += 2 * LANES)
      pack_columns(kept, from, count, j, 2, stride, y, sums);
    if (j < stride) pack_columns(kept, from, count, j, 1, stride, y, sums);
    add_outer_products(y, count, d, sums->second);
  }
}

INLINE void add_kept_rows(kept_rows *kept, size_t d, bool diagonal, double *scratch,
                          const gk_sums *sums) {
  if (diagonal)
    add_wide_diagonal(kept, d, sums);
  else
    add_wide_full(kept, d, scratch, sums);
}

KERNEL void add_sums(const double *x, size_t d, size_t rows, const double *r, bool diagonal,
                     double *scratch, const gk_sums *sums) {
  vec count[DEPTH];
  EACH(v) count[v] = vset(0);
  for (size_t i = 0; i < rows; i += DEPTH * LANES)
    EACH(v) count[v] = vadd(count[v], vload(r + i + v * LANES));
  *sums->count += vsum(vadd(vadd(count[0], count[1]), count[2]));

  if (d < GK_WIDE) {
    (diagonal || d == 1 ? add_narrow_diagonal : add_narrow_full)(x, d, rows, r, sums);
    return;
  }
  kept_rows kept;
  keep_heavy_rows(x, gk_stride(d), rows, r, *sums->count, &kept);
  add_kept_rows(&kept, d, diagonal, scratch, sums);
}

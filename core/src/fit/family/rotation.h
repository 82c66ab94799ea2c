/* Plane rotations: a becomes cosine a + sine b, and b becomes cosine b - sine a. */
#ifndef GK_ROTATION_H
#define GK_ROTATION_H

#include <stddef.h>

/* Two at a time, which compilers vectorise at -O2. */
static inline void gk_rotate_rows(double *restrict a, double *restrict b, size_t d, double cosine,
                                  double sine) {
  size_t j = 0;
  for (; j + 1 < d; j += 2) {
    const double a0 = a[j], a1 = a[j + 1], b0 = b[j], b1 = b[j + 1];
    a[j] = cosine * a0 + sine * b0;
    a[j + 1] = cosine * a1 + sine * b1;
    b[j] = cosine * b0 - sine * a0;
    b[j + 1] = cosine * b1 - sine * a1;
  }
  if (j == d) return;
  const double last = a[j];
  a[j] = cosine * last + sine * b[j];
  b[j] = cosine * b[j] - sine * last;
}

/* Rows a and b of a symmetric matrix, and its columns with them. */
static inline void gk_rotate_symmetric(double *s, size_t d, size_t a, size_t b, double cosine,
                                       double sine) {
  double *first = s + a * d, *second = s + b * d;
  gk_rotate_rows(first, second, d, cosine, sine);
  const double aa = cosine * first[a] + sine * first[b], ab = cosine * first[b] - sine * first[a],
               bb = cosine * second[b] - sine * second[a];
  first[a] = aa;
  first[b] = second[a] = ab;
  second[b] = bb;
  for (size_t j = 0; j < d; j++) {
    s[j * d + a] = first[j];
    s[j * d + b] = second[j];
  }
}

#endif

/* Symmetric eigenproblems: Householder reflections to a tridiagonal matrix, then QR steps with
 * Wilkinson's shift. Throughout, the input equals basis' T basis. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "linalg/linalg.h"

/* A smaller problem takes microseconds, and is reported as a whole. */
enum { POLLED = 16 };

typedef struct {
  size_t d;
  double *basis, *diagonal, *beside; /* beside[i] joins i and i + 1 */
} tridiagonal;

/* Turns the first `length` entries of `u` into the vector of a reflection I - u u' that sends them
 * to their last position, and returns what lands there. */
static double make_reflection(double *u, size_t length) {
  const double last = u[length - 1], others = gk_dot(u, u, length - 1);
  if (others < DBL_MIN) {
    memset(u, 0, length * sizeof(double));
    return last;
  }
  const double image = -copysign(sqrt(others + last * last), last);
  const double scale = 1 / sqrt(image * (image - last));
  u[length - 1] -= image;
  for (size_t j = 0; j < length; j++) u[j] *= scale;
  return image;
}

/* Row i of `a` is left holding the reflection that cleared it. */
static gmmkl_status reduce(gmmkl_context *ctx, double *a, double *p, tridiagonal *t) {
  const size_t d = t->d;
  for (size_t i = d - 1; i > 0; i--) {
    double *u = a + i * d;
    t->diagonal[i] = u[i];
    t->beside[i - 1] = make_reflection(u, i);
    for (size_t j = 0; j < i; j++) p[j] = gk_dot(a + j * d, u, i);
    gk_add_scaled(p, -0.5 * gk_dot(p, u, i), u, i);
    for (size_t j = 0; j < i; j++) {
      gk_add_scaled(a + j * d, -u[j], p, i);
      gk_add_scaled(a + j * d, -p[j], u, i);
    }
    if (d >= POLLED) GK_TRY(gk_poll(ctx, 6 * (double)(i * i)));
  }
  t->diagonal[0] = a[0];
  return GMMKL_OK;
}

static gmmkl_status form_basis(gmmkl_context *ctx, const double *reflections, tridiagonal *t) {
  const size_t d = t->d;
  memset(t->basis, 0, d * d * sizeof(double));
  for (size_t i = 0; i < d; i++) t->basis[i * d + i] = 1;
  for (size_t i = 1; i < d; i++) {
    const double *u = reflections + i * d;
    for (size_t j = 0; j < i; j++)
      gk_add_scaled(t->basis + j * d, -gk_dot(t->basis + j * d, u, i), u, i);
    if (d >= POLLED) GK_TRY(gk_poll(ctx, 4 * (double)(i * i)));
  }
  return GMMKL_OK;
}

/* Two entries at a time, which compilers turn into vector operations at -O2. */
static inline void rotate_rows(double *restrict upper, double *restrict lower, size_t d, double c,
                               double s) {
  size_t j = 0;
  for (; j + 2 <= d; j += 2) {
    const double above[] = {upper[j], upper[j + 1]}, below[] = {lower[j], lower[j + 1]};
    for (size_t i = 0; i < 2; i++) upper[j + i] = c * above[i] + s * below[i];
    for (size_t i = 0; i < 2; i++) lower[j + i] = c * below[i] - s * above[i];
  }
  if (j == d) return;
  const double above = upper[j];
  upper[j] = c * above + s * lower[j];
  lower[j] = c * lower[j] - s * above;
}

/* The matrix is scaled, so squares cannot overflow, and slow hypot() is needed only if they vanish.
 */
static inline double length_of(double x, double y) {
  const double square = x * x + y * y;
  return square > 1e-290 ? sqrt(square) : hypot(x, y);
}

/* Chases the bulge from row `first` down to row `last`. */
static void qr_step(tridiagonal *t, size_t first, size_t last) {
  double *a = t->diagonal, *b = t->beside;
  const double half = 0.5 * (a[last - 1] - a[last]), edge = b[last - 1];
  const double shift = a[last] - edge * (edge / (half + copysign(length_of(half, edge), half)));
  double x = a[first] - shift, bulge = b[first];
  for (size_t i = first; i < last; i++) {
    const double length = length_of(x, bulge);
    const double c = length > 0 ? x / length : 1, s = length > 0 ? bulge / length : 0;
    if (i > first) b[i - 1] = length;
    const double mixed = s * (a[i + 1] - a[i]) + 2 * c * b[i];
    a[i] += s * mixed;
    a[i + 1] -= s * mixed;
    x = b[i] = c * mixed - b[i];
    if (i + 1 < last) {
      bulge = s * b[i + 1];
      b[i + 1] *= c;
    }
    rotate_rows(t->basis + i * t->d, t->basis + (i + 1) * t->d, t->d, c, s);
  }
}

static bool joined(const tridiagonal *t, size_t i) {
  const double size = fabs(t->diagonal[i]) + fabs(t->diagonal[i + 1]);
  return fabs(t->beside[i]) > 0.5 * DBL_EPSILON * size + 1e-150;
}

static gmmkl_status diagonalise(gmmkl_context *ctx, tridiagonal *t) {
  enum { MOST_STEPS = 60 }; /* convergence is cubic: this only guarantees an end */
  for (size_t last = t->d - 1; last > 0; last--)
    for (size_t step = 0; step < MOST_STEPS && joined(t, last - 1); step++) {
      size_t first = last - 1;
      while (first > 0 && joined(t, first - 1)) first--;
      qr_step(t, first, last);
      if (t->d >= POLLED) GK_TRY(gk_poll(ctx, 6 * (double)((last - first) * t->d)));
    }
  return GMMKL_OK;
}

static void sort_pairs(tridiagonal *t) {
  for (size_t i = 0; i + 1 < t->d; i++) {
    size_t least = i;
    for (size_t j = i + 1; j < t->d; j++)
      if (t->diagonal[j] < t->diagonal[least]) least = j;
    if (least == i) continue;
    const double value = t->diagonal[least];
    t->diagonal[least] = t->diagonal[i];
    t->diagonal[i] = value;
    rotate_rows(t->basis + i * t->d, t->basis + least * t->d, t->d, 0, 1);
  }
}

gmmkl_status gk_eigen(gmmkl_context *ctx, double *a, size_t d, double *values) {
  const gk_mark mark = gk_mark_now(ctx);
  double *work = GK_NEW(ctx, double, d * d + 2 * d);
  GK_TRY(ctx->status);
  /* Scaled to at most 1, so that squares neither overflow nor vanish. */
  double scale = DBL_MIN;
  for (size_t i = 0; i < d * d; i++) scale = fabs(a[i]) > scale ? fabs(a[i]) : scale;
  for (size_t i = 0; i < d * d; i++) work[i] = a[i] / scale;
  tridiagonal t = {d, a, values, work + d * d};
  GK_TRY(reduce(ctx, work, work + d * d + d, &t));
  GK_TRY(form_basis(ctx, work, &t));
  GK_TRY(diagonalise(ctx, &t));
  sort_pairs(&t);
  for (size_t i = 0; i < d; i++) values[i] *= scale;
  gk_release(ctx, mark);
  return gk_poll(ctx, d < POLLED ? 10 * (double)(d * d * d) : 0);
}

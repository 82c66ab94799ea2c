/* Symmetric eigenproblems: Householder reflections to a tridiagonal matrix, then QR steps with
 * Wilkinson's shift. Throughout, the input equals basis' T basis. */
#include <float.h>
#include <math.h>

#include "base/memory.h"
#include "linalg/linalg.h"

/* A smaller problem takes microseconds, and is reported as a whole. */
enum { POLLED = 16 };

/* The rotations of about this many steps are applied together, while a strip of the basis stays in
 * the cache. */
enum { BATCH = 24 };

typedef struct {
  size_t d, step;                    /* the matrices' rows are padded */
  double *basis, *diagonal, *beside; /* beside[i] joins i and i + 1 */
  gk_rotation *rotations;            /* that the basis has yet to undergo */
  size_t pending;
} tridiagonal;

/* Turns the first `length` entries of `u` into the vector of a reflection I - u u' that sends them
 * to their last position, and returns what lands there. */
static double make_reflection(double *u, size_t length) {
  const double last = u[length - 1], others = gk_dot(u, u, length - 1);
  if (others < DBL_MIN) {
    gk_zero(u, length);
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
    double *u = a + i * t->step;
    t->diagonal[i] = u[i];
    gk_zero(u + i, t->step - i);
    t->beside[i - 1] = make_reflection(u, i);
    gk_kernels()->symmetric_times(a, t->step, i, u, p);
    gk_add_scaled(p, -0.5 * gk_dot(p, u, i), u, i);
    gk_kernels()->subtract_outer(a, t->step, i, u, p);
    if (d >= POLLED) GK_TRY(gk_poll(ctx, 4 * (double)(i * i)));
  }
  t->diagonal[0] = a[0];
  return GMMKL_OK;
}

/* A band of rows stays in the cache while the reflections pass. */
static gmmkl_status form_basis(gmmkl_context *ctx, const double *reflections, tridiagonal *t) {
  enum { BAND = 8 };
  const size_t d = t->d, step = t->step;
  for (size_t i = 0; i < d; i++) t->basis[i * step + i] = 1;
  for (size_t top = 0; top < d; top += BAND) {
    for (size_t i = top + 1; i < d; i++)
      gk_kernels()->reflect(t->basis + top * step, step, gk_min(BAND, i - top),
                            reflections + i * step, i);
    if (d >= POLLED) GK_TRY(gk_poll(ctx, 2 * (double)(BAND * d * (d - top))));
  }
  return GMMKL_OK;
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
    t->rotations[t->pending++] = (gk_rotation){i, c, s};
  }
}

static bool joined(const tridiagonal *t, size_t i) {
  const double size = fabs(t->diagonal[i]) + fabs(t->diagonal[i + 1]);
  return fabs(t->beside[i]) > 0.5 * DBL_EPSILON * size + 1e-150;
}

static gmmkl_status rotate_basis(gmmkl_context *ctx, tridiagonal *t) {
  const size_t count = t->pending;
  gk_kernels()->rotate(t->basis, t->step, t->d, t->rotations, count);
  t->pending = 0;
  return t->d >= POLLED ? gk_poll(ctx, 6 * (double)(count * t->d)) : GMMKL_OK;
}

static gmmkl_status diagonalise(gmmkl_context *ctx, tridiagonal *t) {
  enum { MOST_STEPS = 60 }; /* convergence is cubic: this only guarantees an end */
  for (size_t last = t->d - 1; last > 0; last--)
    for (size_t step = 0; step < MOST_STEPS && joined(t, last - 1); step++) {
      size_t first = last - 1;
      while (first > 0 && joined(t, first - 1)) first--;
      qr_step(t, first, last);
      if (t->pending > (BATCH - 1) * t->d) GK_TRY(rotate_basis(ctx, t));
    }
  return rotate_basis(ctx, t);
}

/* Uses up the diagonal. */
static void write_in_order(tridiagonal *t, double scale, double *vectors, double *values) {
  for (size_t i = 0; i < t->d; i++) {
    const size_t least = gk_position_of_least(t->diagonal, t->d);
    values[i] = scale * t->diagonal[least];
    t->diagonal[least] = INFINITY;
    gk_copy(vectors + i * t->d, t->basis + least * t->step, t->d);
  }
}

gmmkl_status gk_eigen(gmmkl_context *ctx, double *a, size_t d, double *values) {
  const gk_mark mark = gk_mark_now(ctx);
  const size_t step = gk_padded(d);
  double *work = GK_NEW(ctx, double, (2 * d + 6) * step);
  gk_rotation *rotations = GK_NEW(ctx, gk_rotation, BATCH * d);
  GK_TRY(ctx->status);
  /* Scaled to at most 1, so that squares neither overflow nor vanish. */
  double scale = DBL_MIN;
  for (size_t i = 0; i < d * d; i++) scale = fabs(a[i]) > scale ? fabs(a[i]) : scale;
  for (size_t i = 0; i < d; i++)
    for (size_t j = 0; j <= i; j++) work[i * step + j] = a[i * d + j] / scale;
  double *vectors = work + d * step; /* three, and then the basis with three rows to spare */
  tridiagonal t = {d, step, vectors + 3 * step, vectors + step, vectors + 2 * step, rotations, 0};
  GK_TRY(reduce(ctx, work, vectors, &t));
  GK_TRY(form_basis(ctx, work, &t));
  GK_TRY(diagonalise(ctx, &t));
  write_in_order(&t, scale, a, values);
  gk_release(ctx, mark);
  return gk_poll(ctx, d < POLLED ? 10 * (double)(d * d * d) : 0);
}

/* Families whose covariances are D' diag(v) D, with an axis in each row of D. Sweeps of plane
 * rotations turn the axes, a rule sets the variances along them, and each lowers the cost.
 *
 * The floor along an axis a is a' F a. It turns with the axis, which the rotations do not foresee.
 * So a result that rests on a floor must beat that of a second try, in which no rotation
 * lifts a floor above the variance along it. */
#include <math.h>

#include "base/memory.h"
#include "fit/family/projection.h"
#include "fit/family/rotation.h"
#include "linalg/linalg.h"

/* Sweeps converge fast, and EM's next step has to turn the axes again. So another sweep is made
 * only while the last one lowered the cost by more than this. */
static const double WORTH_A_SWEEP = 1e-3;
static const double NEGLIGIBLE = 1e-26; /* a gain that moves nothing by more than 1e-13 */
enum { MOST_SWEEPS = 8 };

typedef struct {
  gk_projection *p;
  size_t k, d;
  size_t stride;   /* between the components' axes: 0 if they are common */
  double *axes;    /* D */
  double *turned;  /* each D S D' */
  double *work;    /* d * d */
  gk_variances on; /* the axes */
} frame;

void gk_volumes_near(const gk_projection *p, double *volumes) {
  const gk_mixture *near = p->near;
  for (size_t c = 0; c < p->m->k; c++)
    volumes[c] = near ? exp((near->log_dets[c] - near->log_dets[0]) / (double)near->d) : 1;
}

static gmmkl_status new_frame(gmmkl_context *ctx, gk_projection *p, size_t stride, frame *f) {
  const size_t k = p->m->k, d = p->m->d, cells = p->m->diagonal ? 0 : d * d;
  double *numbers = GK_NEW(ctx, double, k * (3 * d + 1 + cells + stride) + 2 * cells);
  GK_TRY(ctx->status);
  *f = (frame){p, k, d, stride, .turned = numbers + k * (3 * d + 1)};
  f->on = (gk_variances){
      k, d, p->shares, numbers, numbers + k * d, numbers + 2 * k * d, numbers + 3 * k * d};
  f->work = f->turned + k * cells;
  f->axes = f->work + cells;
  gk_volumes_near(p, f->on.volumes);
  return GMMKL_OK;
}

gmmkl_status gk_project_on_columns(gmmkl_context *ctx, gk_projection *p) {
  const gk_mark mark = gk_mark_now(ctx);
  gk_mixture *m = p->m;
  frame f;
  GK_TRY(new_frame(ctx, p, 0, &f));
  for (size_t c = 0; c < m->k; c++)
    for (size_t j = 0, i = c * m->d; j < m->d; j++, i++) {
      f.on.floors[i] = gk_floors_of(p->floors, c)[j];
      f.on.spreads[i] = fmax(m->covariances[i], GK_LEAST_SHARE * f.on.floors[i]);
    }
  f.on.variances = m->covariances;
  p->rule(&f.on);
  gk_release(ctx, mark);
  for (size_t c = 0; c < m->k; c++) GK_TRY(gk_apply_floors(ctx, m, c, gk_floors_of(p->floors, c)));
  return GMMKL_OK;
}

static gmmkl_status turn_scatters(gmmkl_context *ctx, frame *f) {
  for (size_t c = 0; c < f->k; c++)
    GK_TRY(gk_congruence(ctx, f->axes + c * f->stride, gk_covariance(f->p->m, c), f->d, f->work,
                         f->turned + c * f->d * f->d));
  return GMMKL_OK;
}

/* A shape that components share pairs their axes from the shortest to the longest. */
static void sort_axes(frame *f, size_t c) {
  const size_t d = f->d;
  double *spreads = f->on.spreads + c * d, *floors = f->on.floors + c * d;
  double *axes = f->axes + c * f->stride, *turned = f->turned + c * d * d;
  for (size_t i = 1; i < d; i++)
    for (size_t b = i, a = i - 1;
         b > 0 && fmax(spreads[a], floors[a]) > fmax(spreads[b], floors[b]); b--, a--) {
      const double spread = spreads[a], least = floors[a];
      spreads[a] = spreads[b];
      floors[a] = floors[b];
      spreads[b] = spread;
      floors[b] = least;
      gk_rotate_rows(axes + a * d, axes + b * d, d, 0, 1);
      gk_rotate_symmetric(turned, d, a, b, 0, 1);
    }
}

static void set_variances(frame *f, bool sorting) {
  const size_t d = f->d;
  for (size_t c = 0; c < f->k; c++) {
    const double *scatter = gk_covariance(f->p->m, c), *floors = gk_floors_of(f->p->floors, c);
    for (size_t a = 0; a < d; a++) {
      const double *axis = f->axes + c * f->stride + a * d;
      double least = 0, own = 0;
      for (size_t j = 0; j < d; j++) {
        least += axis[j] * axis[j] * floors[j];
        own += axis[j] * axis[j] * scatter[j * (d + 1)];
      }
      const double spread = f->turned[c * d * d + a * (d + 1)],
                   visible = GK_LEAST_SHARE * (own + least);
      f->on.floors[c * d + a] = least;
      f->on.spreads[c * d + a] = spread > visible ? spread : visible;
    }
    if (f->stride && sorting) sort_axes(f, c);
  }
  f->p->rule(&f->on);
}

typedef struct {
  size_t from, to; /* the components that have these axes */
  size_t a, b;
} plane;

static bool keeps_floors(const frame *f, plane at, double cosine, double sine) {
  const size_t d = f->d;
  const double *a = f->axes + at.from * f->stride + at.a * d, *b = a + (at.b - at.a) * d;
  for (size_t c = at.from; c < at.to; c++) {
    const double *floors = gk_floors_of(f->p->floors, c), *v = f->on.variances + c * d;
    double first = 0, second = 0;
    for (size_t j = 0; j < d; j++) {
      const double x = cosine * a[j] + sine * b[j], y = cosine * b[j] - sine * a[j];
      first += x * x * floors[j];
      second += y * y * floors[j];
    }
    if (first > (1 + GK_LEAST_SHARE) * v[at.a] || second > (1 + GK_LEAST_SHARE) * v[at.b])
      return false;
  }
  return true;
}

/* For the present variances, turning by the angle u lowers the cost by
 * along (cos 2u - 1) + across sin 2u. Takes the best angle, and returns that gain. */
static double turn(frame *f, plane at, bool wary) {
  const size_t d = f->d, a = at.a, b = at.b;
  double along = 0, across = 0;
  for (size_t c = at.from; c < at.to; c++) {
    const double *s = f->turned + c * d * d, *v = f->on.variances + c * d;
    const double weight = f->on.shares[c] * (1 / v[b] - 1 / v[a]);
    along += weight * 0.5 * (s[a * (d + 1)] - s[b * (d + 1)]);
    across += weight * s[a * d + b];
  }
  if (across * across <= NEGLIGIBLE * along) return 0;
  const double length = sqrt(along * along + across * across), far = length + fabs(along);
  const double scale = 1 / sqrt(2 * length * far), near = across * scale;
  const double cosine = along < 0 ? near : far * scale, sine = along < 0 ? far * scale : near;
  if (!(scale > 0 && scale < 1e100) || (wary && !keeps_floors(f, at, cosine, sine))) return 0;
  double *axes = f->axes + at.from * f->stride;
  gk_rotate_rows(axes + a * d, axes + b * d, d, cosine, sine);
  for (size_t c = at.from; c < at.to; c++)
    gk_rotate_symmetric(f->turned + c * d * d, d, a, b, cosine, sine);
  return along < 0 ? far : across * (across / far);
}

/* Components with their own axes take turns, so that the processor can overlap their roots. */
static gmmkl_status sweep_axes(gmmkl_context *ctx, frame *f, bool wary) {
  const size_t together = f->stride ? 1 : f->k;
  double gain = INFINITY;
  for (size_t sweep = 0; sweep < MOST_SWEEPS && gain > WORTH_A_SWEEP; sweep++) {
    gain = 0;
    for (size_t b = 1; b < f->d; b++) {
      for (size_t a = 0; a < b; a++)
        for (size_t c = 0; c < f->k; c += together)
          gain += turn(f, (plane){c, c + together, a, b}, wary);
      GK_TRY(gk_poll(ctx, (double)(f->k * b * (12 * f->d + 60))));
    }
    set_variances(f, !wary);
  }
  return GMMKL_OK;
}

/* Matrices with common axes share them with any sum of theirs. Uneven factors keep the eigenvalues
 * of that sum apart where the components mirror each other. */
static gmmkl_status first_axes(gmmkl_context *ctx, frame *f) {
  const gk_mixture *near = f->p->near, *m = f->p->m;
  const size_t sets = f->stride ? f->k : 1;
  if (near && gk_knows_axes(near)) {
    gk_copy(f->axes, near->axes, sets * m->cells);
    return GMMKL_OK;
  }
  if (f->stride) gk_copy(f->axes, m->covariances, sets * m->cells);
  for (size_t c = 0; !f->stride && c < f->k; c++)
    gk_add_scaled(f->axes, f->on.shares[c] * log(3 + (double)c), gk_covariance(near ? near : m, c),
                  m->cells);
  for (size_t c = 0; c < sets; c++) GK_TRY(gk_eigen(ctx, f->axes + c * f->stride, f->d, f->work));
  return GMMKL_OK;
}

static gmmkl_status begin(gmmkl_context *ctx, gk_projection *p, size_t stride, frame *f) {
  GK_TRY(new_frame(ctx, p, stride, f));
  GK_TRY(first_axes(ctx, f));
  GK_TRY(turn_scatters(ctx, f));
  set_variances(f, !(p->near && gk_knows_axes(p->near)));
  return GMMKL_OK;
}

static bool rests_on_a_floor(const gk_variances *on) {
  for (size_t i = 0; i < on->k * on->d; i++)
    if (on->variances[i] < 1.001 * on->floors[i]) return true;
  return false;
}

static double cost(const gk_variances *on) {
  double sum = 0;
  for (size_t i = 0; i < on->k * on->d; i++)
    sum += on->shares[i / on->d] * (log(on->variances[i]) + on->spreads[i] / on->variances[i]);
  return sum;
}

static gmmkl_status compose(gmmkl_context *ctx, frame *f) {
  gk_mixture *m = f->p->m;
  const size_t d = f->d;
  for (size_t c = 0; c < f->k; c++) {
    const double *axes = f->axes + c * f->stride, *variances = f->on.variances + c * d;
    for (size_t a = 0; a < d; a++)
      for (size_t j = 0; j < d; j++) f->work[a * d + j] = variances[a] * axes[a * d + j];
    GK_TRY(gk_multiply(ctx, gk_covariance(m, c), d, d, d, gk_transposed(axes, d),
                       gk_matrix(f->work, d)));
    gk_mirror(gk_covariance(m, c), d);
    if (!gk_factorise(ctx, m, c)) GK_TRY(gk_apply_floors(ctx, m, c, gk_floors_of(f->p->floors, c)));
  }
  if (m->axes) gk_copy(m->axes, f->axes, (f->stride ? f->k : 1) * m->cells);
  return GMMKL_OK;
}

static gmmkl_status project_on_axes(gmmkl_context *ctx, gk_projection *p, size_t stride) {
  const gk_mark mark = gk_mark_now(ctx);
  frame bold, wary;
  frame *best = &bold;
  GK_TRY(begin(ctx, p, stride, &bold));
  GK_TRY(sweep_axes(ctx, &bold, false));
  if (rests_on_a_floor(&bold.on)) {
    GK_TRY(begin(ctx, p, stride, &wary));
    GK_TRY(sweep_axes(ctx, &wary, true));
    if (cost(&wary.on) < cost(&bold.on)) best = &wary;
  }
  GK_TRY(compose(ctx, best));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gk_project_on_common_axes(gmmkl_context *ctx, gk_projection *p) {
  return project_on_axes(ctx, p, 0);
}

gmmkl_status gk_project_on_own_axes(gmmkl_context *ctx, gk_projection *p) {
  return project_on_axes(ctx, p, p->m->cells);
}

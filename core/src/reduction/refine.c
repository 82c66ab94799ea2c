/* KL(f || g) is least where the mean of log g under f is greatest, so EM finds it from weighted
 * points that stand for f. Each component of f gives Sobol' points and their mirror images,
 * adjusted to have exactly its mean and covariance. So g keeps f's moments, and only the sharing of
 * a component among several of g's is left to chance. Fresh points then check the gain. */
#include "reduction/refine.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "divergence/integrate/sobol.h"
#include "fit/em/em.h"
#include "linalg/linalg.h"
#include "model/data.h"
#include "model/density.h"

/* A fit to n points overstates its gain by at most about parameters / n, and far less with these
 * points. The number grows by GROWTH until fresh points confirm all but SHORTFALL of the gain. */
enum { LEAST_POINTS = 4096, POINTS_PER_PARAMETER = 10, GROWTH = 4, MOST_ROUNDS = 3 };
static const double SHORTFALL = 0.05;

/* A later round is left out if one pass would take more operations than this, about 0.05 s. */
static const double MOST_OPERATIONS_PER_PASS = 1e9;

static const gk_stopping STOPPING = {1e-8, 300};

typedef struct {
  gk_rows rows;
  size_t *starts; /* where each component's points begin, and their end */
  gk_pass *pass;
} sample;

/* Writes d columns of `count` normal numbers. */
static gmmkl_status normal_points(gmmkl_context *ctx, const gk_sobol *sobol, uint64_t seed,
                                  size_t count, double *z) {
  double *block = GK_NEW(ctx, double, GK_BLOCK * sobol->d);
  GK_TRY(ctx->status);
  for (size_t from = 0; from < count; from += GK_BLOCK) {
    const size_t rows = gk_min(GK_BLOCK, count - from);
    gk_sobol_run(sobol, seed, from, gk_padded(rows), block);
    for (size_t j = 0; j < sobol->d; j++) {
      gk_kernels()->normal_quantile(block + j * GK_BLOCK, gk_padded(rows), block + j * GK_BLOCK);
      gk_copy(z + j * count + from, block + j * GK_BLOCK, rows);
    }
    GK_TRY(gk_poll(ctx, 50 * (double)(rows * sobol->d)));
  }
  return GMMKL_OK;
}

/* Writes `count` points of component c, and then their mirror images, to columns that lie `step`
 * apart. Orthonormal columns of z give them exactly the component's covariance. */
static gmmkl_status place_points(gmmkl_context *ctx, const gk_sobol *sobol, uint64_t seed,
                                 const gk_mixture *f, size_t c, size_t count, size_t step,
                                 double *x) {
  const gk_mark mark = gk_mark_now(ctx);
  double *z = GK_NEW(ctx, double, f->d * count);
  GK_TRY(normal_points(ctx, sobol, seed, count, z));
  for (size_t j = 0; j < f->d; j++, x += step) {
    double *column = z + j * count;
    const double length = sqrt(gk_project_out(z, f->diagonal ? 0 : j, count, column));
    for (size_t i = 0; i < count; i++) column[i] /= length;
    for (size_t i = f->diagonal ? j : 0; i <= j; i++)
      gk_add_scaled(x, sqrt((double)count) * gk_entry(f, gk_factor(f, c), j, i), z + i * count,
                    count);
    for (size_t i = 0; i < count; i++) {
      x[count + i] = gk_mean(f, c)[j] - x[i];
      x[i] += gk_mean(f, c)[j];
    }
    GK_TRY(gk_poll(ctx, 6 * (double)(count * (f->diagonal ? 1 : j))));
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

/* Points go by the root of the weight, since a light component may have one of g's to itself. A
 * covariance needs d pairs, and twice as many keep the adjustment small. */
static void share_points(const gk_mixture *f, double points, size_t *starts) {
  double sum = 0;
  for (size_t c = 0; c < f->k; c++) sum += sqrt(f->weights[c]);
  for (size_t c = 0; c < f->k; c++) {
    const size_t pairs = (size_t)(0.5 * points * sqrt(f->weights[c]) / sum);
    starts[c + 1] = starts[c] + 2 * gk_max(pairs, 4 + (f->diagonal ? 0 : 2 * f->d));
  }
}

static gmmkl_status draw(gmmkl_context *ctx, const gk_mixture *f, const gk_mixture *g,
                         double points, uint64_t seed, sample *made) {
  gk_sobol sobol;
  made->starts = GK_NEW(ctx, size_t, f->k + 1);
  GK_TRY(gk_sobol_new(ctx, f->d, &sobol));
  share_points(f, points, made->starts);
  const size_t rows = made->starts[f->k];
  GK_TRY(gk_check_cells(ctx, "the points of the method \"kl\"", rows, f->d));
  double *x = GK_NEW(ctx, double, rows * f->d), *weights = GK_NEW(ctx, double, rows);
  made->rows = (gk_rows){.weights = weights, .complete = rows};
  GK_TRY(gk_view_columns(ctx, x, rows, f->d, &made->rows.data));
  for (size_t c = 0; c < f->k; c++) {
    const size_t from = made->starts[c], count = made->starts[c + 1] - from;
    GK_TRY(place_points(ctx, &sobol, gk_child_seed(seed, c), f, c, count / 2, rows, x + from));
    for (size_t i = from; i < from + count; i++) weights[i] = f->weights[c] / (double)count;
  }
  return gk_pass_new(ctx, &made->rows, g, &made->pass);
}

static gmmkl_status measure_gain(gmmkl_context *ctx, sample *points, const gk_mixture *before,
                                 const gk_mixture *after, double *gain) {
  const gk_statistics *sums = NULL;
  GK_TRY(gk_pass_run(ctx, points->pass, before, &sums));
  *gain = -*sums->loglik;
  GK_TRY(gk_pass_run(ctx, points->pass, after, &sums));
  *gain += *sums->loglik;
  return GMMKL_OK;
}

/* A covariance lies above 1 / d of its conditional variances, and no part of g has reason to be a
 * hundred times narrower than all of f's. False if points cannot resolve so narrow a component. */
static bool find_floors(const gk_mixture *f, double *floors) {
  for (size_t j = 0; j < f->d; j++) {
    floors[j] = INFINITY;
    for (size_t c = 0; c < f->k; c++) {
      double precision = 0;
      for (size_t i = j; i < (f->diagonal ? j + 1 : f->d); i++)
        precision += pow(gk_entry(f, gk_whitener(f, c), i, j), 2);
      if (!(fabs(gk_mean(f, c)[j]) * sqrt(precision) < 1e12)) return false;
      floors[j] = fmin(floors[j], 1e-4 / (double)f->d / precision);
    }
  }
  return true;
}

static gmmkl_status find_homes(gmmkl_context *ctx, const sample *points, size_t sources,
                               const gk_mixture *g, size_t *homes) {
  double *labels = GK_NEW(ctx, double, points->rows.data.rows);
  size_t *votes = GK_NEW(ctx, size_t, g->k);
  GK_TRY(gk_evaluate(ctx, g, &points->rows.data, (gk_evaluation){.labels = labels}));
  for (size_t c = 0; c < sources; c++) {
    memset(votes, 0, g->k * sizeof(size_t));
    for (size_t i = points->starts[c]; i < points->starts[c + 1]; i++) {
      const size_t label = (size_t)labels[i] - 1;
      if (++votes[label] > votes[homes[c]]) homes[c] = label;
    }
  }
  return GMMKL_OK;
}

gmmkl_status gk_refine(gmmkl_context *ctx, const gk_mixture *f, gk_mixture *g, size_t *homes,
                       bool *moved) {
  gk_mixture start, best;
  gk_em em;
  double *floors = GK_NEW(ctx, double, f->d);
  GK_TRY(gk_copy_components(ctx, g, &start));
  GK_TRY(gk_copy_components(ctx, g, &best));
  *moved = false;
  if (!find_floors(f, floors)) return GMMKL_OK;
  const gk_rules rules = {.k = g->k,
                          .family = gk_family_named(f->diagonal ? "diagonal" : "full", false),
                          .floors = {.variances = floors}};
  double points = fmax(LEAST_POINTS, POINTS_PER_PARAMETER * gk_free_parameters(&rules, f->d));
  sample samples[MOST_ROUNDS + 1], *fresh = samples;
  GK_TRY(gk_em_new(ctx, &rules, f->d, &em));
  GK_TRY(draw(ctx, f, &start, points, 0, fresh));
  for (size_t round = 1; round <= MOST_ROUNDS; round++) {
    double claimed = 0, confirmed = 0;
    gk_em_start(&em, *moved ? &best : &start, STOPPING);
    GK_TRY(gk_em_run(ctx, &em, fresh->pass, SIZE_MAX));
    GK_TRY(measure_gain(ctx, fresh, &start, &em.current, &claimed));
    points = GROWTH * fmax(points, 0.5 * (double)fresh->rows.complete);
    GK_TRY(draw(ctx, f, &start, points, round, ++fresh));
    GK_TRY(measure_gain(ctx, fresh, &start, &em.current, &confirmed));
    gk_mixture_copy(&best, &em.current);
    *moved = confirmed > STOPPING.tol;
    if (claimed - confirmed < SHORTFALL * claimed + STOPPING.tol ||
        points * gk_row_cost(g->k, f->d, f->diagonal) > MOST_OPERATIONS_PER_PASS)
      break;
  }
  for (size_t c = 0; *moved && c < g->k; c++) gk_component_copy(g, c, &best, c);
  return *moved ? find_homes(ctx, fresh, f->k, &best, homes) : GMMKL_OK;
}

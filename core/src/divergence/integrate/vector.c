/* Integrals of vectors, on a fixed number of draws. A replicate is a task, with its own sums. */
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"
#include "divergence/integrate/integrate.h"
#include "divergence/integrate/sobol.h"

typedef struct {
  const gk_integral *integral;
  gk_summand *add;
  const void *data;
  size_t length, each; /* draws per source and replicate */
  double *replicates;
  uint64_t seed;
  gk_sobol sobol;
  gk_block_space *spaces;
} job;

static gmmkl_status replicate(gmmkl_context *ctx, size_t r, size_t slot, void *shared) {
  job *work = shared;
  gk_block_space *space = work->spaces + slot;
  double *sums = memset(work->replicates + r * work->length, 0, work->length * sizeof(double));
  const size_t rows = gk_min(work->each, GK_BLOCK);
  const gk_mark mark = gk_mark_now(ctx);
  for (size_t s = 0; s < work->integral->count; s++)
    for (size_t first = 0; first < work->each; first += rows) {
      const gk_draw_source *source = work->integral->sources + s;
      gk_sobol_run(&work->sobol, gk_child_seed(work->seed, s * GK_REPLICATES + r), first, rows,
                   space->z);
      GK_TRY(gk_draw(ctx, space, source, 1, rows));
      GK_TRY(gk_evaluate_g(ctx, space, rows));
      for (size_t i = 0; i < rows; i++) space->weights[i] = source->weight / (double)work->each;
      GK_TRY(work->add(ctx, source, space, rows, work->data, sums));
      gk_release(ctx, mark);
    }
  return GMMKL_OK;
}

gmmkl_status gk_integrate_vector(gmmkl_context *ctx, const gk_integral *integral, gk_summand *add,
                                 const void *data, size_t length, double *replicates,
                                 size_t *draws) {
  const gk_pair *pair = integral->pair;
  const size_t runs = integral->count * GK_REPLICATES;
  job work = {integral, add, data, length, GK_TILE, .seed = gk_pair_seed(ctx, pair)};
  work.replicates = replicates;
  while (2 * work.each <= gk_min(pair->draws / runs, GK_SOBOL_BLOCKS)) work.each *= 2;
  *draws = runs * work.each;
  GK_TRY(gk_sobol_new(ctx, pair->f->mixture.d, &work.sobol));
  GK_TRY(gk_block_spaces(ctx, pair, GK_REPLICATES, &work.spaces));
  return gk_parallel_if_large(ctx, gk_block_cost(pair, *draws / GK_BLOCK), GK_REPLICATES, replicate,
                              &work);
}

gmmkl_status gk_pool_replicates(gmmkl_context *ctx, const double *replicates, size_t length,
                                double *means, double *errors) {
  for (size_t i = 0; i < length; i++) {
    double gaps[GK_REPLICATES];
    means[i] = 0;
    for (size_t r = 0; r < GK_REPLICATES; r++)
      means[i] += replicates[r * length + i] / GK_REPLICATES;
    for (size_t r = 0; r < GK_REPLICATES; r++) gaps[r] = replicates[r * length + i] - means[i];
    errors[i] = gk_length(gaps, GK_REPLICATES) / sqrt(GK_REPLICATES * (GK_REPLICATES - 1));
    GK_TRY(gk_poll(ctx, 10 * GK_REPLICATES));
  }
  return GMMKL_OK;
}

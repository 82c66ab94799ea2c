#include "divergence/strata.h"

#include <math.h>

#include "base/random.h"

/* Drawing a little too widely, with weights to match, visits the tails sooner and makes the
 * integrand vanish at the faces of the cube, where Sobol' points do worst. */
static double widening(size_t d) { return sqrt(1 + 1.5 / (double)d); }

/* A region is unseen because it is thin, or else because it lies some three standard deviations
 * out, where the widened draws weigh little. */
double gk_unseen_error(const gk_stratum *stratum, size_t d, double draws) {
  const double w = widening(d);
  const double in_tail = pow(w, (double)d) * exp(-0.5 * (w * w - 1) * ((double)d + 7));
  return stratum->surprise * fmax(in_tail, fmin(1, 4 * stratum->rarity / draws)) / draws;
}

gmmkl_status gk_stratum_block(gmmkl_context *ctx, const gk_strata *work, gk_block_space *space,
                              size_t s, bool pilot, size_t block) {
  const gk_source *source = work->integral->sources + s;
  const uint64_t seed = gk_child_seed(work->seed, 2 * s + pilot);
  if (!gk_recall(space, source, gk_child_seed(seed, block))) {
    gk_sobol_block(&work->sobol, seed, block, space->z);
    GK_TRY(gk_draw(ctx, space, source, widening(work->sobol.d), GK_BLOCK));
  }
  return gk_evaluate_g(ctx, space, gk_source_mean(source), GK_BLOCK);
}

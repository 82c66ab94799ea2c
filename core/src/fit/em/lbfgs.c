#include "fit/em/lbfgs.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "fit/em/parameters.h"
#include "linalg/linalg.h"

enum { MOST_PAIRS = 10, MOST_HALVINGS = 6, MOST_REACH = 6 };

/* Parameters, gradient and preconditioned step; or the change of the first and the fall of the
 * other two. */
typedef struct {
  double *position, *gradient, *step;
  double curvature;
  double reach; /* how many EM steps the curvature along it calls for */
} triple;

struct gk_accelerator {
  size_t size, room, count;
  bool started, scored;
  double stretch; /* grows while the likelihood curves upwards, where BFGS has nothing to learn */
  triple now, spare, pairs[MOST_PAIRS]; /* newest first */
  double *direction, *residual, *work;
};

static triple new_triple(gmmkl_context *ctx, size_t size) {
  double *numbers = GK_NEW(ctx, double, 3 * size);
  return numbers ? (triple){numbers, numbers + size, numbers + 2 * size, 0, 0} : (triple){0};
}

gmmkl_status gk_accelerator_new(gmmkl_context *ctx, const gk_rules *rules, const gk_mixture *shape,
                                gk_accelerator **accelerator) {
  gk_accelerator *made = *accelerator = GK_NEW(ctx, gk_accelerator, 1);
  GK_TRY(ctx->status);
  /* Uniquenesses follow the parameters. They have no gradient of their own, but a leap that left
   * them behind would be projected most of the way back. */
  const size_t size = made->size =
      gk_parameter_count(shape) + (rules->factors ? shape->k * shape->d : 0);
  made->room = gk_max(2, gk_min(MOST_PAIRS, ((size_t)1 << 19U) / size));
  made->now = new_triple(ctx, size);
  made->spare = new_triple(ctx, size);
  for (size_t i = 0; i < made->room; i++) made->pairs[i] = new_triple(ctx, size);
  made->direction = GK_NEW(ctx, double, size);
  made->residual = GK_NEW(ctx, double, size);
  made->work = GK_NEW(ctx, double, 2 * shape->cells);
  gk_accelerator_reset(made);
  return ctx->status;
}

void gk_accelerator_reset(gk_accelerator *accelerator) {
  accelerator->count = 0;
  accelerator->started = false;
  accelerator->stretch = 1;
}

/* Turns the old point into the pair that leads to the new one, and keeps it if it is of use. */
static void learn(gk_accelerator *state) {
  triple pair = state->spare;
  for (size_t i = 0; i < state->size; i++) {
    pair.position[i] = state->now.position[i] - pair.position[i];
    pair.gradient[i] -= state->now.gradient[i];
    pair.step[i] -= state->now.step[i];
  }
  pair.curvature = gk_dot(pair.position, pair.gradient, state->size);
  const bool concave = pair.curvature > 0 && isfinite(pair.curvature);
  state->stretch = concave ? 1 : fmin(2.5 * state->stretch, 1e3);
  if (!concave) return;
  pair.reach =
      fmin(fmax(pair.curvature / gk_dot(pair.gradient, pair.step, state->size), 1), MOST_REACH);
  state->spare = state->pairs[state->room - 1];
  memmove(state->pairs + 1, state->pairs, (state->room - 1) * sizeof(triple));
  state->pairs[0] = pair;
  state->count = gk_min(state->count + 1, state->room);
}

gmmkl_status gk_accelerator_observe(gmmkl_context *ctx, gk_accelerator *accelerator,
                                    const gk_mixture *current, const gk_mixture *plain,
                                    gk_guide *guide) {
  const triple now = accelerator->spare;
  accelerator->spare = accelerator->now;
  accelerator->now = now;
  for (size_t i = 0; i < accelerator->size; i++) {
    now.position[i] = current->weights[i];
    now.step[i] = plain->weights[i] - current->weights[i];
  }
  GK_TRY(gk_gradient_of_step(ctx, current, now.step, now.gradient, accelerator->work));
  if (accelerator->scored != (guide != NULL)) gk_accelerator_reset(accelerator);
  accelerator->scored = guide != NULL;
  if (guide) GK_TRY(gk_scoring_step(ctx, guide, current, now.step));
  if (accelerator->started) learn(accelerator);
  accelerator->started = true;
  return GMMKL_OK;
}

/* The two loops of L-BFGS. The preconditioner is only ever needed on gradients, whose images are
 * the stored steps. */
static void find_direction(gk_accelerator *state) {
  const size_t size = state->size;
  double shares[MOST_PAIRS];
  gk_copy(state->residual, state->now.gradient, size);
  gk_copy(state->direction, state->now.step, size);
  for (size_t i = 0; i < state->count; i++) {
    const triple *pair = &state->pairs[i];
    shares[i] = gk_dot(pair->position, state->residual, size) / pair->curvature;
    gk_add_scaled(state->residual, -shares[i], pair->gradient, size);
    gk_add_scaled(state->direction, -shares[i], pair->step, size);
  }
  /* Where the pairs say nothing, go as far as they typically called for. */
  double reach = state->count ? 0 : 1;
  for (size_t i = 0; i < state->count; i++) reach += state->pairs[i].reach / (double)state->count;
  gk_add_scaled(state->direction, reach - 1, state->direction, size);
  for (size_t i = state->count; i-- > 0;) {
    const triple *pair = &state->pairs[i];
    const double taken = gk_dot(pair->gradient, state->direction, size) / pair->curvature;
    gk_add_scaled(state->direction, shares[i] - taken, pair->position, size);
  }
}

/* A leap may not halve a weight or a variance, which leads to empty or singular components. */
static bool is_moderate(gmmkl_context *ctx, gk_mixture *leap, const gk_mixture *plain,
                        bool shared) {
  for (size_t c = 0; c < leap->k; c++)
    if (!(leap->weights[c] >= 0.5 * plain->weights[c])) return false;
  if (!(fabs(gk_sum(leap->weights, leap->k) - 1) < 1e-6)) return false;
  if (!(*leap->noise >= 0.5 * *plain->noise && 1 - *leap->noise >= 0.5 * (1 - *plain->noise)))
    return false;
  for (size_t i = 0; i < leap->k * leap->d; i++)
    if (!isfinite(leap->means[i])) return false;
  for (size_t c = 0; c < (shared ? 1 : leap->k); c++) {
    /* Positive definite beyond half of the plain covariance. */
    double *excess = gk_factor(leap, c);
    for (size_t i = 0; i < leap->cells; i++) {
      excess[i] = gk_covariance(leap, c)[i] - 0.5 * gk_covariance(plain, c)[i];
      if (!isfinite(excess[i]) || (leap->diagonal && !(excess[i] > 0))) return false;
    }
    if (!leap->diagonal && !gk_cholesky(ctx, excess, leap->d, excess)) return false;
  }
  return true;
}

gmmkl_status gk_accelerator_leap(gmmkl_context *ctx, gk_accelerator *accelerator,
                                 const gk_rules *rules, const gk_mixture *plain, double fraction,
                                 gk_mixture *leap, bool *found) {
  const size_t size = accelerator->size;
  *found = false;
  if (accelerator->count == 0 && accelerator->stretch == 1 && !accelerator->scored) return GMMKL_OK;
  find_direction(accelerator);
  if (!(gk_dot(accelerator->direction, accelerator->now.gradient, size) > 0)) {
    accelerator->count = 0;
    return GMMKL_OK;
  }
  for (size_t halving = 0; !*found && halving < MOST_HALVINGS; halving++) {
    for (size_t i = 0; i < size; i++)
      leap->weights[i] =
          plain->weights[i] - fraction * (plain->weights[i] - accelerator->now.position[i]);
    gk_add_scaled(leap->weights, fraction * accelerator->stretch, accelerator->direction, size);
    *found = is_moderate(ctx, leap, plain, rules->family->shared);
    fraction /= 2;
  }
  if (!*found) return ctx->status;
  gk_set_noise(leap, *plain->noise > 0 ? *leap->noise : 0, plain->noise_box);
  if (!rules->fixed.weights) gk_normalise(leap->weights, leap->k);
  for (size_t c = 0; !leap->diagonal && c < leap->k; c++)
    gk_mirror(gk_covariance(leap, c), leap->d);
  /* A straight line leaves a family that shares a volume, a shape or its axes. */
  for (size_t i = 0; rules->factors && i < leap->k * leap->d; i++)
    leap->uniquenesses[i] = fmax(leap->uniquenesses[i], 0.5 * plain->uniquenesses[i]);
  return gk_settle_near(ctx, rules, rules->factors ? leap : plain, leap);
}

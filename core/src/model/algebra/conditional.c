/* The distribution of some variables given the others. With the given ones first, a component's
 * Cholesky factor is [A 0; B C]. For z = A^-1 (x - mean), the rest have the mean's other part plus
 * B z, and covariance C C'. No covariance is subtracted from another, so none loses its sign. */
#include "model/algebra/conditional.h"

#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "gmmkl/algebra.h"
#include "kernels/normal.h"
#include "linalg/linalg.h"
#include "model/algebra/derived.h"
#include "model/algebra/merge.h"
#include "model/validate.h"
#include "model/variables.h"

static double log_normal(double z, double sd) { return -log(sd) - 0.5 * (z * z + GK_LOG_2PI); }

gmmkl_status gk_condition(gmmkl_context *ctx, const double *factor, size_t given, double *residual,
                          const double *mean, gk_mixture *rest, size_t c) {
  const size_t d = rest->d, all = given + d;
  for (size_t i = 0; i < given; i++) {
    const double *row = factor + i * all;
    residual[i] = (residual[i] - gk_dot(row, residual, i)) / row[i];
    rest->weights[c] += log_normal(residual[i], row[i]);
  }
  double *covariance = gk_covariance(rest, c);
  for (size_t i = 0; i < d; i++) {
    const double *rows = factor + given * all, *row = rows + i * all;
    gk_mean(rest, c)[i] = mean[i] + gk_dot(row, residual, given);
    for (size_t j = 0; j <= i; j++)
      covariance[i * d + j] = covariance[j * d + i] =
          gk_dot(row + given, rows + j * all + given, j + 1);
    GK_TRY(gk_poll(ctx, (double)(i * i)));
  }
  return gk_factorise_derived(ctx, rest, c);
}

static void condition_diagonal(const gk_mixture *joint, size_t c, const double *residual,
                               gk_mixture *rest) {
  const size_t given = joint->d - rest->d;
  const double *sds = gk_factor(joint, c);
  for (size_t i = 0; i < given; i++) rest->weights[c] += log_normal(residual[i] / sds[i], sds[i]);
  gk_copy(gk_mean(rest, c), gk_mean(joint, c) + given, rest->d);
  gk_copy(gk_covariance(rest, c), gk_covariance(joint, c) + given, rest->d);
}

/* `log_density` is the Gaussians' at the given values. */
static void condition_noise(const gk_mixture *joint, double log_density, gk_mixture *rest) {
  const size_t given = joint->d - rest->d;
  const double *low = joint->noise_box, *high = low + joint->d;
  double log_odds = log(*joint->noise) - log1p(-*joint->noise) - log_density;
  for (size_t i = 0; i < given; i++) log_odds -= log(high[i] - low[i]);
  *rest->noise = fmin(1 / (1 + exp(-log_odds)), nextafter(1, 0));
  gk_copy(rest->noise_box, low + given, rest->d);
  gk_copy(rest->noise_box + rest->d, high + given, rest->d);
}

typedef struct {
  size_t count;
  size_t *order; /* all variables, the given ones first */
  double *values;
} knowledge;

static gmmkl_status read_given(gmmkl_context *ctx, const gmmkl_model *model,
                               const gmmkl_value *variables, const gmmkl_value *values,
                               knowledge *known) {
  /* R's one argument holds both. */
  const bool in_r = ctx->host.spelling == GMMKL_SPELL_R, listed = variables->kind != GMMKL_ABSENT;
  const char *argument = in_r ? "given" : "values";
  const size_t *positions = NULL, count = listed ? variables->count : model->d;
  if (listed)
    GK_TRY(gk_find_variables(ctx, gk_variables_of(model), in_r ? "given" : "variables", variables,
                             &positions));
  if (values->kind != GMMKL_NUMBERS || values->count != count)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "\"%s\" must be %zu number%s, one per variable, not %s",
                   argument, count, gk_plural(count), gk_describe(values).text);
  *known = (knowledge){0, GK_NEW(ctx, size_t, model->d), GK_NEW(ctx, double, count)};
  bool *is_given = GK_NEW(ctx, bool, model->d);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < count; i++) {
    const double value = values->numbers[i];
    const size_t j = positions ? positions[i] : i;
    if (isinf(value))
      return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "\"%s\" must be finite, but has %s for variable %s",
                     argument, gk_number(value).text, gk_variable(model->names, j).text);
    if (isnan(value)) continue;
    is_given[j] = true;
    known->order[known->count] = j;
    known->values[known->count++] = value;
  }
  if (known->count == model->d)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "every variable is given; leave at least one free");
  for (size_t j = 0, at = known->count; j < model->d; j++)
    if (!is_given[j]) known->order[at++] = j;
  return GMMKL_OK;
}

gmmkl_status gmmkl_conditional(gmmkl_context *ctx, const gmmkl_model *model,
                               const gmmkl_value *variables, const gmmkl_value *values,
                               const gmmkl_model **result) {
  gk_begin(ctx);
  GK_TRY(gk_check_model(ctx, model));
  knowledge known = {0};
  GK_TRY(read_given(ctx, model, variables, values, &known));
  const size_t given = known.count;
  gmmkl_model ordered;
  gk_mixture joint, rest;
  GK_TRY(gk_pick_variables(ctx, model, known.order, model->d, &ordered));
  GK_TRY(gk_prepare(ctx, &ordered, &joint));
  if (given == 0) return gk_hand_over(ctx, &joint, model->names, model->collapsed, result);
  GK_TRY(gk_mixture_new(ctx, joint.k, joint.d - given, joint.diagonal, &rest));
  double *residual = GK_NEW(ctx, double, given), log_density = 0;
  GK_TRY(ctx->status);
  for (size_t c = 0; c < joint.k; c++) {
    const double *mean = gk_mean(&joint, c);
    for (size_t i = 0; i < given; i++) residual[i] = known.values[i] - mean[i];
    rest.weights[c] = log(joint.weights[c]);
    if (joint.diagonal)
      condition_diagonal(&joint, c, residual, &rest);
    else
      GK_TRY(gk_condition(ctx, gk_factor(&joint, c), given, residual, mean + given, &rest, c));
  }
  if (!gk_weigh_by_logs(&rest, &log_density))
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "the given values lie too far from the model's means");
  if (*joint.noise > 0) condition_noise(&joint, log_density, &rest);
  return gk_hand_over(ctx, &rest, ordered.names ? ordered.names + given : NULL, model->collapsed,
                      result);
}

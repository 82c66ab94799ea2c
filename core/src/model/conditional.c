/* The distribution of some variables given the others. With the given ones first, a component's
 * Cholesky factor is [A 0; B C]. For z = A^-1 (x - mean), the rest have the mean's other part plus
 * B z, and covariance C C'. No covariance is subtracted from another, so none loses its sign. */
#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "gmmkl/algebra.h"
#include "linalg/linalg.h"
#include "model/merge.h"
#include "model/validate.h"
#include "model/variables.h"

static gmmkl_status check_values(gmmkl_context *ctx, const gmmkl_model *model, const char *argument,
                                 const size_t *positions, size_t count, const gmmkl_value *values) {
  if (values->kind != GMMKL_NUMBERS || values->count != count)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "\"%s\" must be %zu number%s, one per variable, not %s",
                   argument, count, gk_plural(count), gk_describe(values).text);
  for (size_t i = 0; i < count; i++)
    if (!isfinite(values->numbers[i]))
      return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "\"%s\" must be finite, but has %s for variable %s",
                     argument, gk_number(values->numbers[i]).text,
                     gk_variable(model->names, positions[i]).text);
  if (count == model->d)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "every variable is given; leave at least one free");
  return GMMKL_OK;
}

static gmmkl_status put_given_first(gmmkl_context *ctx, const gmmkl_model *model,
                                    const size_t *positions, size_t count, gmmkl_model *result) {
  size_t *order = GK_NEW(ctx, size_t, model->d);
  bool *given = GK_NEW(ctx, bool, model->d);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < count; i++) given[order[i] = positions[i]] = true;
  for (size_t j = 0; j < model->d; j++)
    if (!given[j]) order[count++] = j;
  return gk_pick_variables(ctx, model, order, model->d, result);
}

/* Gives z, and returns log(weight * density of x), but for a constant that all components share. */
static double whiten_given(const gk_mixture *joint, size_t c, const double *x, size_t count,
                           double *z) {
  const double *factor = gk_factor(joint, c);
  double log_weight = log(joint->weights[c]);
  for (size_t i = 0; i < count; i++) {
    const double sd = factor[gk_variance_at(joint, i)];
    const double explained = joint->diagonal ? 0 : gk_dot(factor + i * joint->d, z, i);
    z[i] = (x[i] - gk_mean(joint, c)[i] - explained) / sd;
    log_weight -= log(sd) + 0.5 * z[i] * z[i];
  }
  return log_weight;
}

static gmmkl_status condition(gmmkl_context *ctx, const gk_mixture *joint, size_t c,
                              const double *z, const gk_mixture *rest) {
  const size_t d = rest->d, given = joint->d - d;
  double *mean = gk_mean(rest, c), *covariance = gk_covariance(rest, c);
  for (size_t i = 0; i < d; i++) {
    mean[i] = gk_mean(joint, c)[given + i];
    if (joint->diagonal) {
      covariance[i] = gk_covariance(joint, c)[given + i];
      continue;
    }
    const double *rows = gk_factor(joint, c) + given * joint->d, *row = rows + i * joint->d;
    mean[i] += gk_dot(row, z, given);
    for (size_t j = 0; j <= i; j++)
      covariance[i * d + j] = covariance[j * d + i] =
          gk_dot(row + given, rows + j * joint->d + given, j + 1);
    GK_TRY(gk_poll(ctx, (double)(i * i)));
  }
  return gk_factorise_derived(ctx, rest, c);
}

/* Turns logarithms into weights. */
static gmmkl_status normalise(gmmkl_context *ctx, const gk_mixture *rest, double *logs) {
  double top = -INFINITY, sum = 0;
  for (size_t c = 0; c < rest->k; c++) top = fmax(top, logs[c]);
  for (size_t c = 0; c < rest->k; c++) sum += logs[c] = exp(logs[c] - top);
  for (size_t c = 0; c < rest->k; c++) rest->weights[c] = logs[c] / sum;
  bool finite = isfinite(sum);
  for (size_t i = 0; i < rest->k * rest->d; i++) finite = finite && isfinite(rest->means[i]);
  if (finite) return GMMKL_OK;
  return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "the given values lie too far from the model's means");
}

gmmkl_status gmmkl_conditional(gmmkl_context *ctx, const gmmkl_model *model,
                               const gmmkl_value *variables, const gmmkl_value *values,
                               const gmmkl_model **result) {
  gk_begin(ctx);
  GK_TRY(gk_check_model(ctx, model));
  /* R's one argument holds both. */
  const bool in_r = ctx->host.spelling == GMMKL_SPELL_R;
  const size_t *positions = NULL, count = variables->count;
  GK_TRY(gk_find_variables(ctx, gk_variables_of(model), in_r ? "given" : "variables", variables,
                           &positions));
  GK_TRY(check_values(ctx, model, in_r ? "given" : "values", positions, count, values));

  gmmkl_model ordered;
  gk_mixture joint, rest;
  GK_TRY(put_given_first(ctx, model, positions, count, &ordered));
  GK_TRY(gk_prepare(ctx, &ordered, &joint));
  GK_TRY(gk_mixture_new(ctx, joint.k, joint.d - count, joint.diagonal, &rest));
  double *z = GK_NEW(ctx, double, count), *logs = GK_NEW(ctx, double, joint.k);
  GK_TRY(ctx->status);
  for (size_t c = 0; c < joint.k; c++) {
    logs[c] = whiten_given(&joint, c, values->numbers, count, z);
    GK_TRY(condition(ctx, &joint, c, z, &rest));
  }
  GK_TRY(normalise(ctx, &rest, logs));
  gmmkl_model view = gk_view(&rest);
  view.names = ordered.names ? ordered.names + count : NULL;
  view.collapsed = model->collapsed;
  *result = gk_clone(ctx, &view, 1, sizeof view);
  return ctx->status;
}

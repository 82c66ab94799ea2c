/* Checks the numbers of a model while preparing it. */
#include "model/validate.h"

#include <math.h>

#include "model/mixture.h"

gmmkl_status gk_fail_model(gmmkl_context *ctx, const char *label, const char *format, ...) {
  gk_text fault;
  va_list arguments;
  va_start(arguments, format);
  gk_format(fault.text, sizeof fault.text, format, arguments);
  va_end(arguments);
  if (!label) return gk_fail(ctx, GMMKL_BAD_MODEL, "%s", fault.text);
  return gk_fail(ctx, GMMKL_BAD_MODEL, "%s is not a valid model: %s", gk_quote(label).text,
                 fault.text);
}

static gmmkl_status take_weights(gmmkl_context *ctx, const gmmkl_model *model, gk_mixture *m) {
  double sum = 0;
  for (size_t c = 0; c < m->k; c++) {
    const double weight = model->weights[c];
    if (!(weight >= 0 && isfinite(weight)))
      return gk_fail_model(ctx, model->label,
                           "the weights must be finite and not negative, but component %zu has %s",
                           c + 1, gk_number(weight).text);
    sum += weight;
  }
  /* Enough for 0.33 three times or 0.17 six times, and too little for 0.5 and 0.49. */
  if (fabs(sum - 1) > fmin(0.004 * (double)m->k, 0.021))
    return gk_fail_model(ctx, model->label, "the weights must sum to 1, not %s",
                         gk_number(sum).text);
  if (fabs(sum - 1) <= 1e-12) sum = 1;
  for (size_t c = 0; c < m->k; c++) m->weights[c] = model->weights[c] / sum;
  return GMMKL_OK;
}

static gmmkl_status check_variables(gmmkl_context *ctx, const gmmkl_model *model,
                                    const gk_mixture *m, size_t c) {
  for (size_t j = 0; j < m->d; j++) {
    const double mean = gk_mean(m, c)[j], variance = *gk_variance(m, c, j);
    if (!isfinite(mean))
      return gk_fail_model(ctx, model->label,
                           "the means must be finite, but component %zu has %s for variable %s",
                           c + 1, gk_number(mean).text, gk_variable(model->names, j).text);
    if (!(variance > 0 && isfinite(variance)))
      return gk_fail_model(ctx, model->label,
                           "the covariances must be finite and positive definite, but "
                           "component %zu has a variance of %s for variable %s",
                           c + 1, gk_number(variance).text, gk_variable(model->names, j).text);
  }
  return GMMKL_OK;
}

/* Other tools' matrices are often symmetric only to rounding, even single precision's. */
static gmmkl_status symmetrise(gmmkl_context *ctx, const gmmkl_model *model, gk_mixture *m,
                               size_t c) {
  const size_t d = m->d;
  double *a = gk_covariance(m, c);
  for (size_t i = 0; i < d; i++)
    for (size_t j = 0; j < i; j++) {
      const double below = a[i * d + j], above = a[j * d + i];
      if (below == above && isfinite(below)) continue;
      if (!(fabs(below - above) <= 1e-6 * sqrt(a[i * d + i]) * sqrt(a[j * d + j])))
        return gk_fail_model(ctx, model->label,
                             "the covariances must be finite and symmetric, but component "
                             "%zu has %s at row %zu, column %zu and %s opposite",
                             c + 1, gk_number(above).text, i + 1, j + 1, gk_number(below).text);
      a[i * d + j] = a[j * d + i] = 0.5 * below + 0.5 * above;
    }
  return GMMKL_OK;
}

static gmmkl_status check_noise(gmmkl_context *ctx, const gmmkl_model *model) {
  if (!(model->noise >= 0 && model->noise < 1))
    return gk_fail_model(ctx, model->label,
                         "the share of noise must be at least 0 and below 1, not %s",
                         gk_number(model->noise).text);
  if (model->noise > 0 && !model->noise_box)
    return gk_fail_model(ctx, model->label, "the noise needs a box to spread over");
  for (size_t j = 0; model->noise_box && j < model->d; j++) {
    const double lower = model->noise_box[j], upper = model->noise_box[model->d + j];
    if (!(lower < upper && isfinite(upper - lower)))
      return gk_fail_model(ctx, model->label,
                           "the noise box must have finite limits, the lower one first, "
                           "but variable %s has %s and %s",
                           gk_variable(model->names, j).text, gk_number(lower).text,
                           gk_number(upper).text);
  }
  return GMMKL_OK;
}

/* Makes every check that needs no factoring. For a diagonal model those are all. */
static gmmkl_status take_numbers(gmmkl_context *ctx, const gmmkl_model *model, gk_mixture *m) {
  if (model->k == 0 || model->d == 0)
    return gk_fail_model(ctx, model->label, "a model needs a component and a variable");
  GK_TRY(gk_mixture_new(ctx, model->k, model->d, model->diagonal, m));
  GK_TRY(take_weights(ctx, model, m));
  GK_TRY(check_noise(ctx, model));
  gk_set_noise(m, model->noise, model->noise_box);
  gk_copy(m->means, model->means, m->k * m->d);
  gk_copy(m->covariances, model->covariances, m->k * m->cells);
  for (size_t c = 0; c < m->k; c++) {
    GK_TRY(check_variables(ctx, model, m, c));
    if (!m->diagonal) GK_TRY(symmetrise(ctx, model, m, c));
    GK_TRY(gk_poll(ctx, 5 * (double)m->cells));
  }
  return GMMKL_OK;
}

gmmkl_status gk_prepare(gmmkl_context *ctx, const gmmkl_model *model, gk_mixture *m) {
  GK_TRY(take_numbers(ctx, model, m));
  for (size_t c = 0; c < model->k; c++)
    if (!gk_factorise(ctx, m, c))
      return gk_fail_model(
          ctx, model->label,
          "the covariances must be positive definite, but that of component %zu is not", c + 1);
  return GMMKL_OK;
}

gmmkl_status gk_check_model(gmmkl_context *ctx, const gmmkl_model *model) {
  const gk_mark mark = gk_mark_now(ctx);
  gk_mixture checked;
  GK_TRY(gk_prepare(ctx, model, &checked));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gk_settle_model(gmmkl_context *ctx, gk_mark mark, gmmkl_model *model) {
  gk_mixture checked = {0};
  GK_TRY((model->diagonal ? take_numbers : gk_prepare)(ctx, model, &checked));
  gk_release_except(ctx, mark, checked.weights);
  model->weights = checked.weights;
  model->means = checked.means;
  model->covariances = checked.covariances;
  return GMMKL_OK;
}

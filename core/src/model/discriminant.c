#include "gmmkl/discriminant.h"

#include <math.h>

#include "base/memory.h"
#include "gmmkl/distribution.h"
#include "model/data.h"
#include "model/terms.h"
#include "model/validate.h"

static gmmkl_status read_log_priors(gmmkl_context *ctx, const gmmkl_value *priors, size_t count,
                                    double *out) {
  if (priors->kind == GMMKL_ABSENT) return GMMKL_OK;
  bool usable = priors->kind == GMMKL_NUMBERS && priors->count == count, any = false;
  for (size_t g = 0; usable && g < count; g++) {
    usable = isfinite(priors->numbers[g]) && priors->numbers[g] >= 0;
    any = any || priors->numbers[g] > 0;
    out[g] = log(priors->numbers[g]);
  }
  if (usable && any) return GMMKL_OK;
  return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                 "\"%s\" must be %zu finite number%s, none negative and not all 0, not %s",
                 ctx->host.spelling == GMMKL_SPELL_R ? "priors" : "Priors", count, gk_plural(count),
                 gk_describe(priors).text);
}

/* Turns a row's log terms, which stand `stride` apart, into probabilities. */
static void normalise(double *terms, size_t count, size_t stride, double top) {
  double total = 0;
  for (size_t g = 0; g < count; g++) total += terms[g * stride] = exp(terms[g * stride] - top);
  for (size_t g = 0; g < count; g++) terms[g * stride] /= total;
}

/* SIZE_MAX for a row that is in none. */
static size_t set_of(const double *membership, size_t sets, size_t row) {
  if (!membership) return row;
  return membership[row] >= 1 && membership[row] <= (double)sets ? (size_t)membership[row] - 1
                                                                 : SIZE_MAX;
}

static void add_by_set(const double *logs, size_t rows, const double *membership, size_t sets,
                       double *sums) {
  for (size_t i = 0; i < rows; i++) {
    const size_t set = set_of(membership, sets, i);
    if (set < sets && !isnan(logs[i])) sums[set] += logs[i];
  }
}

gmmkl_status gmmkl_discriminate_sets(gmmkl_context *ctx, const gmmkl_model *const *models,
                                     size_t count, const gmmkl_value *priors,
                                     const gmmkl_data *data, const double *membership, size_t sets,
                                     const gmmkl_options *options, double *posterior,
                                     double *labels) {
  gk_begin(ctx);
  if (count == 0) return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "there must be a model for each group");
  const gk_mark mark = gk_mark_now(ctx);
  const size_t rows = data->rows;
  double *log_priors = GK_NEW(ctx, double, count), *top = GK_NEW(ctx, double, sets);
  double *scratch = GK_NEW(ctx, double, posterior ? 0 : sets), *logs = GK_NEW(ctx, double, rows);
  gmmkl_model *aligned = GK_NEW(ctx, gmmkl_model, count);
  GK_TRY(ctx->status);
  GK_TRY(read_log_priors(ctx, priors, count, log_priors));
  for (size_t g = 0; g < count; g++) {
    GK_TRY(gk_check_model(ctx, models[g]));
    GK_TRY(gk_align(ctx, gk_variables_of(models[0]), models[g], &aligned[g]));
  }
  gmmkl_data columns;
  GK_TRY(gk_columns_for(ctx, gk_variables_of(models[0]), data, &columns));
  for (size_t g = 0; g < count; g++) {
    double *terms = posterior ? posterior + g * sets : scratch;
    GK_TRY(gmmkl_density(ctx, &aligned[g], &columns, options, true, logs));
    for (size_t s = 0; s < sets; s++) terms[s] = log_priors[g];
    add_by_set(logs, rows, membership, sets, terms);
    for (size_t s = 0; s < sets; s++) {
      if (g > 0 && terms[s] <= top[s]) continue;
      top[s] = terms[s];
      if (labels) labels[s] = (double)(g + 1);
    }
  }
  for (size_t i = 0; i < rows; i++)
    if (set_of(membership, sets, i) < sets && isinf(top[set_of(membership, sets, i)]))
      return gk_refuse_distant_row(ctx, &columns, i, "group");
  for (size_t s = 0; posterior && s < sets; s++) {
    normalise(posterior + s, count, sets, top[s]);
    GK_TRY(gk_poll(ctx, 30 * (double)count));
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gmmkl_discriminate(gmmkl_context *ctx, const gmmkl_model *const *models, size_t count,
                                const gmmkl_value *priors, const gmmkl_data *data,
                                const gmmkl_options *options, double *posterior, double *labels) {
  return gmmkl_discriminate_sets(ctx, models, count, priors, data, NULL, data->rows, options,
                                 posterior, labels);
}

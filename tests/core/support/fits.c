#include "support/fits.h"

#include <string.h>

const gmmkl_options *fit_options(gmmkl_context *ctx, const setting *settings) {
  gmmkl_options *options = NULL;
  assert_ok(ctx, gmmkl_options_new(ctx, GMMKL_JOB_FIT, &options));
  assert_ok(ctx, gmmkl_set_number(ctx, options, "seed", 1));
  for (; settings->name; settings++)
    assert_ok(ctx, gmmkl_set(ctx, options, settings->name, settings->value));
  return options;
}

const gmmkl_fit *must_fit(gmmkl_context *ctx, const gmmkl_data *data,
                          const gmmkl_options *options) {
  const gmmkl_fit *fit = NULL;
  assert_ok(ctx, gmmkl_fit_data(ctx, data, options, &fit));
  return fit;
}

sheet new_sheet(gmmkl_context *ctx, size_t rows, size_t d) {
  double **columns = GK_NEW(ctx, double *, d);
  assert_non_null(columns);
  for (size_t j = 0; j < d; j++) columns[j] = GK_NEW(ctx, double, rows);
  return (sheet){{rows, d, (const double *const *)columns, .label = "x"}, columns};
}

sheet copy_sheet(gmmkl_context *ctx, const gmmkl_data *data, size_t extra) {
  const sheet copy = new_sheet(ctx, data->rows, data->d + extra);
  for (size_t j = 0; j < data->d; j++)
    memcpy(copy.columns[j], data->columns[j], data->rows * sizeof(double));
  return copy;
}

sheet make_clusters(gmmkl_context *ctx, uint64_t seed, size_t k, size_t d, const double *table) {
  size_t rows = 0;
  for (size_t c = 0; c < k; c++) rows += (size_t)table[c * (d + 2)];
  const sheet made = new_sheet(ctx, rows, d);
  gk_random random = gk_random_stream(seed, 0);
  for (size_t c = 0, i = 0; c < k; c++, table += d + 2)
    for (const size_t end = i + (size_t)table[0]; i < end; i++)
      for (size_t j = 0; j < d; j++)
        made.columns[j][i] = table[2 + j] + table[1] * random_normal(&random);
  return made;
}

bool warned(const gmmkl_context *ctx, const char *kind, const char *text) {
  for (size_t i = 0; i < gmmkl_warning_count(ctx); i++) {
    const gmmkl_warning warning = gmmkl_warning_at(ctx, i);
    if (strcmp(warning.kind, kind) == 0 && strstr(warning.text, text)) return true;
  }
  return false;
}

void assert_same_model(const gmmkl_model *got, const gmmkl_model *want, double within) {
  assert_int_equal(got->k, want->k);
  assert_int_equal(got->d, want->d);
  assert_all_near(got->weights, want->weights, want->k, within);
  assert_all_near(got->means, want->means, want->k * want->d, within);
  for (size_t c = 0; c < want->k; c++)
    for (size_t i = 0; i < want->d * want->d; i++)
      assert_near(covariance_at(got, c, i / want->d, i % want->d),
                  covariance_at(want, c, i / want->d, i % want->d), within);
}

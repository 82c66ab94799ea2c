#include "support/cases.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"

/* Writes the numbers of nested arrays in order, and returns where they end. */
static double *flatten(const json_t *value, double *out) { // NOLINT(misc-no-recursion)
  if (json_is_number(value)) *out++ = json_number_value(value);
  for (size_t i = 0; i < json_array_size(value); i++) out = flatten(json_array_get(value, i), out);
  return out;
}

static const double *read_numbers(gmmkl_context *ctx, const json_t *value, size_t count) {
  double *numbers = GK_NEW(ctx, double, count);
  assert_non_null(numbers);
  assert_ptr_equal(flatten(value, numbers), numbers + count);
  return numbers;
}

static gmmkl_model read_model(gmmkl_context *ctx, json_t *entry, const char *label) {
  const char *type = NULL;
  json_t *weights = NULL, *means = NULL, *covariances = NULL;
  assert_false(json_unpack(entry, "{s:{s:s, s:o, s:o, s:o}}", label, "covariance_type", &type,
                           "weights", &weights, "means", &means, "covariances", &covariances));
  const size_t k = json_array_size(weights), d = json_array_size(json_array_get(means, 0));
  const bool diagonal = strcmp(type, "diagonal") == 0;
  gmmkl_model model = {k, d, diagonal, .label = label};
  model.weights = read_numbers(ctx, weights, k);
  model.means = read_numbers(ctx, means, k * d);
  model.covariances = read_numbers(ctx, covariances, diagonal ? k * d : k * d * d);
  return model;
}

static kl_case read_case(gmmkl_context *ctx, json_t *entry) {
  kl_case one = {.f = read_model(ctx, entry, "f"), .g = read_model(ctx, entry, "g")};
  assert_false(json_unpack(entry, "{s:s, s:F, s:F, s:F, s:F, s:F, s:F, s:F, s:F, s:F, s:F}", "name",
                           &one.name, "kl", &one.kl, "kl_se", &one.kl_se, "va", &one.va, "product",
                           &one.product, "matched", &one.matched, "min", &one.min, "gaussian",
                           &one.gaussian, "durrieu_lower", &one.durrieu_lower, "durrieu_upper",
                           &one.durrieu_upper, "cs", &one.cs));
  one.name = gk_clone(ctx, one.name, strlen(one.name) + 1, 1);
  return one;
}

const kl_case *read_kl_cases(gmmkl_context *ctx, size_t *count) {
  json_t *all = json_load_file(CASES "/kl.json", 0, NULL);
  *count = json_array_size(all);
  assert_true(*count > 0);
  kl_case *cases = GK_NEW(ctx, kl_case, *count);
  assert_non_null(cases);
  for (size_t i = 0; i < *count; i++) cases[i] = read_case(ctx, json_array_get(all, i));
  json_decref(all);
  return cases;
}

gmmkl_data read_em_sample(gmmkl_context *ctx) {
  enum { ROWS = 1000 };
  double *x = GK_NEW(ctx, double, ROWS);
  FILE *file = fopen(CASES "/em-sample.csv", "r");
  assert_true(x && file);
  char line[64];
  assert_non_null(fgets(line, sizeof line, file));
  for (size_t i = 0; i < ROWS; i++) {
    assert_non_null(fgets(line, sizeof line, file));
    x[i] = strtod(line, NULL);
  }
  assert_false(fclose(file));

  return (gmmkl_data){ROWS, 1, gk_clone(ctx, &x, 1, sizeof x), .label = "x"};
}

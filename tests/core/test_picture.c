/* Pictures: what their outlines enclose, and what their bars hold. */
#include <math.h>
#include <string.h>

#include "picture/outlines.h"
#include "support/check.h"
#include "support/models.h"

enum { PANEL, COUNT = 5, KIND };

/* The nth layer of a kind in the first panel. */
static gk_path layer_of(gmmkl_context *ctx, const gmmkl_picture *picture, const char *kind,
                        size_t nth) {
  const gmmkl_column *layers = picture->layers.columns, *points = picture->points.columns;
  for (size_t i = 0, at = 0; i < picture->layers.rows; at += (size_t)layers[COUNT].numbers[i++]) {
    const size_t count = (size_t)layers[COUNT].numbers[i];
    if (layers[PANEL].numbers[i] == 1 && strcmp(layers[KIND].words[i], kind) == 0 && nth-- == 0)
      return (gk_path){count, gk_clone(ctx, points[0].numbers + at, count, sizeof(double)),
                       gk_clone(ctx, points[1].numbers + at, count, sizeof(double))};
  }
  fail_msg("no such layer");
  return (gk_path){0};
}

static gmmkl_picture drawn(gmmkl_context *ctx, const gmmkl_model *model, gmmkl_scene scene) {
  gmmkl_picture picture;
  scene.model_count = 1;
  scene.models = &model;
  assert_ok(ctx, gmmkl_draw(ctx, &scene, &picture));
  return picture;
}

/* A point is inside if a ray from it crosses the lines an odd number of times. */
static double share_inside(gk_path path, const gmmkl_data *data) {
  size_t count = 0;
  for (size_t row = 0; row < data->rows; row++) {
    const double x = data->columns[0][row], y = data->columns[1][row];
    size_t crossings = 0;
    for (size_t i = 0; i + 1 < path.count; i++)
      if ((path.y[i] > y) != (path.y[i + 1] > y))
        crossings += x < path.x[i] + (y - path.y[i]) / (path.y[i + 1] - path.y[i]) *
                                         (path.x[i + 1] - path.x[i]);
    count += crossings % 2;
  }
  return (double)count / (double)data->rows;
}

static void assert_masses(gmmkl_context *ctx, const gmmkl_model *model) {
  const gmmkl_picture picture = drawn(ctx, model, (gmmkl_scene){.outline = GMMKL_CONTOURS});
  const gmmkl_data data = random_data(ctx, 7, model, 6000);
  assert_near(share_inside(layer_of(ctx, &picture, "line", 0), &data), 0.5, 0.02); /* 3 se */
  assert_near(share_inside(layer_of(ctx, &picture, "line", 1), &data), 0.9, 0.012);
}

static void contours_hold_their_mass_at_one_height(void **state) {
  for (size_t k = 1; k <= 9; k += 4) {
    const gmmkl_model model = random_model(*state, k, k, 2, k == 5);
    assert_masses(*state, &model);
    const gmmkl_picture picture = drawn(*state, &model, (gmmkl_scene){.outline = GMMKL_CONTOURS});
    const gk_path path = layer_of(*state, &picture, "line", 1);
    const long double level = reference_log_density(&model, (double[]){*path.x, *path.y});
    for (size_t i = 0; i < path.count; i++)
      if (!isnan(path.x[i]))
        assert_near(reference_log_density(&model, (double[]){path.x[i], path.y[i]}), level, 0.03);
  }
}

static void contours_find_needles_ridges_and_distant_peaks(void **state) {
  const double means[][4] = {{0, 0, 1e4, -1e7}, {0, 0, 0, 0}, {0, 0, 3, 6}, {0, 0, 1, 1}};
  const double covariances[][8] = {{3, 0, 0, 1e-4, 500, 0, 0, 1e6},
                                   {1, 0, 0, 1, 1e-8, 0, 0, 1e-8},
                                   {1, 2, 2, 4 + 1e-8, 1, 2, 2, 4 + 1e-8},
                                   {1, 0, 0, 1e-10, 1, 0.8, 0.8, 1}};
  for (size_t i = 0; i < GK_COUNT(means); i++)
    assert_masses(*state, &(gmmkl_model){2, 2, false, (double[]){0.7, 0.3}, means[i],
                                         .covariances = covariances[i]});
}

/* The squared radius of either outline is the chi-squared quantile, -2 log(1 - mass). */
static void a_gaussian_has_its_ellipse_for_a_contour(void **state) {
  const gmmkl_model model = {
      1, 2, false, (double[]){1}, (double[]){1, 2}, .covariances = (double[]){4, -1.5, -1.5, 1}};
  for (gmmkl_outline outline = GMMKL_ELLIPSES; outline <= GMMKL_CONTOURS; outline++) {
    const gmmkl_picture picture =
        drawn(*state, &model, (gmmkl_scene){.outline = outline, .mass = *NUMBERS(0.8)});
    const gk_path path = layer_of(*state, &picture, "line", 0);
    assert_true(path.count > 100);
    for (size_t i = 0; i + 1 < path.count; i++) {
      const double u = path.x[i] - 1, v = path.y[i] - 2;
      assert_near((u * u + 3 * u * v + 4 * v * v) / 1.75, -2 * log(0.2),
                  outline == GMMKL_ELLIPSES ? 1e-12 : 5e-3);
    }
  }
}

static void bars_are_as_wide_as_the_step(void **state) {
  double values[1000];
  for (size_t i = 0; i < 1000; i++)
    values[i] = 0.1 * (double)(i % 5 + i % 7) - 0.1 * (double)(i % 7);
  values[0] = 0.227; /* an imputed mean */
  values[1] = NAN;
  const gmmkl_model model = {
      1, 1, true, (double[]){1}, (double[]){0.2}, .covariances = (double[]){0.02}};
  const gmmkl_data data = {1000, 1, .columns = (const double *[]){values}};
  const gmmkl_picture picture =
      drawn(*state, &model, (gmmkl_scene){.data_count = 1, .data = &data});
  const gk_path bars = layer_of(*state, &picture, "area", 0);
  const double counts[] = {199, 199, 201, 200, 200};
  assert_int_equal(bars.count, 12);
  for (size_t bin = 0; bin < 5; bin++) {
    assert_near(bars.x[2 * bin], 0.1 * (double)bin - 0.05, 1e-12);
    assert_near(bars.y[2 * bin + 1], counts[bin] / 999 / 0.1, 1e-12);
  }
  const gk_path curve = layer_of(*state, &picture, "line", 0);
  for (size_t i = 0; i < curve.count; i++)
    assert_close(curve.y[i], expl(reference_log_density(&model, curve.x + i)), 1e-12);
}

static void bad_and_huge_requests_are_refused(void **state) {
  gmmkl_context *ctx = *state;
  const gmmkl_model model = random_model(ctx, 1, 1000, 13, true), *const models[] = {&model};
  const gmmkl_model huge = random_model(ctx, 1, 10000, 6, true);
  const struct {
    gmmkl_scene scene;
    gmmkl_status status;
    const char *text;
  } cases[] = {{{0}, GMMKL_BAD_ARGUMENT, "no model"},
               {{1001, .models = models}, GMMKL_TOO_LARGE, "1000 models"},
               {{1, 2, .models = models}, GMMKL_BAD_ARGUMENT, "one for each model"},
               {{1, 0, models, .mass = *NUMBERS(95)}, GMMKL_BAD_ARGUMENT, "\"mass\""},
               {{1, 0, models, .limits = *NUMBERS(1, 1)}, GMMKL_BAD_ARGUMENT, "\"xlim\""},
               {{1, 0, models, .labels = *WORDS("a", "b")}, GMMKL_BAD_ARGUMENT, "\"labels\""},
               {{1, 0, models, .variables = *NUMBERS(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13)},
                GMMKL_BAD_ARGUMENT,
                "12 at most"}};
  gmmkl_picture picture;
  for (size_t i = 0; i < GK_COUNT(cases); i++)
    assert_refused(ctx, gmmkl_draw(ctx, &cases[i].scene, &picture), cases[i].status, cases[i].text);
  const gmmkl_scene scene = {1, .models = (const gmmkl_model *[]){&huge}};
  assert_refused(ctx, gmmkl_draw(ctx, &scene, &picture), GMMKL_TOO_LARGE, "fewer variables");
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(contours_hold_their_mass_at_one_height),
                                     TEST(contours_find_needles_ridges_and_distant_peaks),
                                     TEST(a_gaussian_has_its_ellipse_for_a_contour),
                                     TEST(bars_are_as_wide_as_the_step),
                                     TEST(bad_and_huge_requests_are_refused)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The kernels that only the divergences use, in every set. */
#include <math.h>

#include "kernels/kernels.h"
#include "support/check.h"
#include "support/models.h"

enum { MOST = 19 };

static long double diagonal_kl(const gmmkl_model *f, size_t a, const gmmkl_model *g, size_t b) {
  long double sum = 0;
  for (size_t j = 0; j < f->d; j++) {
    const long double gap = f->means[a * f->d + j] - g->means[b * f->d + j];
    const long double own = covariance_at(f, a, j, j), other = covariance_at(g, b, j, j);
    sum += logl(other / own) + (own + gap * gap) / other - 1;
  }
  return sum / 2;
}

static void check_panel(gmmkl_context *ctx, const gk_kernel_set *set, size_t k, size_t d) {
  const gmmkl_model f = random_model(ctx, 1, GK_PANEL, d, true),
                    g = random_model(ctx, 2, k, d, true);
  double *panel = GK_NEW(ctx, double, (2 * d + 1) * GK_PANEL);
  double precisions[MOST * MOST], log_dets[MOST] = {0}, log_weights[MOST];
  for (size_t j = 0; j < d; j++) {
    for (size_t a = 0; a < GK_PANEL; a++) {
      const double mean = f.means[a * d + j], variance = f.covariances[a * d + j];
      panel[2 * j * GK_PANEL + a] = mean;
      panel[(2 * j + 1) * GK_PANEL + a] = variance;
      panel[2 * d * GK_PANEL + a] += log(variance);
    }
    for (size_t b = 0; b < k; b++) {
      precisions[b * d + j] = 1 / g.covariances[b * d + j];
      log_dets[b] += log(g.covariances[b * d + j]);
      log_weights[b] = log(g.weights[b]);
    }
  }
  double costs[MOST * GK_PANEL], blended[GK_PANEL];
  const gk_diagonals others = {k, d, g.means, precisions, log_dets};
  set->diagonal_kl(panel, &others, costs);
  set->blend(costs, log_weights, k, blended);
  for (size_t a = 0; a < GK_PANEL; a++) {
    long double sum = 0;
    for (size_t b = 0; b < k; b++) {
      assert_near(costs[b * GK_PANEL + a], diagonal_kl(&f, a, &g, b), 1e-13);
      sum += g.weights[b] * expl(-diagonal_kl(&f, a, &g, b));
    }
    assert_near(blended[a], logl(sum), 1e-13);
  }
}

static void panels_match_the_formulas(void **state) {
  for (size_t s = 0; gk_kernel_set_at(s); s++)
    for (size_t k = 1; k < MOST; k++) check_panel(*state, gk_kernel_set_at(s), k, MOST - k);
}

/* The first 8 points of a radical inverse lie in the 8 eighths, however they are scrambled. */
static void scrambling_keeps_the_strata(void **state) {
  (void)state;
  const uint32_t points[GK_BLOCK / GK_TILE] = {0, 1, 2, 3, 4, 5, 6, 7};
  uint32_t keys[2 * GK_TILE];
  gk_random random = {1};
  for (size_t i = 0; i < GK_COUNT(keys); i++) keys[i] = (uint32_t)gk_random_bits(&random);
  double portable[GK_BLOCK], out[GK_BLOCK];
  gk_portable_kernels.scramble(points, keys, portable);
  for (size_t r = 0; r < GK_TILE; r++) {
    unsigned seen = 0;
    for (size_t i = 0; i < GK_COUNT(points); i++)
      seen |= 1U << (unsigned)(8 * portable[i * GK_TILE + r]);
    assert_int_equal(seen, 0xFF);
  }
  for (size_t s = 0; gk_kernel_set_at(s); s++) {
    gk_kernel_set_at(s)->scramble(points, keys, out);
    assert_all_near(out, portable, GK_BLOCK, 0);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(panels_match_the_formulas),
                                     TEST(scrambling_keeps_the_strata)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}

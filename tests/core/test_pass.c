/* The ways in which a pass saves work on large mixtures, against sums in long double. */
#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "fit/em/em.h"
#include "support/fits.h"

enum { ROWS = 811, MOST_COMPONENTS = 19, MOST_VARIABLES = 11 };

typedef struct {
  gmmkl_model model;
  gk_mixture m;
  sheet x;
  gk_rows rows;
} problem;

/* With weighted rows. The means are `spacing` times as far apart as usual, and lie near 1e6. */
static problem new_problem(gmmkl_context *ctx, size_t k, size_t d, bool diagonal, double spacing) {
  problem p = {.model = random_model(ctx, k + d, k, d, diagonal)};
  double *means = GK_NEW(ctx, double, k * d), *weights = random_numbers(ctx, 5, ROWS);
  for (size_t i = 0; i < k * d; i++) means[i] = 1e6 + spacing * p.model.means[i];
  for (size_t i = 0; i < ROWS; i++) weights[i] = exp(weights[i]);
  p.model.means = means;
  const gmmkl_data drawn = random_data(ctx, 7, &p.model, ROWS);
  p.x = copy_sheet(ctx, &drawn, 0);
  p.rows = (gk_rows){.data = p.x.data, .weights = weights, .complete = ROWS};
  assert_ok(ctx, gk_prepare(ctx, &p.model, &p.m));
  return p;
}

static long double log_term(const problem *p, size_t c, const double *point) {
  const gk_mixture *m = &p->m;
  const gmmkl_model one = {
      1, m->d, m->diagonal, &(const double){1}, gk_mean(m, c), .covariances = gk_covariance(m, c)};
  return logl(m->weights[c]) + reference_log_density(&one, point);
}

static void add_row(const problem *p, size_t row, const gk_statistics *layout, long double *sums) {
  const gk_mixture *m = &p->m;
  double point[MOST_VARIABLES];
  long double r[MOST_COMPONENTS], top = -INFINITY, total = 0;
  for (size_t j = 0; j < m->d; j++) point[j] = p->x.columns[j][row];
  for (size_t c = 0; c < m->k; c++) top = fmaxl(top, r[c] = log_term(p, c, point));
  for (size_t c = 0; c < m->k; c++) total += r[c] = expl(r[c] - top);
  const long double weight = p->rows.weights[row];
  sums[layout->loglik - layout->second] += weight * (top + logl(total));
  sums[layout->icl_penalty - layout->second] += weight * logl(total);
  for (size_t c = 0; c < m->k; c++) {
    const long double share = weight * r[c] / total;
    sums[layout->counts + c - layout->second] += share;
    for (size_t i = 0; i < m->d; i++) {
      const long double moved = share * (point[i] - gk_mean(m, c)[i]);
      sums[layout->first + c * layout->stride + i - layout->second] += moved;
      for (size_t j = m->diagonal ? i : 0; j <= i; j++)
        sums[c * layout->cells + (m->diagonal ? 0 : i * layout->stride) + j] +=
            moved * (point[j] - gk_mean(m, c)[j]);
    }
  }
}

/* Kernels may write above a diagonal, which counts for nothing. */
static bool counts(const gk_mixture *m, const gk_statistics *sums, size_t at) {
  return m->diagonal || at >= m->k * sums->cells ||
         at % sums->stride <= at % sums->cells / sums->stride;
}

static void check_pass(gmmkl_context *ctx, const problem *p, gk_pass *pass, double within) {
  const gk_statistics *sums = NULL;
  assert_ok(ctx, gk_pass_run(ctx, pass, &p->m, &sums));
  long double *want = GK_NEW(ctx, long double, sums->size);
  for (size_t row = 0; row < ROWS; row++) add_row(p, row, sums, want);
  for (size_t at = 0; at < sums->size; at++)
    if (counts(&p->m, sums, at))
      assert_near(sums->second[at], want[at], within * (10 + fabsl(want[at])));
}

static void products_give_the_exact_sums(void **state) {
  gmmkl_context *ctx = *state;
  for (size_t variant = 0; variant < 4; variant++) {
    const problem p =
        new_problem(ctx, 17, variant % 2 ? 11 : 6, variant % 2, variant < 2 ? 0.3 : 4);
    gk_pass *pass = NULL;
    assert_ok(ctx, gk_pass_new(ctx, &p.rows, &p.m, &pass));
    check_pass(ctx, &p, pass, 1e-11);
  }
}

/* Expanded about the centre, its variance would be lost in rounding. */
static void a_narrow_component_keeps_its_digits(void **state) {
  gmmkl_context *ctx = *state;
  for (size_t diagonal = 0; diagonal < 2; diagonal++) {
    problem p = new_problem(ctx, 16, 6, diagonal, 0.3);
    for (size_t i = 0; i < p.m.cells; i++) gk_covariance(&p.m, 3)[i] *= 1e-12;
    assert_true(gk_factorise(ctx, &p.m, 3));
    for (size_t j = 0; j < 6; j++)
      for (size_t row = 0; row < 20; row++)
        p.x.columns[j][row] = gk_mean(&p.m, 3)[j] + 1e-6 * sin((double)(row * (j + 1)));
    gk_pass *pass = NULL;
    assert_ok(ctx, gk_pass_new(ctx, &p.rows, &p.m, &pass));
    check_pass(ctx, &p, pass, 1e-11);
  }
}

static void shortlists_lose_next_to_nothing(void **state) {
  gmmkl_context *ctx = *state;
  const size_t sizes[] = {3, 9};
  for (size_t variant = 0; variant < 4; variant++) {
    const problem p = new_problem(ctx, 19, sizes[variant / 2], variant % 2, variant < 2 ? 7 : 2);
    gk_pass *pass = NULL;
    assert_ok(ctx, gk_listing_pass_new(ctx, &p.rows, &p.m, &pass));
    assert_ok(ctx, gk_pass_list(ctx, pass, &p.m));
    assert_true(gk_listed_share(pass) < 0.25 && gk_listed_share(pass) > 1.1 / 19);
    check_pass(ctx, &p, pass, 2e-4);
  }
}

static const gk_statistics *listed_sums(gmmkl_context *ctx, const problem *p, size_t threads,
                                        bool listed) {
  gk_pass *pass = NULL;
  const gk_statistics *sums = NULL;
  ctx->threads = gk_thread_count(ctx, threads);
  assert_ok(ctx, gk_listing_pass_new(ctx, &p->rows, &p->m, &pass));
  if (listed) assert_ok(ctx, gk_pass_list(ctx, pass, &p->m));
  assert_int_equal(gk_listed_share(pass) < 1, listed);
  assert_ok(ctx, gk_pass_run(ctx, pass, &p->m, &sums));
  return sums;
}

static void shortlists_go_with_gaps_noise_and_threads(void **state) {
  gmmkl_context *ctx = *state;
  problem p = new_problem(ctx, 19, 9, false, 2);
  double box[18];
  for (size_t j = 0; j < 18; j++) box[j] = 1e6 + (j < 9 ? -4 : 4);
  gk_set_noise(&p.m, 0.2, box);
  p.rows.complete = ROWS - 40;
  for (size_t row = p.rows.complete; row < ROWS; row++) p.x.columns[row % 3][row] = NAN;
  const gk_statistics *whole = listed_sums(ctx, &p, 1, false), *one = listed_sums(ctx, &p, 1, true);
  assert_true(whole->counts[19] > 1);
  for (size_t at = 0; at < one->size; at++)
    if (counts(&p.m, one, at))
      assert_near(one->second[at], whole->second[at], 2e-4 * (10 + fabs(whole->second[at])));
  assert_all_near(listed_sums(ctx, &p, 3, true)->second, one->second, one->size, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(products_give_the_exact_sums),
      TEST(a_narrow_component_keeps_its_digits),
      TEST(shortlists_lose_next_to_nothing),
      TEST(shortlists_go_with_gaps_noise_and_threads),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Every kernel of every set, against plain loops in long double and against the portable set. */
#include <math.h>
#include <string.h>

#include "kernels/kernels.h"
#include "support/check.h"
#include "support/models.h"

/* One use of a kernel, which writes `count` numbers, which should be `want`. */
typedef struct {
  gmmkl_context *ctx;
  size_t d, rows, count;
  bool diagonal;
  const double *x, *a, *b; /* a block, and two more arrays of random numbers */
  double *scratch;
  long double *want;
} trial;

typedef void (*kernel_call)(const gk_kernel_set *set, const trial *t, double *out);

enum { GUARD = 64 };
static const size_t SIZES[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 16, 17, 23, 33, 39, 67, 131};

static trial new_trial(gmmkl_context *ctx, size_t d) {
  const size_t lengths[] = {GK_TILE, GK_BLOCK, 5 * GK_TILE}, room = (d + 8) * (d + GK_BLOCK);
  return (trial){.ctx = ctx,
                 .d = d,
                 .rows = lengths[d % 3],
                 .x = random_numbers(ctx, 3 * d, room),
                 .a = random_numbers(ctx, 3 * d + 1, room),
                 .b = random_numbers(ctx, 3 * d + 2, room),
                 .scratch = GK_NEW(ctx, double, gk_scratch_size(d) + GUARD),
                                   .want = GK_NEW(ctx, long double, room)};
}

static void check_sets(const trial *t, kernel_call call) {
  double *portable = GK_NEW(t->ctx, double, t->count);
  call(&gk_portable_kernels, t, portable);
  const gk_kernel_set *set = NULL;
  for (size_t s = 0; (set = gk_kernel_set_at(s)); s++) {
    double *out = GK_NEW(t->ctx, double, t->count + GUARD);
    call(set, t, out);
    for (size_t i = 0; i < t->count; i++) {
      const long double within = 2e-13L * (1 + fabsl(t->want[i]));
      assert_near(out[i], t->want[i], within);
      assert_near(out[i], portable[i], within);
    }
    for (size_t i = 0; i < GUARD; i++)
      assert_true(out[t->count + i] == 0 && t->scratch[gk_scratch_size(t->d) + i] == 0);
  }
}

static const double *lower_triangle(const trial *t) {
  double *lower = gk_clone(t->ctx, t->a, t->d * t->d, sizeof(double));
  for (size_t i = 0; i < t->d; i++)
    for (size_t j = i + 1; j < t->d; j++) lower[i * t->d + j] = 0;
  return lower;
}

/* Entry r of a (x - centre), for row i. */
static long double product(const trial *t, size_t r, size_t i, const double *centre) {
  long double sum = 0;
  for (size_t j = t->diagonal ? r : 0; j <= r; j++)
    sum += t->a[t->diagonal ? j : r * t->d + j] *
           ((long double)t->x[j * GK_BLOCK + i] - (centre ? centre[j] : 0));
  return sum;
}

static void call_log_gaussian(const gk_kernel_set *set, const trial *t, double *out) {
  if (t->diagonal)
    set->log_gaussian_diagonal(t->x, t->d, t->rows, t->b, t->a, -2.5, out);
  else
    set->log_gaussian_full(t->x, t->d, t->rows, t->b, lower_triangle(t), -2.5, t->scratch, out);
}

static void log_gaussians(void **state) {
  for (size_t s = 0; s < 2 * GK_COUNT(SIZES); s++) {
    trial t = new_trial(*state, SIZES[s / 2]);
    t.diagonal = s % 2;
    t.count = t.rows;
    double *x = gk_clone(*state, t.x, t.d * GK_BLOCK, sizeof(double));
    x[5] = 1e200; /* its square overflows */
    t.x = x;
    for (size_t i = 0; i < t.rows; i++) {
      long double squares = 0;
      for (size_t r = 0; r < t.d; r++) squares += powl(product(&t, r, i, t.b), 2);
      t.want[i] = fmaxl(-2.5L - squares / 2, GK_LOWEST_LOG);
    }
    check_sets(&t, call_log_gaussian);
  }
}

static void call_affine(const gk_kernel_set *set, const trial *t, double *out) {
  set->affine(t->x, t->d, t->rows, lower_triangle(t), t->b, out);
}

static void affine_maps(void **state) {
  for (size_t s = 0; s < GK_COUNT(SIZES); s++) {
    trial t = new_trial(*state, SIZES[s]);
    t.count = t.d * GK_BLOCK;
    for (size_t r = 0; r < t.d; r++)
      for (size_t i = 0; i < t.rows; i++)
        t.want[r * GK_BLOCK + i] = t.b[r] + product(&t, r, i, NULL);
    check_sets(&t, call_affine);
  }
}

/* A block of d shares, and then a column each of top, total and log_sum_exp, and sum_of_logs. */
static void call_softmax(const gk_kernel_set *set, const trial *t, double *out) {
  double *top = out + t->d * GK_BLOCK, *total = top + GK_BLOCK;
  for (size_t c = 0; c < t->d; c++)
    memcpy(out + c * GK_BLOCK, t->x + c * GK_BLOCK, t->rows * sizeof(double));
  set->log_sum_exp(out, t->d, t->rows, total + GK_BLOCK);
  set->softmax(out, t->d, t->rows, t->a, top, total);
  total[2 * GK_BLOCK] = set->sum_of_logs(total, t->rows);
}

static void softmax_and_its_logarithms(void **state) {
  for (size_t s = 0; s < GK_COUNT(SIZES); s++) {
    trial t = new_trial(*state, SIZES[s]);
    t.count = (t.d + 3) * GK_BLOCK + 1;
    double *x = gk_clone(*state, t.x, t.d * GK_BLOCK, sizeof(double));
    for (size_t i = 0; i < t.d * GK_BLOCK; i++)
      x[i] = i % 11 ? x[i] * (i % 5 ? 1 : 400) - 1000 : GK_LOWEST_LOG;
    t.x = x;
    for (size_t i = 0; i < t.rows; i++) {
      long double top = -INFINITY, total = 0, *extras = t.want + t.d * GK_BLOCK + i;
      for (size_t c = 0; c < t.d; c++) top = fmaxl(top, x[c * GK_BLOCK + i]);
      for (size_t c = 0; c < t.d; c++)
        total += t.want[c * GK_BLOCK + i] = expl(x[c * GK_BLOCK + i] - top);
      for (size_t c = 0; c < t.d; c++) t.want[c * GK_BLOCK + i] *= t.a[i] / total;
      extras[0] = top;
      extras[GK_BLOCK] = total;
      extras[2 * GK_BLOCK] = top + logl(total);
      t.want[t.count - 1] += logl(total);
    }
    check_sets(&t, call_softmax);
  }
}

static void the_largest_sum_of_logs(void **state) {
  (void)state;
  double values[GK_BLOCK];
  for (size_t i = 0; i < GK_BLOCK; i++) values[i] = 1e4;
  for (size_t s = 0; gk_kernel_set_at(s); s++)
    assert_close(gk_kernel_set_at(s)->sum_of_logs(values, GK_BLOCK), GK_BLOCK * log(1e4), 1e-15);
}

/* Some rows weigh nothing, and some next to nothing. */
static double row_weight(const trial *t, size_t i) {
  return fabs(t->a[i]) * (i % 7 == 0 ? 1e-30 : (double)(i % 4));
}

/* Adds the block twice, and gives the count, the first sums and the lower triangle of the second.
 */
static void call_add_sums(const gk_kernel_set *set, const trial *t, double *out) {
  const size_t d = t->d, stride = gk_stride(d);
  double r[GK_BLOCK], *centre = GK_NEW(t->ctx, double, stride);
  double *by_row = GK_NEW(t->ctx, double, GK_BLOCK * stride);
  const gk_sums sums = {centre, out,
                        GK_NEW(t->ctx, double, stride),
                               GK_NEW(t->ctx, double, t->diagonal ? stride : stride * stride)};
  memcpy(centre, t->b, d * sizeof(double));
  for (size_t i = 0; i < t->rows; i++) {
    r[i] = row_weight(t, i);
    for (size_t j = 0; j < d; j++) by_row[i * stride + j] = t->x[j * GK_BLOCK + i];
  }
  for (int pass = 0; pass < 2; pass++)
    set->add_sums(d < GK_WIDE ? t->x : by_row, d, t->rows, r, t->diagonal, t->scratch, &sums);
  for (size_t j = 0; j < d; j++) {
    *++out = sums.first[j];
    for (size_t m = t->diagonal ? j : 0; m <= j; m++)
      *++out = sums.second[t->diagonal ? j : j * stride + m];
  }
}

static void weighted_sums(void **state) {
  for (size_t s = 0; s < 2 * GK_COUNT(SIZES); s++) {
    trial t = new_trial(*state, SIZES[s / 2]);
    t.diagonal = s % 2;
    for (size_t i = 0; i < t.rows; i++) {
      const long double weight = 2 * row_weight(&t, i);
      t.count = 0;
      t.want[t.count++] += weight;
      for (size_t j = 0; j < t.d; j++) {
        const long double weighted = weight * (t.x[j * GK_BLOCK + i] - t.b[j]);
        t.want[t.count++] += weighted;
        for (size_t m = t.diagonal ? j : 0; m <= j; m++)
          t.want[t.count++] += weighted * (t.x[m * GK_BLOCK + i] - t.b[m]);
      }
    }
    check_sets(&t, call_add_sums);
  }
}

/* The sums of each monomial against five rows of the block `a`. */
static void call_moments(const gk_kernel_set *set, const trial *t, double *out) {
  double *monomials = GK_NEW(t->ctx, double, t->count / 5 * GK_BLOCK);
  set->monomials(t->x, t->d, t->rows, t->b, t->diagonal, monomials);
  set->add_inner_products(t->a, 5, monomials, t->count / 5, t->rows, out);
}

static void sums_of_monomials(void **state) {
  for (size_t s = 0; s < 8; s++) {
    trial t = new_trial(*state, 6 + s / 2);
    t.diagonal = s % 2;
    const size_t size = 3 * gk_ceil_div(1 + t.d + (t.diagonal ? t.d : t.d * (t.d + 1) / 2), 3);
    t.count = 5 * size;
    for (size_t at = 0; at < 5 * t.rows; at++) {
      const size_t c = at / t.rows, i = at % t.rows;
      const long double weight = t.a[c * GK_BLOCK + i];
      long double *want = t.want + c * size, *next = want + 1 + t.d;
      *want += weight;
      for (size_t j = 0; j < t.d; j++) {
        const long double weighted = weight * (t.x[j * GK_BLOCK + i] - t.b[j]);
        want[1 + j] += weighted;
        for (size_t m = t.diagonal ? j : 0; m <= j; m++)
          *next++ += weighted * (t.x[m * GK_BLOCK + i] - t.b[m]);
      }
    }
    check_sets(&t, call_moments);
  }
}

static const uint16_t MEMBERS[] = {0, 3, 4, 11, 17, 23, 22};

/* The members' log densities, and their sums of squares under the weights `a`. */
static void call_listed(const gk_kernel_set *set, const trial *t, double *out) {
  const size_t stride = gk_stride(t->d), count = GK_COUNT(MEMBERS);
  double *by_row = GK_NEW(t->ctx, double, (GK_TILE + 4) * stride),
                          *mean = by_row + GK_TILE * stride, *whitener = mean + stride,
                          terms[GK_TILE];
  const gk_sums sums = {mean, out + count, whitener + stride, whitener + 2 * stride};
  gk_transpose_block(t->x, t->d, GK_TILE, by_row);
  memcpy(mean, t->b, t->d * sizeof(double));
  memcpy(whitener, t->a, t->d * sizeof(double));
  set->log_gaussian_listed(by_row, t->d, MEMBERS, count, mean, whitener, -2.5, terms);
  set->add_listed_sums(by_row, t->d, MEMBERS, count, t->a, true, t->scratch, &sums);
  memcpy(out, terms, count * sizeof(double));
  memcpy(out + count + 1, sums.second, t->d * sizeof(double));
}

static void listed_rows(void **state) {
  for (size_t d = GK_WIDE; d < 42; d += 11) {
    trial t = new_trial(*state, d);
    const size_t count = GK_COUNT(MEMBERS);
    t.diagonal = true;
    t.count = count + 1 + d;
    for (size_t i = 0; i < count; i++) {
      t.want[i] = -2.5L;
      t.want[count] += t.a[i];
      for (size_t j = 0; j < d; j++) {
        t.want[i] -= powl(product(&t, j, MEMBERS[i], t.b), 2) / 2;
        t.want[count + 1 + j] += t.a[i] * powl(t.x[j * GK_BLOCK + MEMBERS[i]] - t.b[j], 2);
      }
    }
    check_sets(&t, call_listed);
  }
}

static void call_vector_operations(const gk_kernel_set *set, const trial *t, double *out) {
  out[0] = set->dot(t->a + 1, t->b, t->d);
  memcpy(out + 1, t->b, t->d * sizeof(double));
  set->add_scaled(out + 1, 0.3, t->a + 1, t->d);
}

static void vector_operations(void **state) {
  for (size_t d = 0; d < 40; d++) {
    trial t = new_trial(*state, d);
    t.count = d + 1;
    for (size_t j = 0; j < d; j++) {
      t.want[0] += (long double)t.a[j + 1] * t.b[j];
      t.want[j + 1] = t.b[j] + 0.3L * t.a[j + 1];
    }
    check_sets(&t, call_vector_operations);
  }
}

static void the_portable_set_comes_last(void **state) {
  (void)state;
  size_t count = 0;
  for (; gk_kernel_set_at(count); count++) print_message("%s\n", gk_kernel_set_at(count)->name);
  assert_ptr_equal(gk_kernel_set_at(count - 1), &gk_portable_kernels);
  assert_string_equal(gmmkl_instruction_set(), gk_kernel_set_at(0)->name);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(the_portable_set_comes_last), TEST(log_gaussians),           TEST(affine_maps),
      TEST(softmax_and_its_logarithms),  TEST(the_largest_sum_of_logs), TEST(weighted_sums),
      TEST(vector_operations),           TEST(sums_of_monomials),       TEST(listed_rows),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Large data, data in pieces, and EM in parts. */
#include <math.h>

#include "support/fits.h"

enum { PIECES = 5 };

/* Pieces of uneven size; the second is empty. */
static gmmkl_data piece_of(gmmkl_context *ctx, const gmmkl_data *data, size_t piece) {
  static const size_t tenths[PIECES + 1] = {0, 1, 1, 7, 8, 10};
  const size_t from = data->rows * tenths[piece] / 10;
  gk_begin(ctx);
  const double **columns = GK_NEW(ctx, const double *, data->d);
  for (size_t j = 0; j < data->d; j++) columns[j] = data->columns[j] + from;
  return (gmmkl_data){data->rows * tenths[piece + 1] / 10 - from, data->d, columns,
                      .names = data->names, .label = "piece"};
}

static gmmkl_packet reply_of(gmmkl_context *ctx, const gmmkl_stream *stream, const gmmkl_data *data,
                             size_t piece) {
  const gmmkl_data rows = piece_of(ctx, data, piece);
  gmmkl_packet reply;
  assert_ok(ctx, gmmkl_answer(ctx, gmmkl_stream_request(stream), piece, &rows, &reply));
  return reply;
}

static void run_round(gmmkl_context *ctx, gmmkl_stream *stream, const gmmkl_data *data) {
  for (size_t piece = 0, count = gmmkl_stream_pieces(stream); piece < count; piece++)
    assert_ok(ctx, gmmkl_stream_take(ctx, stream, reply_of(ctx, stream, data, piece)));
}

static const gmmkl_fit *fit_in_pieces(gmmkl_context *ctx, const gmmkl_data *data,
                                      const gmmkl_options *options) {
  gmmkl_stream *stream = NULL;
  assert_ok(ctx, gmmkl_stream_new(ctx, PIECES, options, &stream));
  while (gmmkl_stream_request(stream).count > 0) run_round(ctx, stream, data);
  return gmmkl_stream_fit(stream);
}

static void pieces_give_the_fit_in_memory(void **state) {
  gmmkl_context *ctx = *state;
  const gmmkl_model start = random_model(ctx, 1, 3, 2, false);
  for (size_t n = 401; n < 50000; n *= 90) {
    const gmmkl_data drawn = random_data(ctx, 2, &start, n);
    sheet x = copy_sheet(ctx, &drawn, 1);
    x.data.names = (const char *const[]){"a", "b", "w"};
    for (size_t i = 0; i < n; i++) x.columns[2][i] = 0.3 * (double)(i % 4);
    for (size_t i = 0; i < n; i += 11) x.columns[i % 2][i] = NAN;
    const gmmkl_options *options = SET(ctx, {"start", MODEL(&start)}, {"max_iter", NUMBERS(3)},
                                       {"tol", NUMBERS(0)}, {"weights", WORDS("w")});
    const gmmkl_fit *want = must_fit(ctx, &x.data, options),
                    *got = fit_in_pieces(ctx, &x.data, options);
    assert_same_model(&got->model, &want->model, 1e-12);
    assert_close(got->bic, want->bic, 1e-12);
    assert_int_equal(got->missing, want->missing);
    assert_string_equal(got->model.names[1], "b");
  }
}

static void a_cluster_too_small_for_an_even_sample_is_kept(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x =
      make_clusters(ctx, 1, 3, 1, (const double[]){150000, 1, 0, 8, 0.2, 10, 50000, 1, 20});
  const gmmkl_options *options = SET(ctx, {"k", NUMBERS(3)}, {"nstart", NUMBERS(4)});
  assert_close(must_fit(ctx, &x.data, options)->model.weights[1], 8.0 / 200008, 1e-3);
  assert_close(fit_in_pieces(ctx, &x.data, options)->model.weights[1], 8.0 / 200008, 1e-3);
}

/* So few rows in memory are not worth scoring, which makes that fit the reference. The constant
 * column puts every component on a floor. */
static void scoring_reaches_the_same_maximum_in_fewer_passes(void **state) {
  gmmkl_context *ctx = *state;
  const sheet drawn = make_clusters(
      ctx, 1, 3, 2, (const double[]){20000, 1, 0, 0, 12000, 1, 2.5, 0, 8000, 1, 0, 2.5});
  for (size_t variant = 0; variant < 3; variant++) {
    const sheet x = copy_sheet(ctx, &drawn.data, variant == 2);
    const gmmkl_options *options = SET(ctx, {"k", NUMBERS(3)}, {"nstart", NUMBERS(1)},
                                       {"covariance", WORDS(variant == 1 ? "diagonal" : "full")});
    const gmmkl_fit *want = must_fit(ctx, &x.data, options),
                    *got = fit_in_pieces(ctx, &x.data, options);
    assert_true(got->converged && 3 * got->iterations <= 2 * want->iterations);
    assert_close(got->loglik, want->loglik, 1e-8);
    for (size_t i = 0; i < got->iterations; i++) assert_true(got->trace[i + 1] >= got->trace[i]);
  }
}

static void selection_on_large_data_stops_trailing_candidates(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = make_clusters(ctx, 1, 2, 1, (const double[]){20000, 1, 0, 15000, 1, 4});
  const gmmkl_fit *fit = fit_in_pieces(
      ctx, &x.data,
      SET(ctx, {"k", NUMBERS(1, 2, 4)}, {"nstart", NUMBERS(1)}, {"covariance", WORDS("full")}));
  assert_true(fit->converged && fit->model.k == 2);
  assert_string_equal(fit->selection.columns[fit->selection.count - 3].words[2],
                      "stopped early: too far behind");
}

static void pieces_go_on_past_nine_components(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = make_clusters(ctx, 1, 1, 1, (const double[]){36000, 1, 0});
  for (size_t i = 0; i < 36000; i++) x.columns[0][i] += 10 * (double)(i % 12);
  const gmmkl_fit *fit = fit_in_pieces(ctx, &x.data, SET(ctx, {"nstart", NUMBERS(1)}));
  assert_true(fit->converged && fit->model.k == 12);
}

static void stale_replies_and_changed_pieces_are_refused(void **state) {
  gmmkl_context *ctx = *state;
  const gmmkl_model start = random_model(ctx, 1, 2, 2, false);
  gmmkl_data x = random_data(ctx, 1, &start, 40000);
  gmmkl_stream *stream = NULL;
  assert_ok(ctx, gmmkl_stream_new(ctx, PIECES, SET(ctx, {"start", MODEL(&start)}), &stream));
  for (size_t round = 0; round < 2; round++) run_round(ctx, stream, &x);
  const gmmkl_packet stale = reply_of(ctx, stream, &x, 0);
  run_round(ctx, stream, &x);
  assert_refused(ctx, gmmkl_stream_take(ctx, stream, stale), GMMKL_MISMATCH, "another request");
  assert_refused(ctx, gmmkl_stream_take(ctx, stream, reply_of(ctx, stream, &x, 2)), GMMKL_MISMATCH,
                 "another request");

  gmmkl_data narrow = piece_of(ctx, &x, 0);
  gmmkl_packet reply;
  narrow.d = 1;
  assert_refused(ctx, gmmkl_answer(ctx, gmmkl_stream_request(stream), 0, &narrow, &reply),
                 GMMKL_MISMATCH, "\"piece\" has 1");
  x.rows--;
  for (size_t piece = 0; piece + 1 < PIECES; piece++)
    assert_ok(ctx, gmmkl_stream_take(ctx, stream, reply_of(ctx, stream, &x, piece)));
  assert_refused(ctx, gmmkl_stream_take(ctx, stream, reply_of(ctx, stream, &x, PIECES - 1)),
                 GMMKL_BAD_DATA, "changed");
  assert_same_model(gmmkl_stream_model(stream), &start, 1e-15);
}

static void merged_statistics_give_one_step(void **state) {
  gmmkl_context *ctx = *state;
  const gmmkl_model start = random_model(ctx, 1, 3, 9, false),
                    other = random_model(ctx, 2, 3, 9, false), *next = NULL;
  const gmmkl_data x = random_data(ctx, 1, &start, 503);
  gmmkl_statistics *total = NULL, *part = NULL;
  for (size_t piece = 0; piece < PIECES; piece++) {
    const gmmkl_data rows = piece_of(ctx, &x, piece);
    assert_ok(ctx, gmmkl_accumulate(ctx, &start, &rows, NULL, piece ? &part : &total));
    if (piece) assert_ok(ctx, gmmkl_merge(ctx, total, part));
  }
  double loglik = 0;
  assert_ok(ctx, gmmkl_update(ctx, total, NULL, &next, &loglik));
  const gmmkl_fit *want = must_fit(
      ctx, &x, SET(ctx, {"start", MODEL(&start)}, {"max_iter", NUMBERS(1)}, {"tol", NUMBERS(0)}));
  assert_same_model(next, &want->model, 1e-12);
  assert_close(loglik, want->trace[0], 1e-13);
  assert_ok(ctx, gmmkl_accumulate(ctx, &other, &x, NULL, &part));
  assert_refused(ctx, gmmkl_merge(ctx, total, part), GMMKL_MISMATCH, "same model");
  assert_refused(ctx, gmmkl_update(ctx, total, SET(ctx, {"prior", NUMBERS(1)}), &next, NULL),
                 GMMKL_BAD_ARGUMENT, "\"prior\"");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(pieces_give_the_fit_in_memory),
      TEST(a_cluster_too_small_for_an_even_sample_is_kept),
      TEST(scoring_reaches_the_same_maximum_in_fewer_passes),
      TEST(selection_on_large_data_stops_trailing_candidates),
      TEST(pieces_go_on_past_nine_components),
      TEST(stale_replies_and_changed_pieces_are_refused),
      TEST(merged_statistics_give_one_step),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "support/jobs.h"

#include <math.h>
#include <string.h>

#include "fit/scoring.h"
#include "support/check.h"
#include "support/models.h"

enum { K = 2, PIECES = 3 };

job_inputs make_job_inputs(gmmkl_context *ctx, size_t rows, size_t d) {
  static const char *const names[] = {"a", "b", "c", "d", "e", "f", "g", "h", "i"};
  static const char *const swapped[] = {"b", "a", "c", "d", "e", "f", "g", "h", "i"};
  job_inputs in = {random_model(ctx, 1, K, d, false), random_model(ctx, 2, 3, d, false),
                   random_model(ctx, 3, 3, d, true), random_model(ctx, 4, 3, 1, true),
                   .draws = 10 * rows};
  in.x = random_data(ctx, 5, &in.f, rows);
  in.y = random_data(ctx, 6, &in.g, rows);
  in.f.names = in.y.names = names;
  in.g.names = in.x.names = swapped;
  in.gappy = in.x;
  const double **columns = gk_clone(ctx, in.x.columns, d, sizeof *columns);
  double *gaps = gk_clone(ctx, columns[1], rows, sizeof(double));
  double *membership = GK_NEW(ctx, double, rows);
  for (size_t i = 0; i < rows; i++) {
    gaps[i] = i % 9 ? round(gaps[i] * 10) : NAN;
    membership[i] = (double)(1 + i % 2);
  }
  columns[1] = gaps;
  in.gappy.columns = columns;
  in.membership = (gmmkl_value){GMMKL_NUMBERS, rows, .numbers = membership};
  in.out = GK_NEW(ctx, double, in.draws * (d + 1));
  return in;
}

static void digest(job_run *run, const double *numbers, size_t count) {
  for (size_t i = 0; i < count; i++) {
    uint64_t bits = 0;
    memcpy(&bits, numbers + i, sizeof bits);
    run->digest = gk_child_seed(run->digest, bits);
  }
}

static void digest_model(job_run *run, const gmmkl_model *m) {
  digest(run, m->weights, m->k);
  digest(run, m->means, m->k * m->d);
  digest(run, m->covariances, m->k * m->d * (m->diagonal ? 1 : m->d));
}

static void digest_table(job_run *run, const gmmkl_table *table) {
  for (size_t j = 0; j < table->count; j++)
    if (table->columns[j].numbers) digest(run, table->columns[j].numbers, table->rows);
}

static void digest_fit(job_run *run, const gmmkl_fit *fit) {
  digest_model(run, &fit->model);
  digest(run, fit->trace, fit->iterations + 1);
  digest_table(run, &fit->selection);
}

static gmmkl_status options_for(job_run *run, gmmkl_job job, gmmkl_options **options) {
  gmmkl_context *ctx = run->ctx;
  GK_TRY(gmmkl_options_new(ctx, job, options));
  GK_TRY(gmmkl_set_number(ctx, *options, "threads", run->threads));
  if (job == GMMKL_JOB_DENSITY) return GMMKL_OK;
  GK_TRY(gmmkl_set_number(ctx, *options, "seed", 1));
  if (job == GMMKL_JOB_SAMPLE) return GMMKL_OK;
  if (job != GMMKL_JOB_FIT) return gmmkl_set_number(ctx, *options, "n", (double)run->in->draws);
  GK_TRY(gmmkl_set_number(ctx, *options, "k", K));
  GK_TRY(gmmkl_set_number(ctx, *options, "max_iter", 4));
  return gmmkl_set_number(ctx, *options, "nstart", 3);
}

static gmmkl_status algebra(job_run *run) {
  gmmkl_context *ctx = run->ctx;
  const gmmkl_model_parts parts = {NULL,           *NUMBERS(0.5, 0.5), *NUMBERS(0, 1),
                                   *NUMBERS(1, 2), GMMKL_SD,           .collapsed = *NUMBERS(0, 1)};
  const gmmkl_model *results[5];
  GK_TRY(gmmkl_model_new(ctx, &parts, results));
  GK_TRY(gmmkl_marginal(ctx, &run->in->g, WORDS("a"), results + 1));
  GK_TRY(gmmkl_conditional(ctx, &run->in->g, WORDS("a"), NUMBERS(1), results + 2));
  GK_TRY(gmmkl_reduce(ctx, &run->in->g, NUMBERS(2), results + 3));
  GK_TRY(gmmkl_moments(ctx, &run->in->g, results + 4));
  for (size_t i = 0; i < GK_COUNT(results); i++) digest_model(run, results[i]);
  const gmmkl_value x = {GMMKL_NUMBERS, run->in->x.rows, .numbers = run->in->x.columns[0]};
  const gmmkl_value p = {GMMKL_NUMBERS, x.count, .numbers = run->in->out};
  GK_TRY(gmmkl_cdf(ctx, &run->in->line, &x, false, run->in->out));
  GK_TRY(gmmkl_quantile(ctx, &run->in->line, &p, false, run->in->out + x.count));
  digest(run, run->in->out, 2 * x.count);
  return GMMKL_OK;
}

static gmmkl_status sample_and_evaluate(job_run *run) {
  const job_inputs *in = run->in;
  gmmkl_options *options = NULL;
  gmmkl_data data;
  GK_TRY(options_for(run, GMMKL_JOB_SAMPLE, &options));
  GK_TRY(gmmkl_sample(run->ctx, &in->f, in->draws, options, in->out, NULL));
  const gmmkl_value matrix = {GMMKL_NUMBERS, in->draws * in->f.d, in->out, 2,
                              .dims = {in->draws, in->f.d}};
  GK_TRY(gmmkl_data_new(run->ctx, "x", &matrix, NULL, &in->f, &data));
  GK_TRY(options_for(run, GMMKL_JOB_DENSITY, &options));
  GK_TRY(gmmkl_density(run->ctx, &in->g, &data, options, true, in->out + matrix.count));
  digest(run, in->out, matrix.count + in->draws);
  GK_TRY(gmmkl_posterior(run->ctx, &in->f, &in->gappy, options, in->out, NULL));
  digest(run, in->out, K * in->gappy.rows);
  return GMMKL_OK;
}

static gmmkl_status fit_with(job_run *run, const gmmkl_data *data, const char *name,
                             const gmmkl_value *value) {
  gmmkl_options *options = NULL;
  const gmmkl_fit *fit = NULL;
  GK_TRY(options_for(run, GMMKL_JOB_FIT, &options));
  GK_TRY(gmmkl_set(run->ctx, options, name, value));
  if (strcmp(name, "start") == 0) GK_TRY(gmmkl_set_number(run->ctx, options, "nstart", 1));
  GK_TRY(gmmkl_fit_data(run->ctx, data, options, &fit));
  digest_fit(run, fit);
  return GMMKL_OK;
}

static gmmkl_status selection(job_run *run) {
  return fit_with(run, &run->in->x, "k", NUMBERS(1, 3));
}

static gmmkl_status gaps_and_weights(job_run *run) {
  return fit_with(run, &run->in->gappy, "weights", &run->in->membership);
}

static gmmkl_status given_starts(job_run *run) {
  GK_TRY(fit_with(run, &run->in->x, "start", &run->in->membership));
  return fit_with(run, &run->in->x, "start", &(gmmkl_value){GMMKL_MODEL, .model = &run->in->f});
}

static gmmkl_status groups_in_parts(job_run *run) {
  gmmkl_options *options = NULL;
  const gmmkl_fit *fits = NULL;
  gmmkl_packet parts[1];
  GK_TRY(options_for(run, GMMKL_JOB_FIT, &options));
  GK_TRY(gmmkl_set_word(run->ctx, options, "covariance", "diagonal"));
  const gmmkl_value *names = WORDS("odd", "even"), *membership = &run->in->membership;
  gmmkl_do_part(run->ctx, 0, 1);
  const gmmkl_status status =
      gmmkl_fit_groups(run->ctx, &run->in->x, membership, names, options, &fits);
  if (status != GMMKL_PART_DONE) return status;
  parts[0] = gmmkl_part_result(run->ctx);
  gmmkl_join_parts(run->ctx, parts, 1);
  GK_TRY(gmmkl_fit_groups(run->ctx, &run->in->x, membership, names, options, &fits));
  for (size_t i = 0; i < names->count; i++) digest_fit(run, fits + i);
  return GMMKL_OK;
}

static gmmkl_status em_in_parts(job_run *run) {
  gmmkl_options *options = NULL;
  gmmkl_statistics *sums = NULL, *more = NULL;
  const gmmkl_model *model = NULL;
  GK_TRY(options_for(run, GMMKL_JOB_FIT, &options));
  GK_TRY(gmmkl_accumulate(run->ctx, &run->in->f, &run->in->gappy, options, &sums));
  GK_TRY(gmmkl_accumulate(run->ctx, &run->in->f, &run->in->y, options, &more));
  GK_TRY(gmmkl_merge(run->ctx, sums, more));
  GK_TRY(gmmkl_update(run->ctx, sums, options, &model, NULL));
  digest_model(run, model);
  return GMMKL_OK;
}

static gmmkl_status stream(job_run *run) {
  gmmkl_options *options = NULL;
  gmmkl_stream *pieces = NULL;
  GK_TRY(options_for(run, GMMKL_JOB_FIT, &options));
  GK_TRY(gmmkl_stream_new(run->ctx, PIECES, options, &pieces));
  while (gmmkl_stream_request(pieces).count > 0)
    for (size_t piece = 0, count = gmmkl_stream_pieces(pieces); piece < count; piece++) {
      gmmkl_packet reply;
      const gmmkl_data *data = piece % 2 ? &run->in->y : &run->in->x;
      GK_TRY(gmmkl_answer(run->ctx, gmmkl_stream_request(pieces), piece, data, &reply));
      GK_TRY(gmmkl_stream_take(run->ctx, pieces, reply));
    }
  digest_fit(run, gmmkl_stream_fit(pieces));
  return GMMKL_OK;
}

/* A public call comes here only on more rows than these jobs can afford. */
static gmmkl_status scoring(job_run *run) {
  gk_mixture m, step;
  const gk_rows rows = {.data = run->in->y, .complete = run->in->y.rows};
  GK_TRY(gk_prepare(run->ctx, &run->in->g, &m));
  GK_TRY(gk_prepare(run->ctx, &run->in->g, &step));
  GK_TRY(gk_scoring_step(run->ctx, &rows, &m, step.weights));
  digest(run, step.weights, gk_parameter_count(&m));
  return GMMKL_OK;
}

/* Every name of one option, on full, mixed and one-dimensional pairs. */
static gmmkl_status compare_by(job_run *run, const char *option, const char *(*name_at)(size_t)) {
  const job_inputs *in = run->in;
  const gmmkl_model point = {1, 1, true, (double[]){1}, in->f.means, .covariances = (double[]){2}};
  const gmmkl_model *pairs[][2] = {{&in->f, &in->g}, {&in->diagonal, &in->f}, {&in->line, &point}};
  gmmkl_options *options = NULL;
  GK_TRY(options_for(run, GMMKL_JOB_DIVERGENCE, &options));
  GK_TRY(gmmkl_set_number(run->ctx, options, "details", name_at == gmmkl_measure_name));
  for (size_t i = 0; name_at(i); i++)
    for (size_t p = 0; p < GK_COUNT(pairs); p++) {
      gmmkl_estimates result;
      GK_TRY(gmmkl_set_word(run->ctx, options, option, name_at(i)));
      GK_TRY(gmmkl_divergence(run->ctx, pairs[p][0], pairs[p][1], options, &result));
      const gmmkl_estimate e = result.estimates[0];
      digest(run, (double[]){e.estimate, e.se, e.lower, e.upper, e.n}, 5);
    }
  return GMMKL_OK;
}

static gmmkl_status methods(job_run *run) { return compare_by(run, "method", gmmkl_method_name); }
static gmmkl_status measures(job_run *run) {
  return compare_by(run, "measure", gmmkl_measure_name);
}

static gmmkl_status kl_and_explanations(job_run *run) {
  gmmkl_options *options = NULL;
  gmmkl_estimates kl, similarity;
  gmmkl_table table;
  GK_TRY(options_for(run, GMMKL_JOB_KL, &options));
  GK_TRY(gmmkl_kl(run->ctx, &run->in->f, &run->in->g, options, &kl));
  GK_TRY(gmmkl_similarity(run->ctx, &run->in->f, &run->in->g, options, &similarity));
  digest(run, (double[]){kl.estimates->estimate, similarity.estimates->estimate}, 2);
  GK_TRY(options_for(run, GMMKL_JOB_EXPLAIN, &options));
  for (int by = 0; by < 2; by++) {
    GK_TRY(gmmkl_set_word(run->ctx, options, "by", by ? "component" : "variable"));
    GK_TRY(gmmkl_explain(run->ctx, &run->in->f, &run->in->g, options, &table));
    digest_table(run, &table);
  }
  return GMMKL_OK;
}

static gmmkl_status matrices(job_run *run) {
  const gmmkl_model *models[] = {&run->in->f, &run->in->g, &run->in->diagonal};
  const char *const names[] = {"auto", "mc", "va"};
  gmmkl_options *options = NULL;
  gmmkl_matrix matrix;
  GK_TRY(options_for(run, GMMKL_JOB_DIST, &options));
  for (size_t i = 0; i < GK_COUNT(names); i++) {
    GK_TRY(gmmkl_set_word(run->ctx, options, "method", names[i]));
    GK_TRY(gmmkl_dist(run->ctx, models, 3, i % 2 ? models : NULL, 2 * (i % 2), options, &matrix));
    digest(run, matrix.values, matrix.rows * matrix.columns);
  }
  return GMMKL_OK;
}

static gmmkl_status permutation_test(job_run *run) {
  gmmkl_options *options = NULL, *fit_options = NULL;
  gmmkl_test_result result;
  GK_TRY(options_for(run, GMMKL_JOB_TEST, &options));
  GK_TRY(options_for(run, GMMKL_JOB_FIT, &fit_options));
  GK_TRY(gmmkl_set_number(run->ctx, options, "B", 2));
  GK_TRY(gmmkl_test(run->ctx, &run->in->x, &run->in->y, options, fit_options, &result));
  digest(run, result.null, result.permutations);
  digest_fit(run, result.x_fit);
  return GMMKL_OK;
}

// clang-format off
#define JOB(function) {#function, function}
// clang-format on

const test_job *job_at(size_t index) {
  static const test_job jobs[] = {JOB(algebra),      JOB(sample_and_evaluate),
                                  JOB(selection),    JOB(gaps_and_weights),
                                  JOB(given_starts), JOB(groups_in_parts),
                                  JOB(em_in_parts),  JOB(stream),
                                  JOB(scoring),      JOB(methods),
                                  JOB(measures),     JOB(kl_and_explanations),
                                  JOB(matrices),     JOB(permutation_test)};
  return index < GK_COUNT(jobs) ? jobs + index : NULL;
}

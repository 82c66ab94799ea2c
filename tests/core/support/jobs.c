#include "support/jobs.h"

#include <math.h>
#include <string.h>

#include "support/check.h"
#include "support/models.h"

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

void digest(job_run *run, const double *numbers, size_t count) {
  for (size_t i = 0; i < count; i++) {
    uint64_t bits = 0;
    memcpy(&bits, numbers + i, sizeof bits);
    run->digest = gk_child_seed(run->digest, bits);
  }
}

void digest_model(job_run *run, const gmmkl_model *m) {
  digest(run, m->weights, m->k);
  digest(run, m->means, m->k * m->d);
  digest(run, m->covariances, m->k * m->d * (m->diagonal ? 1 : m->d));
}

void digest_table(job_run *run, const gmmkl_table *table) {
  for (size_t j = 0; j < table->count; j++)
    if (table->columns[j].numbers) digest(run, table->columns[j].numbers, table->rows);
}

void digest_fit(job_run *run, const gmmkl_fit *fit) {
  digest_model(run, &fit->model);
  digest(run, fit->trace, fit->iterations + 1);
  digest_table(run, &fit->selection);
}

gmmkl_status options_for(job_run *run, gmmkl_job job, gmmkl_options **options) {
  gmmkl_context *ctx = run->ctx;
  GK_TRY(gmmkl_options_new(ctx, job, options));
  GK_TRY(gmmkl_set_number(ctx, *options, "threads", run->threads));
  const struct {
    const char *name;
    double value;
  } settings[] = {
      {"seed", 1}, {"n", (double)run->in->draws}, {"k", K}, {"max_iter", 4}, {"nstart", 3}};
  gmmkl_option_info info;
  for (size_t i = 0; gmmkl_option_at(job, i, &info); i++)
    for (size_t s = 0; info.r_name && s < GK_COUNT(settings); s++)
      if (strcmp(info.r_name, settings[s].name) == 0)
        GK_TRY(gmmkl_set_number(ctx, *options, info.r_name, settings[s].value));
  return GMMKL_OK;
}

const test_job *job_at(size_t index) {
  static const test_job *const topics[] = {compare_jobs,   divergence_jobs, file_jobs,   fit_jobs,
                                           inference_jobs, model_jobs,      picture_jobs};
  for (size_t topic = 0; topic < GK_COUNT(topics); topic++)
    for (const test_job *job = topics[topic]; job->run; job++)
      if (index-- == 0) return job;
  return NULL;
}

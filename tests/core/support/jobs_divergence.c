#include "support/jobs.h"

#include "support/check.h"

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

const test_job divergence_jobs[] = {
    JOB(methods), JOB(measures), JOB(kl_and_explanations), JOB(matrices), {0}};

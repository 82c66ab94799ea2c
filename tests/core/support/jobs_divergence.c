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

static gmmkl_status information(job_run *run) {
  gmmkl_options *options = NULL;
  gmmkl_estimate entropy, mi;
  GK_TRY(options_for(run, GMMKL_JOB_ENTROPY, &options));
  GK_TRY(gmmkl_entropy(run->ctx, &run->in->f, options, &entropy));
  GK_TRY(gmmkl_mi(run->ctx, &run->in->f, NUMBERS(1), &(gmmkl_value){GMMKL_ABSENT, .count = 0},
                  options, &mi));
  digest(run, (double[]){entropy.estimate, entropy.upper, mi.estimate, mi.upper}, 4);
  return GMMKL_OK;
}

static gmmkl_status information_in_rows(job_run *run) {
  gmmkl_options *options = NULL;
  gmmkl_information mi;
  GK_TRY(options_for(run, GMMKL_JOB_MI, &options));
  GK_TRY(gmmkl_mi_data(run->ctx, &run->in->gappy, NUMBERS(1),
                       &(gmmkl_value){GMMKL_ABSENT, .count = 0}, options, &mi));
  digest(run, (double[]){mi.estimate, mi.lower, mi.upper, mi.p_value}, 4);
  return GMMKL_OK;
}

static gmmkl_status by_components(job_run *run) {
  const job_inputs *in = run->in;
  gmmkl_options *options = NULL;
  gmmkl_gradient gradient;
  GK_TRY(gmmkl_kl_components(run->ctx, &in->f, &in->diagonal, in->out));
  digest(run, in->out, in->f.k * in->diagonal.k);
  GK_TRY(options_for(run, GMMKL_JOB_GRADIENT, &options));
  GK_TRY(gmmkl_set_number(run->ctx, options, "n", 1));
  GK_TRY(gmmkl_kl_gradient(run->ctx, &in->diagonal, &in->f, options, &gradient));
  digest_model(run, &gradient.slope);
  digest_model(run, &gradient.se);
  return GMMKL_OK;
}

/* Models with a shared point mass and a light component each. */
static gmmkl_status masses_and_light_components(job_run *run) {
  const double means[] = {0, 0, 1, 1, 3, 3};
  const gmmkl_model f = {3,
                         2,
                         true,
                         (double[]){0.3, 0.7, 1e-15},
                         means,
                         (double[]){1e-6, 1, 1, 1, 1, 1},
                         .collapsed = (bool[]){true, false, false}};
  gmmkl_model g = f;
  g.covariances = (double[]){1e-4, 1, 1, 2, 1, 1};
  gmmkl_options *options = NULL;
  gmmkl_estimates kl;
  GK_TRY(options_for(run, GMMKL_JOB_KL, &options));
  GK_TRY(gmmkl_kl(run->ctx, &f, &g, options, &kl));
  digest(run, &kl.estimates->estimate, 1);
  return GMMKL_OK;
}

const test_job divergence_jobs[] = {JOB(methods),
                                    JOB(measures),
                                    JOB(kl_and_explanations),
                                    JOB(matrices),
                                    JOB(information),
                                    JOB(information_in_rows),
                                    JOB(by_components),
                                    JOB(masses_and_light_components),
                                    {0}};

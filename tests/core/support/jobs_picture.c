#include "support/jobs.h"

#include "support/check.h"
#include "support/results.h"

static gmmkl_status draw(job_run *run) {
  const job_inputs *in = run->in;
  const gmmkl_model *const models[] = {&in->f, &in->g}, *const line = &in->line;
  const gmmkl_data sets[] = {in->gappy, in->y};
  /* Contours are slow, so they come last, where the fewest failures reach them. */
  const gmmkl_scene scenes[] = {{1, 1, models, sets, .variables = *NUMBERS(1, 2)},
                                {2, 2, models, sets, .variables = *NUMBERS(2)},
                                {1, 0, &line, .limits = *NUMBERS(-1, 1)},
                                {1, 0, models, NULL, GMMKL_CONTOURS, .variables = *NUMBERS(1, 2)}};
  for (size_t i = 0; i < GK_COUNT(scenes); i++) {
    gmmkl_picture picture;
    GK_TRY(gmmkl_draw(run->ctx, &scenes[i], &picture));
    digest_table(run, &picture.points);
  }
  return GMMKL_OK;
}

static gmmkl_status describe_results(job_run *run) {
  const gmmkl_value absent = {.kind = GMMKL_ABSENT};
  const gmmkl_model *const fits[] = {&study_fit, &study_fit};
  const gmmkl_data points = {3, 1, .columns = (const double *const[]){fits[0]->means}};
  const gmmkl_scene scene = {2, 2, fits, .data = (const gmmkl_data[]){points, points}};
  const char *text = NULL;
  gmmkl_picture pictures[5];
  GK_TRY(gmmkl_report(run->ctx, stored(paired_study), fits, &absent, &text));
  GK_TRY(gmmkl_report(run->ctx, stored(many_groups), NULL, &absent, &text));
  GK_TRY(gmmkl_draw_test(run->ctx, stored(refit_test), &pictures[0]));
  GK_TRY(gmmkl_draw_selection(run->ctx, stored(selection), &absent, &pictures[1]));
  GK_TRY(gmmkl_draw_profiles(run->ctx, &(gmmkl_profiles){.model = &run->in->f}, &pictures[2]));
  GK_TRY(gmmkl_draw_comparison(run->ctx, stored(paired_study), &scene, &pictures[3]));
  GK_TRY(gmmkl_draw_comparison(run->ctx, stored(many_groups), &scene, &pictures[4]));
  for (size_t i = 0; i < GK_COUNT(pictures); i++) digest_table(run, &pictures[i].panels);
  return GMMKL_OK;
}

static gmmkl_status discriminate(job_run *run) {
  const job_inputs *in = run->in;
  const gmmkl_model *const models[] = {&in->f, &in->g};
  gmmkl_options *options = NULL;
  GK_TRY(options_for(run, GMMKL_JOB_DENSITY, &options));
  GK_TRY(gmmkl_discriminate(run->ctx, models, 2, NUMBERS(1, 3), &in->gappy, options, in->out,
                            in->out + 2 * in->gappy.rows));
  digest(run, in->out, 3 * in->gappy.rows);
  return GMMKL_OK;
}

const test_job picture_jobs[] = {JOB(draw), JOB(describe_results), JOB(discriminate), {0}};

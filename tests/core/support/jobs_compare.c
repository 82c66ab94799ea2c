/* Comparisons, tests and matrices of samples, in each design. */
#include "support/jobs.h"

#include <math.h>

#include "base/options.h"
#include "support/check.h"

/* The inputs' first rows show as much as all would. */
enum { MOST_ROWS = 1100 };

typedef struct {
  gmmkl_options *options, *fit;
  gmmkl_data x, y;
  gmmkl_labels groups, subjects;
} request;

static gmmkl_status set_word(job_run *run, gmmkl_options *options, const char *name,
                             const char *word) {
  return gmmkl_set(run->ctx, options, name, &(gmmkl_value){GMMKL_WORDS, 1, .words = &word});
}

/* Deals the rows to `count` labels in turn. */
static gmmkl_status label_in_turn(job_run *run, size_t rows, size_t count, gmmkl_labels *labels) {
  static const char *const names[] = {"a", "b", "c", "d", "e", "f", "g", "h", "i"};
  double *membership = GK_NEW(run->ctx, double, rows);
  GK_TRY(run->ctx->status);
  for (size_t i = 0; i < rows; i++) membership[i] = (double)(1 + i % count);
  *labels = (gmmkl_labels){
      "by", {GMMKL_NUMBERS, rows, .numbers = membership}, {GMMKL_WORDS, count, .words = names}};
  return GMMKL_OK;
}

static gmmkl_status begin(job_run *run, gmmkl_job job, size_t groups, request *r) {
  *r = (request){.x = run->in->x, .y = run->in->y};
  r->x.rows = r->y.rows = gk_min(r->x.rows, MOST_ROWS);
  GK_TRY(options_for(run, job, &r->options));
  GK_TRY(options_for(run, GMMKL_JOB_FIT, &r->fit));
  r->options->given[GK_DRAWS] = r->fit->given[GK_MAX_ITER] = r->fit->given[GK_NSTART] =
      (gmmkl_value){0};
  if (job != GMMKL_JOB_DIST) GK_TRY(gmmkl_set_number(run->ctx, r->options, "B", 2));
  GK_TRY(label_in_turn(run, r->x.rows, groups, &r->groups));
  return label_in_turn(run, r->x.rows, 7, &r->subjects);
}

/* Turns column j into `count` levels, and some gaps. */
static gmmkl_status make_factor(job_run *run, size_t j, size_t count, gmmkl_data *data) {
  static const char *const levels[] = {"low", "middle", "high"};
  const double **columns = gk_clone(run->ctx, data->columns, data->d, sizeof *columns);
  gmmkl_categories *categories = GK_NEW(run->ctx, gmmkl_categories, data->d);
  double *codes = GK_NEW(run->ctx, double, data->rows);
  GK_TRY(run->ctx->status);
  for (size_t i = 0; i < data->rows; i++)
    codes[i] = i % 11 ? 1 + fmod(floor(fabs(columns[j][i])), (double)count) : NAN;
  categories[j] = (gmmkl_categories){count, levels, codes};
  columns[j] = NULL;
  data->columns = columns;
  data->categories = categories;
  return GMMKL_OK;
}

static gmmkl_status compare(job_run *run, const request *r, gmmkl_study study) {
  const gmmkl_comparison *each = NULL;
  size_t count = 0;
  GK_TRY(gmmkl_run_comparisons(run->ctx, &study, r->options, r->fit, &count, &each));
  for (const gmmkl_comparison *c = each; c < each + count; c++) {
    const gmmkl_table tables[] = {c->estimates, c->components, c->variables,
                                  c->levels,    c->pairs,      c->aspects};
    for (size_t t = 0; t < GK_COUNT(tables); t++) digest_table(run, tables + t);
    digest_model(run, &c->fits[1]);
    digest(run, c->log_ratios[0], c->row_counts[0]);
    digest(run, c->shares, c->subject_count * c->components.rows);
  }
  return GMMKL_OK;
}

static gmmkl_status test(job_run *run, const request *r, gmmkl_study study) {
  gmmkl_test_result result;
  GK_TRY(gmmkl_run_test(run->ctx, &study, r->options, r->fit, &result));
  digest(run, result.null, result.permutations);
  digest_table(run, &result.aspects);
  digest_fit(run, result.x_fit);
  return GMMKL_OK;
}

static gmmkl_status comparison_of_tables(job_run *run) {
  request r;
  GK_TRY(begin(run, GMMKL_JOB_COMPARE, 2, &r));
  r.x.columns = run->in->gappy.columns;
  GK_TRY(make_factor(run, 0, 2, &r.x));
  GK_TRY(make_factor(run, 1, 3, &r.y));
  return compare(run, &r, (gmmkl_study){&r.x, .y = &r.y});
}

static gmmkl_status comparison_of_series_given_a_column(job_run *run) {
  request r;
  GK_TRY(begin(run, GMMKL_JOB_COMPARE, 2, &r));
  GK_TRY(set_word(run, r.options, "given", "a"));
  GK_TRY(gmmkl_set_number(run->ctx, r.options, "serial", 1));
  return compare(run, &r, (gmmkl_study){&r.x, .y = &r.y});
}

static gmmkl_status comparison_of_subjects_in_groups(job_run *run) {
  request r;
  GK_TRY(begin(run, GMMKL_JOB_COMPARE, 3, &r));
  return compare(run, &r, (gmmkl_study){&r.x, .groups = &r.groups, .subjects = &r.subjects});
}

static gmmkl_status test_of_counts_against_a_model(job_run *run) {
  request r;
  GK_TRY(begin(run, GMMKL_JOB_TEST, 3, &r));
  GK_TRY(gmmkl_set(run->ctx, r.fit, "weights", &r.groups.membership));
  GK_TRY(set_word(run, r.fit, "weight_type", "counts"));
  return test(run, &r, (gmmkl_study){&r.x, .y_model = &run->in->g});
}

static gmmkl_status test_on_a_whole_fit(job_run *run) {
  request r;
  GK_TRY(begin(run, GMMKL_JOB_TEST, 2, &r));
  GK_TRY(options_for(run, GMMKL_JOB_FIT, &r.fit));
  r.x.columns = run->in->gappy.columns;
  return test(run, &r, (gmmkl_study){&r.x, .y = &r.y});
}

static gmmkl_status refitting_test_of_subjects(job_run *run) {
  request r;
  GK_TRY(begin(run, GMMKL_JOB_TEST, 2, &r));
  GK_TRY(options_for(run, GMMKL_JOB_FIT, &r.fit));
  GK_TRY(set_word(run, r.options, "measure", "jeffreys"));
  return test(run, &r, (gmmkl_study){&r.x, .groups = &r.groups, .subjects = &r.subjects});
}

static gmmkl_status matrix(job_run *run, size_t samples) {
  request r;
  gmmkl_matrix m;
  GK_TRY(begin(run, GMMKL_JOB_DIST, samples, &r));
  GK_TRY(gmmkl_dist_data(run->ctx, &r.x, &r.groups, r.options, r.fit, &m));
  digest(run, m.values, m.rows * m.columns);
  return GMMKL_OK;
}

static gmmkl_status matrix_of_pairs(job_run *run) { return matrix(run, 3); }
static gmmkl_status matrix_of_tilts(job_run *run) { return matrix(run, 9); }

const test_job compare_jobs[] = {JOB(comparison_of_tables),
                                 JOB(comparison_of_series_given_a_column),
                                 JOB(comparison_of_subjects_in_groups),
                                 JOB(test_of_counts_against_a_model),
                                 JOB(test_on_a_whole_fit),
                                 JOB(refitting_test_of_subjects),
                                 JOB(matrix_of_pairs),
                                 JOB(matrix_of_tilts),
                                 {0}};

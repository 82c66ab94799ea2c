/* Standard errors and intervals for a fit's parameters. */
#include "base/table.h"
#include "gmmkl/inference.h"
#include "inference/model_rows.h"
#include "inference/sandwich.h"
#include "kernels/normal.h"

/* The differences behind the sandwich are good to 1e-8 or so, and a well-posed parameter responds
 * by about 1. Past these, it is held in place or left open. */
static const double HELD = 1e-6, OPEN = 1e7;

typedef enum { WEIGHT, MEAN, VARIANCE, COVARIANCE, NOISE } kind;

typedef struct {
  kind kind;
  size_t c, i, j;
  size_t row; /* of the sandwich; SIZE_MAX for a zero that the family does not store */

  /* Its line of the table. */
  const char *parameter, *note;
  double component, variable, other, estimate, se, lower, upper;
} entry;

typedef struct {
  gk_recalled_fit fit;
  gk_mixture given; /* in the model's storage */
  size_t count;
  entry *entries;
  gk_sandwich sandwich;
} job;

static size_t place_of(const gk_mixture *m, entry e) {
  const double *at = e.kind == WEIGHT ? m->weights + e.c
                     : e.kind == MEAN ? gk_mean(m, e.c) + e.i
                     : e.kind == NOISE
                         ? m->noise
                         : gk_covariance(m, e.c) + (m->diagonal ? e.i : e.i * m->d + e.j);
  return (size_t)(at - m->weights);
}

static gmmkl_status list_entries(gmmkl_context *ctx, job *work) {
  const gk_mixture *m = &work->given;
  entry *next = work->entries = GK_NEW(ctx, entry, work->count);
  size_t *places = GK_NEW(ctx, size_t, work->count);
  GK_TRY(ctx->status);
  for (size_t c = 0; c < m->k; c++) *next++ = (entry){WEIGHT, .c = c};
  for (size_t at = 0; at < m->k * m->d; at++) *next++ = (entry){MEAN, at / m->d, .i = at % m->d};
  for (size_t c = 0; c < m->k; c++)
    for (size_t i = 0; i < m->d; i++)
      for (size_t j = i; j < (m->diagonal ? i + 1 : m->d); j++)
        *next++ = (entry){i == j ? VARIANCE : COVARIANCE, c, i, .j = j};
  if (*m->noise > 0) *next = (entry){.kind = NOISE};
  work->sandwich.places = places;
  for (entry *e = work->entries; e < work->entries + work->count; e++) {
    e->row = e->kind == COVARIANCE && work->fit.m.diagonal ? SIZE_MAX : work->sandwich.count++;
    if (e->row != SIZE_MAX) places[e->row] = place_of(&work->fit.m, *e);
  }
  return GMMKL_OK;
}

static gmmkl_status check_size(gmmkl_context *ctx, const gk_family *family, job *work) {
  const gk_mixture *m = &work->given;
  const size_t size = gk_coordinate_count(m->k, m->d, gk_stored_diagonal(family)) - 1;
  work->count = gk_coordinate_count(m->k, m->d, m->diagonal) - !(*m->noise > 0);
  if (size > GMMKL_MAX_PARAMETERS)
    return gk_fail(ctx, GMMKL_TOO_LARGE,
                   "the model has %zu parameters; the limit for standard errors is %d", size,
                   GMMKL_MAX_PARAMETERS);
  if (work->sandwich.joint && work->count > GMMKL_MAX_COVARIED)
    return gk_fail(ctx, GMMKL_TOO_LARGE,
                   "the model stores %zu parameters; the limit for their covariance matrix is %d",
                   work->count, GMMKL_MAX_COVARIED);
  for (size_t c = 0; c < m->k; c++)
    if (!(m->weights[c] > 1e-100))
      return gk_fail(ctx, GMMKL_BAD_MODEL,
                     "component %zu has no weight, and so no standard errors; fit fewer components",
                     c + 1);
  return GMMKL_OK;
}

/* Shares are symmetric on the logit scale, and variances on the log scale. */
static double limit(kind what, double estimate, double reach) {
  if (reach == 0 || what == MEAN || what == COVARIANCE) return estimate + reach;
  if (what == VARIANCE) return estimate * exp(reach / estimate);
  return estimate / (estimate + (1 - estimate) * exp(-reach / (estimate * (1 - estimate))));
}

static bool is_constant(const job *work, entry e) {
  const gk_fixed fixed = work->fit.rules.fixed;
  if (e.kind == WEIGHT) return fixed.weights || work->fit.m.k == 1;
  if (e.kind == MEAN) return fixed.means;
  return e.kind != NOISE && (fixed.covariances || e.row == SIZE_MAX);
}

/* Within a tenth, since floors are found anew from the rows. */
static bool on_floor(const job *work, size_t c, size_t j) {
  return *gk_variance(&work->fit.m, c, j) < 1.1 * gk_floors_of(work->fit.rules.floors, c)[j];
}

static const char *reason_for_none(const job *work, entry e, double error) {
  const gk_sandwich *s = &work->sandwich;
  if (e.kind == NOISE)
    return *work->fit.m.noise * gk_totals_size(&work->fit.totals) < 0.5 ? "at its lower limit of 0"
                                                                        : "";
  if (e.kind == WEIGHT) return s->slackness[e.row] < OPEN ? "" : "not determined by the data";
  const bool floored = on_floor(work, e.c, e.i) || (e.kind != MEAN && on_floor(work, e.c, e.j));
  const double spread = sqrt(*gk_variance(&work->fit.m, e.c, e.i));
  if (e.kind == MEAN ? floored && error * sqrt(gk_totals_size(&work->fit.totals)) < HELD * spread
                     : floored || s->response[e.row] < HELD)
    return "on a floor";
  return s->slackness[e.row] < OPEN && isfinite(error) ? "" : "not determined by the data";
}

static void fill_line(const job *work, double level, entry *e) {
  static const char *const kinds[] = {"weight", "mean", "variance", "covariance", "noise"};
  const bool constant = is_constant(work, *e);
  e->parameter = kinds[e->kind];
  e->component = e->kind == NOISE ? NAN : (double)(e->c + 1);
  e->variable = e->kind == NOISE || e->kind == WEIGHT ? NAN : (double)(e->i + 1);
  e->other = e->kind == COVARIANCE ? (double)(e->j + 1) : NAN;
  e->estimate = work->given.weights[place_of(&work->given, *e)];
  e->note = constant ? "" : reason_for_none(work, *e, work->sandwich.errors[e->row]);
  e->se = constant ? 0 : *e->note ? NAN : work->sandwich.errors[e->row];
  const double reach =
      constant ? 0 : e->se * gk_student_quantile(0.5 + level / 2, work->sandwich.freedom[e->row]);
  e->lower = limit(e->kind, e->estimate, -reach);
  e->upper = limit(e->kind, e->estimate, reach);
}

static gmmkl_status tabulate(gmmkl_context *ctx, job *work, double level, gmmkl_table *table) {
  entry *e = work->entries;
  for (size_t i = 0; i < work->count; i++) {
    GK_TRY(gk_poll(ctx, 3000));
    fill_line(work, level, e + i);
  }
  const gmmkl_column columns[] = {{"parameter", .words = &e->parameter},
                                  {"component", .numbers = &e->component},
                                  {"variable", .numbers = &e->variable},
                                  {"other", .numbers = &e->other},
                                  {"estimate", .numbers = &e->estimate},
                                  {"se", .numbers = &e->se},
                                  {"lower", .numbers = &e->lower},
                                  {"upper", .numbers = &e->upper},
                                  {"note", .words = &e->note}};
  return gk_table_of_structs(ctx, work->count, sizeof *e, columns, GK_COUNT(columns), table);
}

static gmmkl_status spread_matrix(gmmkl_context *ctx, const job *work, const double **result) {
  const gk_sandwich *s = &work->sandwich;
  const entry *end = work->entries + work->count;
  double *next = GK_NEW(ctx, double, work->count * work->count);
  *result = next;
  for (const entry *a = work->entries; a < end; a++) {
    GK_TRY(gk_poll(ctx, 4 * (double)work->count));
    for (const entry *b = work->entries; b < end; b++, next++)
      if (a->se > 0 && b->se > 0)
        *next = s->covariance[a->row * s->count + b->row];
      else if (isnan(a->se + b->se))
        *next = NAN;
  }
  return GMMKL_OK;
}

/* A fit that has converged is within a hundredth of a standard error of its maximum, and one of
 * other rows is about one away. */
static void warn(gmmkl_context *ctx, const job *work) {
  size_t lacking = 0;
  const char *first = "";
  double farthest = 0;
  for (const entry *e = work->entries; e < work->entries + work->count; e++) {
    if (isnan(e->se) && lacking++ == 0) first = e->note;
    if (e->se > 0) farthest = fmax(farthest, fabs(work->sandwich.distances[e->row]) / e->se);
  }
  if (farthest > 0.5)
    gk_warn(ctx, "mismatch",
            "the model is %.1f standard errors from the best fit of %s, so these are unreliable; "
            "give the rows and weights that were fitted, and let the fit converge",
            farthest, gk_data_name(&work->fit.rows.data).text);
  if (lacking > 0)
    gk_warn(ctx, "boundary", "%zu parameter%s no standard error; %s %s", lacking,
            lacking == 1 ? " has" : "s have", lacking == 1 ? "it is" : "the first is", first);
}

gmmkl_status gmmkl_intervals(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                             const gmmkl_options *options, const gmmkl_options *fit_options,
                             gmmkl_table *table, const double **covariance) {
  GK_TRY(gk_begin_job(ctx, GMMKL_JOB_CONFINT, &options));
  GK_TRY(gk_resolve_options(ctx, GMMKL_JOB_FIT, &fit_options));
  job work = {.sandwich.joint = covariance != NULL};
  GK_TRY(gk_prepare(ctx, model, &work.given));
  GK_TRY(gk_recall_fit(ctx, model, data, fit_options, "a standard error", &work.fit));
  GK_TRY(check_size(ctx, work.fit.rules.family, &work));
  GK_TRY(list_entries(ctx, &work));
  GK_TRY(gk_estimate_sandwich(ctx, &work.fit.rules, &work.fit.rows,
                              work.fit.totals.weighing.sampling, &work.fit.m, &work.sandwich));
  GK_TRY(tabulate(ctx, &work, gk_option_number(options, GK_LEVEL), table));
  if (covariance) GK_TRY(spread_matrix(ctx, &work, covariance));
  warn(ctx, &work);
  return GMMKL_OK;
}

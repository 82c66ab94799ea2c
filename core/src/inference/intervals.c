/* Standard errors and intervals for a fit's parameters. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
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
  for (size_t c = 0; c < m->k; c++) *next++ = (entry){WEIGHT, c, 0, 0, 0};
  for (size_t at = 0; at < m->k * m->d; at++) *next++ = (entry){MEAN, at / m->d, at % m->d, 0, 0};
  for (size_t c = 0; c < m->k; c++)
    for (size_t i = 0; i < m->d; i++)
      for (size_t j = i; j < (m->diagonal ? i + 1 : m->d); j++)
        *next++ = (entry){i == j ? VARIANCE : COVARIANCE, c, i, j, 0};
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
  return gk_covariance(&work->fit.m, c)[gk_variance_at(&work->fit.m, j)] <
         1.1 * gk_floors_of(work->fit.rules.floors, c)[j];
}

static const char *reason_for_none(const job *work, entry e, double error) {
  const gk_sandwich *s = &work->sandwich;
  if (e.kind == NOISE)
    return *work->fit.m.noise * gk_totals_size(&work->fit.totals) < 0.5 ? "at its lower limit of 0"
                                                                        : "";
  if (e.kind == WEIGHT) return s->slackness[e.row] < OPEN ? "" : "not determined by the data";
  const bool floored = on_floor(work, e.c, e.i) || (e.kind != MEAN && on_floor(work, e.c, e.j));
  const double spread = sqrt(gk_covariance(&work->fit.m, e.c)[gk_variance_at(&work->fit.m, e.i)]);
  if (e.kind == MEAN ? floored && error * sqrt(gk_totals_size(&work->fit.totals)) < HELD * spread
                     : floored || s->response[e.row] < HELD)
    return "on a floor";
  return s->slackness[e.row] < OPEN && isfinite(error) ? "" : "not determined by the data";
}

enum { COMPONENT, VARIABLE, OTHER, ESTIMATE, SE, LOWER, UPPER, NUMBERS };

/* `numbers` points into the first of the columns. */
static const char *fill_row(const job *work, entry e, double level, double *numbers) {
  const size_t count = work->count;
  const bool constant = is_constant(work, e);
  const double estimate = work->given.weights[place_of(&work->given, e)];
  double error = constant ? 0 : work->sandwich.errors[e.row];
  const char *note = constant ? "" : reason_for_none(work, e, error);
  if (*note) error = NAN;
  const double reach =
      constant ? 0 : error * gk_student_quantile(0.5 + level / 2, work->sandwich.freedom[e.row]);
  numbers[COMPONENT * count] = e.kind == NOISE ? NAN : (double)(e.c + 1);
  numbers[VARIABLE * count] = e.kind == NOISE || e.kind == WEIGHT ? NAN : (double)(e.i + 1);
  numbers[OTHER * count] = e.kind == COVARIANCE ? (double)(e.j + 1) : NAN;
  numbers[ESTIMATE * count] = estimate;
  numbers[SE * count] = error;
  numbers[LOWER * count] = limit(e.kind, estimate, -reach);
  numbers[UPPER * count] = limit(e.kind, estimate, reach);
  return note;
}

static gmmkl_status tabulate(gmmkl_context *ctx, const job *work, double level,
                             gmmkl_table *table) {
  static const char *const kinds[] = {"weight", "mean", "variance", "covariance", "noise"};
  const size_t count = work->count;
  double *numbers = GK_NEW(ctx, double, NUMBERS * count);
  const char **words = GK_NEW(ctx, const char *, 2 * count);
  for (size_t i = 0; i < count; i++) {
    GK_TRY(gk_poll(ctx, 3000));
    words[i] = kinds[work->entries[i].kind];
    words[count + i] = fill_row(work, work->entries[i], level, numbers + i);
  }
  const gmmkl_column columns[] = {{"parameter", .words = words},
                                  {"component", .numbers = numbers + COMPONENT * count},
                                  {"variable", .numbers = numbers + VARIABLE * count},
                                  {"other", .numbers = numbers + OTHER * count},
                                  {"estimate", .numbers = numbers + ESTIMATE * count},
                                  {"se", .numbers = numbers + SE * count},
                                  {"lower", .numbers = numbers + LOWER * count},
                                  {"upper", .numbers = numbers + UPPER * count},
                                  {"note", .words = words + count}};
  *table = (gmmkl_table){count, GK_COUNT(columns),
                         gk_clone(ctx, columns, GK_COUNT(columns), sizeof *columns)};
  return ctx->status;
}

static gmmkl_status spread_matrix(gmmkl_context *ctx, const job *work, const double *errors,
                                  const double **result) {
  const size_t count = work->count;
  double *matrix = GK_NEW(ctx, double, count * count);
  for (size_t a = 0; a < count; a++) {
    GK_TRY(gk_poll(ctx, 4 * (double)count));
    for (size_t b = 0; b < count; b++)
      if (errors[a] > 0 && errors[b] > 0)
        matrix[a * count + b] =
            work->sandwich
                .covariance[work->entries[a].row * work->sandwich.count + work->entries[b].row];
      else if (isnan(errors[a] + errors[b]))
        matrix[a * count + b] = NAN;
  }
  *result = matrix;
  return GMMKL_OK;
}

/* A fit that has converged is within a hundredth of a standard error of its maximum, and one of
 * other rows is about one away. */
static void warn(gmmkl_context *ctx, const job *work, const double *errors,
                 const char *const *notes) {
  size_t lacking = 0, first = 0;
  double farthest = 0;
  for (size_t i = 0; i < work->count; i++) {
    if (isnan(errors[i]) && lacking++ == 0) first = i;
    if (errors[i] > 0)
      farthest = fmax(farthest, fabs(work->sandwich.distances[work->entries[i].row]) / errors[i]);
  }
  if (farthest > 0.5)
    gk_warn(ctx, "mismatch",
            "the model is %.1f standard errors from the best fit of %s, so these are unreliable; "
            "give the rows and weights that were fitted, and let the fit converge",
            farthest, gk_data_name(&work->fit.rows.data).text);
  if (lacking > 0)
    gk_warn(ctx, "boundary", "%zu parameter%s no standard error; %s %s", lacking,
            lacking == 1 ? " has" : "s have", lacking == 1 ? "it is" : "the first is",
            notes[first]);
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
  const double *errors = table->columns[1 + SE].numbers;
  if (covariance) GK_TRY(spread_matrix(ctx, &work, errors, covariance));
  warn(ctx, &work, errors, table->columns[1 + NUMBERS].words);
  return GMMKL_OK;
}

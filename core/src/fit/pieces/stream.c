/* Puts the driver's questions into packets, and takes the pieces' replies. */
#include "base/memory.h"
#include "fit/pieces/request.h"
#include "fit/report/result.h"
#include "gmmkl/fit.h"
#include "gmmkl/pieces.h"

struct gmmkl_stream {
  gk_fit_plan plan;
  gk_driver driver;
  gk_request asked;
  gmmkl_packet request;
  size_t taken;
  double rows_seen; /* in this pass */
  double began;
  bool broken;
  gmmkl_model model; /* k is 0 while there is none */
  gk_mixture last_good;
  const gmmkl_fit *fit;
};

static gmmkl_status ask(gmmkl_context *ctx, gmmkl_stream *stream) {
  stream->asked.serial++;
  stream->taken = 0;
  stream->rows_seen = 0;
  if (stream->request.numbers) gk_release_one(ctx, stream->request.numbers);
  stream->request = (gmmkl_packet){0};
  if (stream->driver.question == GK_ASK_NOTHING)
    return gk_finish(ctx, &stream->driver, &stream->fit);
  return gk_pack(ctx, gk_write_request, &stream->asked, &stream->request);
}

gmmkl_status gmmkl_stream_new(gmmkl_context *ctx, size_t pieces, const gmmkl_options *options,
                              gmmkl_stream **stream) {
  GK_TRY(gk_begin_job(ctx, GMMKL_JOB_FIT, &options));
  gmmkl_stream *made = *stream = GK_NEW(ctx, gmmkl_stream, 1);
  GK_TRY(ctx->status);
  GK_TRY(gk_fit_plan_new(ctx, options, &made->plan));
  const gmmkl_value *weights = gk_option_value(options, GK_WEIGHTS);
  if (pieces == 0) return gk_fail(ctx, GMMKL_BAD_DATA, "the data are empty: there are no pieces");
  if (weights->kind > GMMKL_WORDS || (weights->kind != GMMKL_ABSENT && weights->count != 1))
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                   "for data in pieces, \"%s\" must be the name or number of a column, not %s",
                   gk_option_name(ctx, GK_WEIGHTS), gk_describe(weights).text);
  if (made->plan.start_kind == GK_FROM_LABELS)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                   "for data in pieces, \"%s\" must be a model, not labels",
                   gk_option_name(ctx, GK_START));
  if (made->plan.start_kind == GK_FROM_MODEL)
    made->model = *gk_option_value(options, GK_START)->model;
  made->driver =
      (gk_driver){.plan = &made->plan, .seed = gk_plan_seed(ctx, &made->plan), .pieces = pieces};
  made->asked =
      (gk_request){.threads = (size_t)gk_option_number(options, GK_THREADS), .weights = weights};
  made->began = gk_seconds();
  return ask(ctx, made);
}

gmmkl_packet gmmkl_stream_request(const gmmkl_stream *stream) { return stream->request; }

size_t gmmkl_stream_pieces(const gmmkl_stream *stream) {
  return stream->asked.driver ? stream->driver.pieces : 1;
}

const gmmkl_model *gmmkl_stream_model(const gmmkl_stream *stream) {
  return stream->model.k ? &stream->model : NULL;
}

const gmmkl_fit *gmmkl_stream_fit(const gmmkl_stream *stream) { return stream->fit; }

static gmmkl_status take_variables(gk_reader *in, gmmkl_stream *stream) {
  GK_TRY(gk_read_variables(in, &stream->asked.variables));
  stream->asked.numbered = gk_get(in) != 0;
  stream->driver.variables = stream->asked.variables;
  stream->driver.variables.label = NULL;
  stream->asked.driver = &stream->driver;
  GK_TRY(gk_plan_for_variables(in->ctx, &stream->plan, stream->asked.variables.count));
  return gk_driver_start(in->ctx, &stream->driver);
}

static gmmkl_status take_draw(gk_reader *in, gk_driver *driver, size_t piece) {
  if (driver->question == GK_ASK_SURVEY) gk_totals_add_written(in, &driver->totals);
  driver->records[piece] = (gmmkl_packet){
      in->rest.count, gk_clone(in->ctx, in->rest.numbers, in->rest.count, sizeof(double))};
  return in->ctx->status;
}

static gmmkl_status take_sums(gk_reader *in, gmmkl_stream *stream) {
  gk_driver *driver = &stream->driver;
  stream->rows_seen += gk_get(in);
  for (gk_candidate *c = driver->candidates; c < driver->candidates + driver->plan->count; c++) {
    if (!gk_is_running(c)) continue;
    const double *numbers = gk_get_numbers(in, c->sums.size);
    GK_TRY(in->ctx->status);
    gk_statistics_add(&c->sums, 1, numbers);
  }
  if (stream->taken + 1 < driver->pieces || stream->rows_seen == driver->totals.rows)
    return GMMKL_OK;
  return gk_fail(in->ctx, GMMKL_BAD_DATA,
                 "the pieces changed during the fit: they had %.0f rows, and now have %.0f",
                 driver->totals.rows, stream->rows_seen);
}

/* A copy, because a failed step leaves the candidates in any state. */
static gmmkl_status keep_best_model(gmmkl_context *ctx, gmmkl_stream *stream) {
  const gk_driver *driver = &stream->driver;
  if (driver->question != GK_ASK_SUMS) return GMMKL_OK;
  const gk_mixture *best = &gk_best_candidate(driver)->em.current;
  gk_mixture copy;
  GK_TRY(gk_mixture_new(ctx, best->k, best->d, best->diagonal, &copy));
  gk_mixture_copy(&copy, best);
  if (stream->last_good.weights) gk_release_one(ctx, stream->last_good.weights);
  stream->last_good = copy;
  stream->model = gk_view(&copy);
  stream->model.names = driver->variables.names;
  return GMMKL_OK;
}

static gmmkl_status take(gk_reader *in, gmmkl_stream *stream) {
  gmmkl_context *ctx = in->ctx;
  gk_driver *driver = &stream->driver;
  if (!stream->asked.driver) {
    GK_TRY(take_variables(in, stream));
    return ask(ctx, stream);
  }
  GK_TRY(driver->question == GK_ASK_SUMS ? take_sums(in, stream)
                                         : take_draw(in, driver, stream->taken));
  gk_report(ctx, "Pass %zu over the data: piece %zu of %zu", stream->asked.serial - 1,
            stream->taken + 1, driver->pieces);
  if (++stream->taken < driver->pieces) return GMMKL_OK;
  GK_TRY(gk_driver_advance(ctx, driver));
  GK_TRY(keep_best_model(ctx, stream));
  return ask(ctx, stream);
}

gmmkl_status gmmkl_stream_take(gmmkl_context *ctx, gmmkl_stream *stream, gmmkl_packet reply) {
  const double last_shown = ctx->progress.last_shown;
  GK_TRY(gk_begin_job(ctx, GMMKL_JOB_FIT, &stream->plan.options));
  ctx->progress.began = stream->began;
  ctx->progress.last_shown = last_shown;
  if (stream->broken || stream->fit)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "this fit has ended, and takes no more replies");
  gk_reader in = {ctx, reply};
  gk_expect(&in, (double)stream->asked.serial);
  gk_expect(&in, (double)stream->taken);
  GK_TRY(ctx->status);
  stream->broken = take(&in, stream) != GMMKL_OK;
  return ctx->status;
}

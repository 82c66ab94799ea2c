/* Writing requests, and answering them for one piece. */
#include "fit/pieces/request.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "fit/data/identifiers.h"
#include "gmmkl/pieces.h"

static void write_variables(gk_writer *out, gk_variables variables) {
  gk_put_size(out, variables.count);
  gk_put(out, variables.names != NULL);
  for (size_t j = 0; variables.names && j < variables.count; j++)
    gk_put_text(out, variables.names[j]);
  gk_put_text(out, variables.label);
}

gmmkl_status gk_read_variables(gk_reader *in, gk_variables *variables) {
  const size_t count = gk_get_size(in, GMMKL_MAX_VARIABLES);
  const char **names = gk_get(in) != 0 ? GK_NEW(in->ctx, const char *, count) : NULL;
  for (size_t j = 0; names && j < count; j++) names[j] = gk_get_text(in);
  *variables = (gk_variables){count, names, .label = gk_get_text(in)};
  return in->ctx->status;
}

static void write_mixture(gk_writer *out, const gk_mixture *m) {
  gk_put_size(out, m->k);
  gk_put(out, m->diagonal);
  gk_put_numbers(out, m->weights, gk_parameter_count(m));
}

static gmmkl_status read_mixture(gk_reader *in, size_t d, gk_mixture *m) {
  const size_t k = gk_get_size(in, GMMKL_MAX_COMPONENTS);
  GK_TRY(gk_mixture_new(in->ctx, k, d, gk_get(in) != 0, m));
  gk_get_into(in, m->weights, gk_parameter_count(m));
  bool valid = k > 0;
  for (size_t c = 0; valid && c < k; c++) valid = gk_factorise(in->ctx, m, c);
  return valid ? GMMKL_OK : gk_fail(in->ctx, GMMKL_MISMATCH, "the model in a request is damaged");
}

static void write_trials(gk_writer *out, const gk_driver *driver) {
  size_t running = 0;
  for (size_t i = 0; i < driver->plan->count; i++) running += gk_is_running(&driver->candidates[i]);
  gk_put_size(out, running);
  for (size_t i = 0; i < driver->plan->count; i++)
    if (gk_is_running(&driver->candidates[i])) write_mixture(out, &driver->candidates[i].em.trial);
}

void gk_write_request(gk_writer *out, const void *request) {
  const gk_request *asked = request;
  const gk_driver *driver = asked->driver;
  gk_put_size(out, asked->serial);
  gk_put_size(out, asked->threads);
  gk_put_size(out, driver ? (size_t)driver->question : GK_ASK_VARIABLES);
  gk_put_size(out, asked->weights->kind);
  if (asked->weights->kind == GMMKL_WORDS) gk_put_text(out, asked->weights->words[0]);
  if (asked->weights->kind == GMMKL_NUMBERS) gk_put(out, asked->weights->numbers[0]);
  if (!driver) return;
  write_variables(out, asked->variables);
  gk_put(out, asked->numbered);
  if (driver->question == GK_ASK_SUMS) {
    write_trials(out, driver);
    return;
  }
  /* A double carries the seed's 53 bits and its sign. */
  gk_put(out, (double)(int64_t)driver->seed);
  gk_put_size(out,
              driver->question == GK_ASK_IMPORTANCE ? driver->importance.most_rows : driver->quota);
  if (driver->question != GK_ASK_IMPORTANCE) return;
  gk_put(out, driver->importance.rate);
  gk_put(out, driver->importance.threshold);
  gk_put(out, driver->importance.most_boost);
  write_mixture(out, driver->importance.pilot);
}

typedef struct {
  size_t serial, question, piece;
  gk_rows rows;
  bool numbered;
  gk_totals totals;
  size_t count;
  gmmkl_packet *parts;
} answer;

static void write_reply(gk_writer *out, const void *source) {
  const answer *r = source;
  gk_put_size(out, r->serial);
  gk_put_size(out, r->piece);
  if (r->question == GK_ASK_VARIABLES) write_variables(out, gk_columns_of(&r->rows.data));
  if (r->question == GK_ASK_VARIABLES) gk_put(out, r->numbered);
  if (r->question == GK_ASK_SURVEY) gk_totals_write(out, &r->totals);
  if (r->question == GK_ASK_SUMS) gk_put_size(out, r->rows.data.rows);
  for (size_t i = 0; i < r->count; i++) gk_put_numbers(out, r->parts[i].numbers, r->parts[i].count);
}

static gmmkl_status read_weights(gk_reader *in, gmmkl_value *weights) {
  *weights = (gmmkl_value){.kind = (gmmkl_kind)gk_get_size(in, GMMKL_WORDS)};
  weights->count = weights->kind != GMMKL_ABSENT;
  if (weights->kind == GMMKL_NUMBERS) weights->numbers = gk_get_numbers(in, 1);
  if (weights->kind == GMMKL_WORDS)
    weights->words = gk_clone(in->ctx, &(const char *){gk_get_text(in)}, 1, sizeof(char *));
  return in->ctx->status;
}

/* A piece of one row looks like a single column to gmmkl_data_new(). */
static gmmkl_status restore_row(gmmkl_context *ctx, size_t columns, gmmkl_data *data) {
  if (columns == 1 || data->d != 1 || data->rows != columns || data->names || data->index ||
      !data->columns[0])
    return GMMKL_OK;
  const double **values = GK_NEW(ctx, const double *, columns);
  for (size_t j = 0; values && j < columns; j++) values[j] = data->columns[0] + j;
  *data = (gmmkl_data){.rows = 1, .d = columns, .columns = values, .label = data->label};
  return ctx->status;
}

static gmmkl_status bind_piece(gk_reader *in, gmmkl_data data, answer *r) {
  gmmkl_context *ctx = in->ctx;
  gmmkl_value weights;
  gk_variables variables = {0};
  GK_TRY(read_weights(in, &weights));
  if (r->question == GK_ASK_VARIABLES) {
    GK_TRY(gk_bind_weight_column(ctx, &data, &weights, &r->rows));
    GK_TRY(gk_leave_out_row_numbers(ctx, &r->rows.data));
    r->numbered = r->rows.data.d + weights.count < data.d;
    return GMMKL_OK;
  }
  GK_TRY(gk_read_variables(in, &variables));
  const bool numbered = gk_get(in) != 0;
  GK_TRY(restore_row(ctx, variables.count + weights.count, &data));
  GK_TRY(gk_bind_weight_column(ctx, &data, &weights, &r->rows));
  const size_t *positions = NULL;
  const bool extra = numbered && r->rows.data.d == variables.count + 1;
  GK_TRY(gk_match_variables(ctx, variables, gk_columns_of(&r->rows.data), extra, &positions));
  GK_TRY(gk_pick_columns(ctx, &r->rows.data, positions, variables.count, &r->rows.data));
  return gk_arrange_rows(ctx, &r->rows);
}

static gmmkl_status answer_sums(gk_reader *in, answer *r) {
  r->count = gk_get_size(in, in->rest.count);
  r->parts = GK_NEW(in->ctx, gmmkl_packet, r->count);
  for (size_t i = 0; i < r->count; i++) {
    gk_mixture trial;
    gk_statistics sums;
    GK_TRY(read_mixture(in, r->rows.data.d, &trial));
    GK_TRY(gk_statistics_new(in->ctx, &trial, &sums));
    GK_TRY(gk_add_pass(in->ctx, &r->rows, &trial, &sums));
    r->parts[i] = (gmmkl_packet){sums.size, sums.second};
  }
  return in->ctx->status;
}

static gmmkl_status answer_draw(gk_reader *in, answer *r) {
  gmmkl_context *ctx = in->ctx;
  const uint64_t seed =
      gk_draw_seed_of((gk_question)r->question, (uint64_t)(int64_t)gk_get(in), r->piece);
  const size_t quota = gk_max(2, gk_get_size(in, SIZE_MAX / 4));
  r->count = 1;
  r->parts = GK_NEW(ctx, gmmkl_packet, 1);
  if (r->question == GK_ASK_SURVEY) {
    GK_TRY(gk_totals_new(ctx, r->rows.data.d, &r->totals));
    GK_TRY(gk_totals_add_rows(ctx, &r->totals, &r->rows));
  }
  if (r->question != GK_ASK_IMPORTANCE) return gk_draw_evenly(ctx, &r->rows, quota, seed, r->parts);
  gk_mixture pilot;
  gk_importance importance = {.most_rows = quota, .pilot = &pilot};
  importance.rate = gk_get(in);
  importance.threshold = gk_get(in);
  importance.most_boost = gk_get(in);
  GK_TRY(read_mixture(in, r->rows.data.d, &pilot));
  return gk_draw_by_importance(ctx, &r->rows, &importance, seed, r->parts);
}

gmmkl_status gmmkl_answer(gmmkl_context *ctx, gmmkl_packet request, size_t piece,
                          const gmmkl_data *data, gmmkl_packet *reply) {
  gk_begin(ctx);
  const gk_mark mark = gk_mark_now(ctx);
  gk_reader in = {ctx, request};
  answer r = {.piece = piece};
  r.serial = gk_get_size(&in, SIZE_MAX);
  ctx->threads = gk_thread_count(ctx, gk_get_size(&in, SIZE_MAX));
  r.question = gk_get_size(&in, GK_ASK_VARIABLES);
  GK_TRY(bind_piece(&in, *data, &r));
  if (r.question != GK_ASK_VARIABLES)
    GK_TRY(r.question == GK_ASK_SUMS ? answer_sums(&in, &r) : answer_draw(&in, &r));
  GK_TRY(gk_pack(ctx, write_reply, &r, reply));
  gk_release_except(ctx, mark, reply->numbers);
  return GMMKL_OK;
}

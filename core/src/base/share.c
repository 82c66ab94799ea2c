/* Part p of n takes tasks p, p + n, and so on. Its result is p, n, the number of tasks, and then
 * each of its packets. */
#include "base/share.h"

#include "base/memory.h"
#include "base/packet.h"
#include "base/parallel.h"

typedef struct {
  gk_shared_task task;
  void *shared;
  size_t count, part, parts;
  gmmkl_packet *results;
} job;

void gmmkl_do_part(gmmkl_context *ctx, size_t part, size_t parts) {
  ctx->sharing = (gk_sharing){.part = part, .parts = parts};
}

void gmmkl_join_parts(gmmkl_context *ctx, const gmmkl_packet *results, size_t parts) {
  ctx->sharing = (gk_sharing){.parts = parts, .joined = results};
}

gmmkl_packet gmmkl_part_result(const gmmkl_context *ctx) { return ctx->sharing.result; }

static gmmkl_status run_task(gmmkl_context *ctx, size_t index, size_t slot, void *shared) {
  const job *work = shared;
  const size_t task = work->part + index * work->parts;
  return work->task(ctx, task, slot, work->shared, &work->results[task]);
}

static void write_part(gk_writer *out, const void *source) {
  const job *work = source;
  gk_put_size(out, work->part);
  gk_put_size(out, work->parts);
  gk_put_size(out, work->count);
  for (size_t task = work->part; task < work->count; task += work->parts) {
    gk_put_size(out, work->results[task].count);
    gk_put_numbers(out, work->results[task].numbers, work->results[task].count);
  }
}

static gmmkl_status read_part(gmmkl_context *ctx, gmmkl_packet packet, size_t part, job *work) {
  gk_reader in = {ctx, packet};
  gk_expect(&in, (double)part);
  gk_expect(&in, (double)work->parts);
  gk_expect(&in, (double)work->count);
  for (size_t task = part; task < work->count; task += work->parts) {
    work->results[task].count = gk_get_size(&in, packet.count);
    work->results[task].numbers = gk_get_numbers(&in, work->results[task].count);
  }
  return ctx->status;
}

gmmkl_status gk_share(gmmkl_context *ctx, const char *what, size_t count, gk_shared_task task,
                      void *shared, const gmmkl_packet **results) {
  const gk_sharing asked = ctx->sharing;
  ctx->sharing = (gk_sharing){0};
  job work = {
      task, shared, count, asked.part, gk_max(asked.parts, 1), GK_NEW(ctx, gmmkl_packet, count)};
  GK_TRY(ctx->status);
  *results = work.results;
  if (asked.joined) {
    for (size_t part = 0; part < work.parts; part++)
      GK_TRY(read_part(ctx, asked.joined[part], part, &work));
    return GMMKL_OK;
  }
  const size_t mine = count > work.part ? gk_ceil_div(count - work.part, work.parts) : 0;
  GK_TRY(gk_parallel(ctx, what, mine, run_task, &work));
  if (asked.parts == 0) return GMMKL_OK;
  GK_TRY(gk_pack(ctx, write_part, &work, &ctx->sharing.result));
  return GMMKL_PART_DONE;
}

/* The rows are cut into shards by the size of the problem alone. Each shard has its own sums, and
 * these are added in order, so the threads do not show in the result. */
#include "fit/em/estep.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "fit/em/expansion.h"
#include "fit/em/shortlist.h"
#include "linalg/linalg.h"
#include "model/gaps.h"

enum { MOST_SHARDS = 64 };

typedef struct {
  double *x, *by_row, *terms, *scratch;
  double *monomials, *moments; /* of the expansion */
  gk_gaps *gaps;
  gk_list_space *listing;
} workspace;

struct gk_pass {
  const gk_rows *rows;
  const gk_mixture *m;
  size_t shard_count, shard_rows;
  gk_statistics shards[MOST_SHARDS];
  workspace *spaces;
  double *centres, *scales, *precisions;
  gk_expansion *expansion; /* or NULL */
  gk_shortlist *lists;     /* for each shard, `stretches` of them that cover its complete rows */
  size_t stretches;
  double ones[GK_BLOCK];
};

/* A shard must outweigh the start of a task and the adding of its sums, and all the sums together
 * must stay small. */
static size_t count_shards(size_t rows, const gk_mixture *shape, bool listed) {
  const double row_cost = gk_row_cost(shape->k, shape->d, shape->diagonal);
  const size_t least_rows = gk_max(gk_max((size_t)(3e5 / row_cost), listed ? 12 * shape->k : 0),
                                   gk_max(GK_BLOCK, shape->diagonal ? 0 : 32 * shape->d));
  const size_t affordable = gk_max(4, ((size_t)1 << 21U) / (shape->k * shape->cells));
  size_t shards = 1;
  while (2 * shards <= gk_min(MOST_SHARDS, gk_min(affordable, rows / least_rows))) shards *= 2;
  return shards;
}

static size_t shard_end(const gk_pass *pass, size_t shard) {
  return gk_min(pass->rows->data.rows, (shard + 1) * pass->shard_rows);
}

static gmmkl_status new_workspace(gmmkl_context *ctx, const gk_pass *pass, const gk_mixture *shape,
                                  workspace *space) {
  const size_t d = shape->d;
  space->x = GK_NEW(ctx, double, d * GK_BLOCK);
  space->terms = GK_NEW(ctx, double, (shape->k + 1) * GK_BLOCK);
  if (d >= GK_WIDE) space->by_row = GK_NEW(ctx, double, gk_stride(d) * GK_BLOCK);
  if (d >= GK_WIDE) space->scratch = GK_NEW(ctx, double, gk_scratch_size(d));
  if (pass->expansion) {
    space->monomials = GK_NEW(ctx, double, pass->expansion->size * GK_BLOCK);
    space->moments = GK_NEW(ctx, double, pass->expansion->size * shape->k);
  }
  if (pass->precisions) GK_TRY(gk_gaps_new(ctx, shape, &space->gaps));
  if (pass->lists) GK_TRY(gk_list_space_new(ctx, shape, &space->listing));
  return ctx->status;
}

static gmmkl_status new_lists(gmmkl_context *ctx, gk_pass *pass, const gk_mixture *shape) {
  pass->stretches = gk_ceil_div(pass->shard_rows, gk_shortlist_rows(shape));
  const size_t length = gk_padded(gk_ceil_div(pass->shard_rows, pass->stretches));
  pass->lists = GK_NEW(ctx, gk_shortlist, pass->shard_count * pass->stretches);
  pass->scales = GK_NEW(ctx, double, shape->k * gk_stride(shape->d));
  GK_TRY(ctx->status);
  for (size_t i = 0; i < pass->shard_count * pass->stretches; i++) {
    const size_t shard = i / pass->stretches,
                 from = shard * pass->shard_rows + i % pass->stretches * length,
                 end = gk_min(gk_min(from + length, shard_end(pass, shard)), pass->rows->complete);
    if (from < end) pass->lists[i] = (gk_shortlist){.from = from, .count = end - from};
  }
  return GMMKL_OK;
}

static gmmkl_status new_pass(gmmkl_context *ctx, const gk_rows *rows, const gk_mixture *shape,
                             bool listed, gk_pass **pass) {
  const size_t n = rows->data.rows, shards = count_shards(n, shape, listed),
               slots = gk_slots(ctx, shards);
  gk_pass *made = *pass = GK_NEW(ctx, gk_pass, 1);
  GK_TRY(ctx->status);
  made->rows = rows;
  made->shard_count = shards;
  made->shard_rows = gk_padded(gk_ceil_div(n, shards));
  made->spaces = GK_NEW(ctx, workspace, slots);
  made->centres = GK_NEW(ctx, double, shape->k * gk_stride(shape->d));
  if (rows->complete < n) made->precisions = GK_NEW(ctx, double, shape->k * shape->cells);
  for (size_t i = 0; i < GK_BLOCK; i++) made->ones[i] = 1;
  for (size_t shard = 0; shard < shards; shard++)
    GK_TRY(gk_statistics_new(ctx, shape, &made->shards[shard]));
  GK_TRY(gk_expansion_new(ctx, shape, rows->complete, &made->expansion));
  if (listed) GK_TRY(new_lists(ctx, made, shape));
  for (size_t slot = 0; slot < slots; slot++)
    GK_TRY(new_workspace(ctx, made, shape, &made->spaces[slot]));
  return GMMKL_OK;
}

gmmkl_status gk_pass_new(gmmkl_context *ctx, const gk_rows *rows, const gk_mixture *shape,
                         gk_pass **pass) {
  return new_pass(ctx, rows, shape, false, pass);
}

gmmkl_status gk_listing_pass_new(gmmkl_context *ctx, const gk_rows *rows, const gk_mixture *shape,
                                 gk_pass **pass) {
  return new_pass(ctx, rows, shape, shape->k >= GK_MANY_COMPONENTS && rows->complete > 0, pass);
}

/* The block as the kernel for sums wants it. */
static const double *for_sums(workspace *space, const double *x, size_t d, size_t rows) {
  if (d < GK_WIDE) return x;
  gk_transpose_block(x, d, rows, space->by_row);
  return space->by_row;
}

/* Turns the log terms into weighted posteriors, and adds the block's log-likelihood. */
static void weigh_block(const gk_pass *pass, double *terms, size_t from, size_t count,
                        gk_statistics *sums) {
  const gk_kernel_set *kernels = gk_kernels();
  const gk_rows *rows = pass->rows;
  const size_t padded = gk_padded(count);
  double loaded[GK_BLOCK], top[GK_BLOCK], total[GK_BLOCK];
  const double *weights = pass->ones;
  if (rows->weights || padded > count) {
    if (rows->weights)
      gk_load_column(&rows->data, rows->weights, from, count, loaded);
    else
      memcpy(loaded, pass->ones, sizeof loaded);
    for (size_t i = count; i < padded; i++) loaded[i] = 0;
    weights = loaded;
  }
  const size_t k = pass->m->k;
  const double noise = *pass->m->noise;
  gk_hold_labelled(rows, from, count, k + (noise > 0), terms);
  kernels->softmax(terms, k + (noise > 0), padded, weights, top, total);
  if (noise > 0) {
    sums->counts[k] += kernels->dot(terms + k * GK_BLOCK, pass->ones, count);
    *sums->loglik += log1p(-noise) * kernels->dot(weights, pass->ones, count);
  }
  for (size_t i = count; i < padded; i++) total[i] = 1;
  if (rows->weights) kernels->log(total, padded, total);
  const double icl_penalty =
      rows->weights ? kernels->dot(total, weights, count) : kernels->sum_of_logs(total, padded);
  *sums->icl_penalty += icl_penalty;
  *sums->loglik += icl_penalty + kernels->dot(top, weights, count);
}

/* The processor does not foresee reads from many columns at once. Spread over the components' sums,
 * the fetches of the next block cost nothing. */
static void fetch_ahead(const gmmkl_data *data, size_t from, size_t count, size_t c, size_t k) {
#ifdef __GNUC__
  if (data->index || from + count > data->rows) return;
  for (size_t j = c; j < data->d; j += k)
    for (size_t i = from; i < from + count; i += 8) __builtin_prefetch(data->columns[j] + i, 0, 2);
#endif
}

static bool expands(const gk_pass *pass) { return pass->expansion && pass->expansion->usable; }

/* Loads complete rows, and writes their terms. `expanded` tells if it wrote their monomials. */
static gmmkl_status complete_terms(gmmkl_context *ctx, const gk_pass *pass, workspace *space,
                                   size_t from, size_t count, bool *expanded) {
  const size_t padded = gk_padded(count);
  gk_load_block(&pass->rows->data, from, count, space->x);
  *expanded =
      expands(pass) && gk_write_monomials(pass->expansion, space->x, padded, space->monomials);
  return *expanded ? gk_expanded_terms(ctx, pass->expansion, space->x, space->monomials, padded,
                                       space->scratch, space->terms)
                   : gk_log_terms(ctx, pass->m, space->x, padded, space->scratch, space->terms);
}

/* The kernel for wide rows takes twice as long over a pair as the product does, but skips those
 * that are lost in rounding. A diagonal through the block shows how many are. */
static bool mostly_light(const gk_mixture *m, const double *posteriors, size_t count) {
  if (m->d < GK_WIDE) return false;
  double largest = 0;
  size_t heavy = 0;
  for (size_t c = 0; c < m->k; c++) largest += posteriors[c * GK_BLOCK];
  for (size_t i = 0, c = 0; i < count; i++, c = c + 1 < m->k ? c + 1 : 0)
    heavy += posteriors[c * GK_BLOCK + i] > 0x1p-56 * largest;
  return 3 * heavy < count;
}

static gmmkl_status add_complete_block(gmmkl_context *ctx, const gk_pass *pass, workspace *space,
                                       size_t from, size_t count, gk_statistics *sums) {
  const gk_mixture *m = pass->m;
  const size_t padded = gk_padded(count);
  bool expanded = false;
  GK_TRY(complete_terms(ctx, pass, space, from, count, &expanded));
  if (*m->noise > 0) gk_noise_term(m, NULL, padded, space->terms + m->k * GK_BLOCK);
  weigh_block(pass, space->terms, from, count, sums);
  expanded = expanded && !mostly_light(m, space->terms, count);
  const double *x = NULL;
  for (size_t c = 0; c < m->k; c++) {
    const double *r = space->terms + c * GK_BLOCK;
    if (!expanded) fetch_ahead(&pass->rows->data, from + count, count, c, m->k);
    if (expanded && c % 4 == 0)
      gk_kernels()->add_inner_products(r, gk_min(4, m->k - c), space->monomials,
                                       pass->expansion->size, padded,
                                       space->moments + c * pass->expansion->size);
    if (expanded && !pass->expansion->left_out[c]) continue;
    if (!x) x = for_sums(space, space->x, m->d, padded);
    const gk_sums own = gk_sums_of(sums, c, pass->centres + c * sums->stride);
    gk_kernels()->add_sums(x, m->d, padded, r, m->diagonal, space->scratch, &own);
    if (m->d >= GK_WIDE) GK_TRY(gk_poll(ctx, (double)(padded * m->cells)));
  }
  return GMMKL_OK;
}

static gmmkl_status add_incomplete_block(gmmkl_context *ctx, const gk_pass *pass, workspace *space,
                                         size_t from, size_t count, gk_statistics *sums) {
  const gk_mixture *m = pass->m;
  const size_t padded = gk_padded(count);
  gk_load_block(&pass->rows->data, from, count, space->x);
  gk_gaps_find(space->gaps, space->x, m->d, count);
  GK_TRY(gk_gaps_log_terms(ctx, space->gaps, m, pass->precisions, space->scratch, space->terms));
  if (*m->noise > 0) gk_noise_term(m, space->x, padded, space->terms + m->k * GK_BLOCK);
  weigh_block(pass, space->terms, from, count, sums);
  for (size_t c = 0; c < m->k; c++) {
    const double *r = space->terms + c * GK_BLOCK;
    const gk_sums own = gk_sums_of(sums, c, space->gaps->origin);
    GK_TRY(gk_gaps_expect(ctx, space->gaps, m, pass->precisions, c, r, own.second));
    gk_kernels()->add_sums(for_sums(space, space->gaps->completed, m->d, padded), m->d, padded, r,
                           m->diagonal, space->scratch, &own);
    if (m->d >= GK_WIDE) GK_TRY(gk_poll(ctx, (double)(padded * m->cells)));
  }
  return GMMKL_OK;
}

/* Every component reads the whole block, so it should fit in the first cache. Products, and full
 * covariances of many variables, do so much with each number that longer blocks win. */
static size_t block_rows(const gk_pass *pass) {
  const gk_mixture *m = pass->m;
  if (m->d < 16 || (!m->diagonal && m->d > 32) || expands(pass)) return GK_BLOCK;
  return m->d > 32 ? 3 * GK_TILE : 4 * GK_TILE;
}

static gmmkl_status add_rows(gmmkl_context *ctx, const gk_pass *pass, workspace *space, size_t from,
                             size_t end, gk_statistics *sums) {
  const size_t complete = pass->rows->complete;
  for (size_t count = 0; from < end; from += count) {
    count = gk_min(block_rows(pass), (from < complete ? gk_min(end, complete) : end) - from);
    GK_TRY((from < complete ? add_complete_block : add_incomplete_block)(ctx, pass, space, from,
                                                                         count, sums));
  }
  return GMMKL_OK;
}

static gmmkl_status run_shard(gmmkl_context *ctx, size_t shard, size_t slot, void *shared) {
  gk_pass *pass = shared;
  workspace *space = &pass->spaces[slot];
  gk_statistics *sums = &pass->shards[shard];
  size_t from = shard * pass->shard_rows, listed = 0;
  gk_statistics_clear(sums);
  for (size_t i = 0; i < pass->stretches; i++) {
    const gk_shortlist *list = &pass->lists[shard * pass->stretches + i];
    if (!list->listed) continue;
    GK_TRY(add_rows(ctx, pass, space, from, list->from, sums));
    GK_TRY(gk_add_listed(ctx, space->listing, pass->rows, pass->m, pass->centres, pass->scales,
                         list, sums));
    from = list->from + list->count;
    listed += list->count;
  }
  GK_TRY(add_rows(ctx, pass, space, from, shard_end(pass, shard), sums));
  if (expands(pass) && shard * pass->shard_rows + listed < shard_end(pass, shard))
    gk_move_moments(pass->expansion, space->moments, sums);
  return GMMKL_OK;
}

static gmmkl_status list_shard(gmmkl_context *ctx, size_t shard, size_t slot, void *shared) {
  gk_pass *pass = shared;
  workspace *space = &pass->spaces[slot];
  for (size_t i = 0; i < pass->stretches; i++) {
    gk_shortlist *list = &pass->lists[shard * pass->stretches + i];
    bool expanded = false, short_enough = list->count > 0;
    for (size_t at = 0; short_enough && at < list->count; at += GK_BLOCK) {
      const size_t count = gk_min(GK_BLOCK, list->count - at);
      GK_TRY(complete_terms(ctx, pass, space, list->from + at, count, &expanded));
      short_enough = gk_shortlist_block(space->listing, pass->m, space->terms, at, count);
    }
    list->listed = false;
    if (short_enough) GK_TRY(gk_shortlist_finish(ctx, space->listing, pass->m->k, list));
  }
  return GMMKL_OK;
}

static gmmkl_status take_mixture(gmmkl_context *ctx, gk_pass *pass, const gk_mixture *m) {
  const size_t stride = gk_stride(m->d), bytes = m->d * sizeof(double);
  pass->m = m;
  for (size_t c = 0; c < m->k; c++) {
    memcpy(pass->centres + c * stride, gk_mean(m, c), bytes);
    if (pass->scales && m->diagonal) memcpy(pass->scales + c * stride, gk_whitener(m, c), bytes);
  }
  return pass->expansion ? gk_expand(ctx, pass->expansion, m) : GMMKL_OK;
}

double gk_listed_share(const gk_pass *pass) {
  const double rows = (double)pass->rows->data.rows;
  double share = 1;
  for (size_t i = 0; i < pass->shard_count * pass->stretches; i++) {
    const gk_shortlist *list = &pass->lists[i];
    if (list->listed)
      share -= ((double)list->count - list->starts[pass->m->k] / (double)pass->m->k) / rows;
  }
  return share;
}

gmmkl_status gk_pass_list(gmmkl_context *ctx, gk_pass *pass, const gk_mixture *m) {
  if (!pass->lists) return GMMKL_OK;
  GK_TRY(take_mixture(ctx, pass, m));
  return gk_parallel(ctx, NULL, pass->shard_count, list_shard, pass);
}

gmmkl_status gk_pass_run(gmmkl_context *ctx, gk_pass *pass, const gk_mixture *m,
                         const gk_statistics **sums) {
  GK_TRY(take_mixture(ctx, pass, m));
  if (pass->precisions) GK_TRY(gk_precisions(ctx, m, pass->precisions));
  GK_TRY(gk_parallel(ctx, NULL, pass->shard_count, run_shard, pass));
  for (size_t shard = 1; shard < pass->shard_count; shard++)
    gk_statistics_add(pass->shards, 1, pass->shards[shard].second);
  *sums = pass->shards;
  return GMMKL_OK;
}

gmmkl_status gk_add_pass(gmmkl_context *ctx, const gk_rows *rows, const gk_mixture *m,
                         gk_statistics *sums) {
  const gk_mark mark = gk_mark_now(ctx);
  gk_pass *pass = NULL;
  const gk_statistics *found = NULL;
  GK_TRY(gk_pass_new(ctx, rows, m, &pass));
  GK_TRY(gk_pass_run(ctx, pass, m, &found));
  gk_statistics_add(sums, 1, found->second);
  gk_release(ctx, mark);
  return GMMKL_OK;
}

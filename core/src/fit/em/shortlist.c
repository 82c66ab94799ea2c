#include "fit/em/shortlist.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "linalg/linalg.h"

/* A listed pair costs up to four times as much as one in a whole block. */
enum { PAIRS_PER_LISTED = 4, MOST_PER_ROW = 24 };

/* A stretch stays in the second cache. */
enum { STRETCH_NUMBERS = 40000 };

/* The least posterior that is listed, as a logarithm. In mixtures of speech that is 4 to 7 pairs a
 * row, and leaves the maximum within about 1e-7 per row of the true one. */
static const double LEAST_LOG_POSTERIOR = -11.5;

struct gk_list_space {
  double *by_row, *block, *scratch;
  double *terms;   /* of each pair */
  uint32_t *pairs; /* while listing: component and row */
  size_t pair_count;
  double top[GK_STRETCH_ROWS], total[GK_STRETCH_ROWS], weights[GK_STRETCH_ROWS];
};

static size_t room_for(size_t k, size_t rows) {
  return rows * gk_min(k, (size_t)PAIRS_PER_LISTED * MOST_PER_ROW) / PAIRS_PER_LISTED;
}

size_t gk_shortlist_rows(const gk_mixture *shape) {
  return gk_min(GK_STRETCH_ROWS,
                gk_ceil_div(STRETCH_NUMBERS, gk_stride(shape->d) * GK_BLOCK) * GK_BLOCK);
}

gmmkl_status gk_list_space_new(gmmkl_context *ctx, const gk_mixture *shape, gk_list_space **space) {
  const size_t rows = gk_shortlist_rows(shape), room = room_for(shape->k, rows) + GK_BLOCK;
  gk_list_space *made = *space = GK_NEW(ctx, gk_list_space, 1);
  GK_TRY(ctx->status);
  made->by_row = GK_NEW(ctx, double, rows * gk_stride(shape->d));
  made->block = GK_NEW(ctx, double, shape->d * GK_BLOCK);
  made->scratch = GK_NEW(ctx, double, gk_scratch_size(shape->d));
  made->terms = GK_NEW(ctx, double, room);
  made->pairs = GK_NEW(ctx, uint32_t, room);
  return ctx->status;
}

gmmkl_status gk_shortlist_finish(gmmkl_context *ctx, const gk_list_space *space, size_t k,
                                 gk_shortlist *list) {
  if (!list->members) {
    list->starts = GK_NEW(ctx, uint32_t, k + 2);
    list->members = GK_NEW(ctx, uint16_t, room_for(k, list->count));
    GK_TRY(ctx->status);
  }
  list->listed = true;
  memset(list->starts, 0, (k + 2) * sizeof(uint32_t));
  for (size_t at = 0; at < space->pair_count; at++) list->starts[(space->pairs[at] >> 16U) + 2]++;
  for (size_t c = 2; c < k + 2; c++) list->starts[c] += list->starts[c - 1];
  for (size_t at = 0; at < space->pair_count; at++)
    list->members[list->starts[(space->pairs[at] >> 16U) + 1]++] = (uint16_t)space->pairs[at];
  return GMMKL_OK;
}

bool gk_shortlist_block(gk_list_space *space, const gk_mixture *m, const double *terms, size_t at,
                        size_t count) {
  double top[GK_BLOCK];
  memcpy(top, terms, sizeof top);
  for (size_t c = 1; c < m->k; c++)
    for (size_t i = 0; i < count; i += GK_TILE) gk_raise_tile(terms + c * GK_BLOCK + i, top + i);
  size_t found = at > 0 ? space->pair_count : 0;
  for (size_t c = 0; c < m->k; c++) {
    /* A light component keeps rows that are as heavy for its size, or it could never grow. */
    const double least = LEAST_LOG_POSTERIOR + log(fmin(1, (double)m->k * m->weights[c] + 1e-30)),
                 *term = terms + c * GK_BLOCK;
    for (size_t i = 0; i < count; i++) {
      space->pairs[found] = (uint32_t)((c << 16U) + at + i);
      found += term[i] - top[i] >= least;
    }
    if (found > room_for(m->k, at + count)) return false;
  }
  space->pair_count = found;
  return true;
}

typedef struct {
  gk_list_space *space;
  const gk_mixture *m;
  const gk_shortlist *list;
} stretch;

/* Some of the stretch's rows as a block, padded with the first. */
static const double *gather(stretch *s, const uint16_t *members, size_t count) {
  const size_t d = s->m->d, stride = gk_stride(d);
  for (size_t i = 0; i < gk_padded(count); i++) {
    const double *row = s->space->by_row + members[i < count ? i : 0] * stride;
    for (size_t j = 0; j < d; j++) s->space->block[j * GK_BLOCK + i] = row[j];
  }
  return s->space->block;
}

static void write_terms(stretch *s, size_t c, const double *centres, const double *scales) {
  const gk_mixture *m = s->m;
  const size_t stride = gk_stride(m->d), end = s->list->starts[c + 1];
  for (size_t at = s->list->starts[c]; at < end; at += GK_BLOCK) {
    const size_t count = gk_min(GK_BLOCK, end - at);
    const uint16_t *members = s->list->members + at;
    if (m->diagonal && m->d >= GK_WIDE)
      gk_kernels()->log_gaussian_listed(s->space->by_row, m->d, members, count,
                                        centres + c * stride, scales + c * stride, m->log_peaks[c],
                                        s->space->terms + at);
    else
      gk_log_term(m, c, gk_mean(m, c), m->log_peaks[c], gather(s, members, count), gk_padded(count),
                  s->space->scratch, s->space->terms + at);
  }
}

/* Turns the terms into weighted posteriors, and adds the log-likelihood. */
static void weigh(stretch *s, gk_statistics *sums) {
  gk_list_space *space = s->space;
  const size_t count = s->list->count, pairs = s->list->starts[s->m->k];
  const uint16_t *members = s->list->members;
  const double share = *s->m->noise;
  double *terms = space->terms, *top = space->top, *total = space->total, noise = GK_LOWEST_LOG;
  if (share > 0) gk_noise_term(s->m, NULL, 1, &noise);
  for (size_t i = 0; i < count; i++) top[i] = noise;
  for (size_t at = 0; at < pairs; at++)
    top[members[at]] = terms[at] > top[members[at]] ? terms[at] : top[members[at]];
  for (size_t at = 0; at < pairs; at++) terms[at] -= top[members[at]];
  gk_kernels()->exp(terms, gk_padded(pairs), terms);
  for (size_t i = 0; i < gk_padded(count); i++)
    total[i] = i >= count ? 1 : share > 0 ? exp(noise - top[i]) : 0;
  for (size_t at = 0; at < pairs; at++) total[members[at]] += terms[at];
  double scale[GK_STRETCH_ROWS];
  for (size_t i = 0; i < count; i++) scale[i] = space->weights[i] / total[i];
  for (size_t at = 0; at < pairs; at++) terms[at] *= scale[members[at]];
  for (size_t i = 0; share > 0 && i < count; i++) {
    sums->counts[s->m->k] += scale[i] * exp(noise - top[i]);
    *sums->loglik += space->weights[i] * log1p(-share);
  }
  gk_kernels()->log(total, gk_padded(count), total);
  const double icl_penalty = gk_dot(total, space->weights, count);
  *sums->icl_penalty += icl_penalty;
  *sums->loglik += icl_penalty + gk_dot(top, space->weights, count);
}

static void add_component(stretch *s, size_t c, const gk_sums *own) {
  const gk_mixture *m = s->m;
  const size_t end = s->list->starts[c + 1];
  for (size_t at = s->list->starts[c]; at < end; at += GK_BLOCK) {
    const size_t count = gk_min(GK_BLOCK, end - at);
    const uint16_t *members = s->list->members + at;
    if (m->d >= GK_WIDE) {
      gk_kernels()->add_listed_sums(s->space->by_row, m->d, members, count, s->space->terms + at,
                                    m->diagonal, s->space->scratch, own);
      continue;
    }
    double r[GK_BLOCK];
    for (size_t i = 0; i < gk_padded(count); i++) r[i] = i < count ? s->space->terms[at + i] : 0;
    gk_kernels()->add_sums(gather(s, members, count), m->d, gk_padded(count), r, m->diagonal, NULL,
                           own);
  }
}

gmmkl_status gk_add_listed(gmmkl_context *ctx, gk_list_space *space, const gk_rows *rows,
                           const gk_mixture *m, const double *centres, const double *scales,
                           const gk_shortlist *list, gk_statistics *sums) {
  stretch s = {space, m, list};
  for (size_t at = 0; at < list->count; at += GK_BLOCK) {
    const size_t count = gk_min(GK_BLOCK, list->count - at);
    gk_load_block(&rows->data, list->from + at, count, space->block);
    gk_transpose_block(space->block, m->d, gk_padded(count), space->by_row + at * sums->stride);
  }
  for (size_t i = 0; i < list->count; i++) space->weights[i] = gk_weight_at(rows, list->from + i);
  for (size_t c = 0; c < m->k; c++) {
    write_terms(&s, c, centres, scales);
    GK_TRY(gk_poll(ctx, (double)((list->starts[c + 1] - list->starts[c]) * (4 * m->cells + 60))));
  }
  weigh(&s, sums);
  for (size_t c = 0; c < m->k; c++) {
    const gk_sums own = gk_sums_of(sums, c, centres + c * sums->stride);
    add_component(&s, c, &own);
    if (m->d >= GK_WIDE)
      GK_TRY(gk_poll(ctx, (double)m->cells * (double)list->count / (double)m->k));
  }
  return GMMKL_OK;
}

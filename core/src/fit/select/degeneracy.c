#include "fit/select/degeneracy.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "fit/family/floors.h"
#include "linalg/linalg.h"

static const double PI = 3.14159265358979323846;

/* A column with fewer steps than this per sd is a scale of answers, where whole clusters may well
 * share one value. */
static const double FINE_STEPS_PER_SD = 6;

/* A doubtful component is scored as if up to this share of a typical covariance were added to it.
 */
static const double FAIR_SHARE = 0.1;

/* With missing values, EM only creeps towards a flat direction, and stalls short of the floor. One
 * that has shrunk to this share of the component's own variances counts as flat. */
static const double STALLED_SHARE = 1e-9;

/* Whether component c is several times denser at its mean than all the others together. */
static bool towers(const gk_mixture *m, size_t c, double *z) {
  double others = 0;
  for (size_t other = 0; other < m->k; other++) {
    if (other == c) continue;
    const double *whitener = gk_whitener(m, other);
    double squares = 0;
    for (size_t j = 0; j < m->d; j++) {
      z[j] = gk_mean(m, c)[j] - gk_mean(m, other)[j];
      const double y = m->diagonal ? whitener[j] * z[j] : gk_dot(whitener + j * m->d, z, j + 1);
      squares += y * y;
    }
    others += exp(m->log_peaks[other] - 0.5 * squares - m->log_peaks[c]);
  }
  return others < 0.25;
}

static bool sits_on_one_fine_value(const gk_columns *columns, const gk_rules *rules,
                                   const gk_mixture *m, size_t c) {
  for (size_t j = 0; j < m->d; j++) {
    const gk_column *column = &columns->each[j];
    if (column->step > 0 && column->width > FINE_STEPS_PER_SD * column->step &&
        gk_covariance(m, c)[gk_variance_at(m, j)] < 1.01 * gk_floors_of(rules->floors, c)[j])
      return true;
  }
  return false;
}

/* Resting on the rounding is collapse only for a component that towers over the others, and has
 * either too few rows to span the space or just one value of a finely rounded column. */
static gmmkl_status is_spike(gmmkl_context *ctx, const gk_columns *columns, const gk_rules *rules,
                             const gk_mixture *m, size_t c, bool spans, double *scratch,
                             bool *spike) {
  const gk_shape shape = rules->family->shape;
  const size_t flat = gk_flat_directions(columns, shape);
  size_t floored = 0;
  const double share = columns->complete < 1 ? STALLED_SHARE : 0;
  for (size_t j = 0; j < m->d; j++)
    scratch[j] =
        fmax(columns->spike_floors[shape][j], share * gk_covariance(m, c)[gk_variance_at(m, j)]);
  GK_TRY(gk_count_floored(ctx, m, c, scratch, &floored));
  *spike = floored > flat;
  if (*spike) return GMMKL_OK;
  if (!spans) GK_TRY(gk_count_floored(ctx, m, c, gk_floors_of(rules->floors, c), &floored));
  *spike =
      (floored > flat || sits_on_one_fine_value(columns, rules, m, c)) && towers(m, c, scratch);
  return GMMKL_OK;
}

/* Summed over a grid of step h, a density of sd s through a grid point comes to
 * 1 + 2 exp(-2 pi^2 s^2 / h^2) times too much: 39% at the floor. Left in, that would pay for a
 * component on every value. */
static double grid_excess(const gk_columns *columns, const gk_mixture *m, size_t c) {
  double excess = 0;
  for (size_t j = 0; j < m->d; j++) {
    const double step = columns->each[j].step, variance = gk_covariance(m, c)[gk_variance_at(m, j)];
    if (variance < step * step) excess += log1p(2 * exp(-2 * PI * PI * variance / (step * step)));
  }
  return excess;
}

/* The mean covariance of the sound components or, if they are the minority, the columns' widths. */
static void typical_covariance(const gk_columns *columns, const gk_mixture *m, const double *doubts,
                               double *typical) {
  double sound = 0;
  for (size_t c = 0; c < m->k; c++) sound += doubts[c] == 1 ? 0 : m->weights[c];
  for (size_t c = 0; sound >= 0.5 && c < m->k; c++)
    if (doubts[c] < 1) gk_add_scaled(typical, m->weights[c] / sound, gk_covariance(m, c), m->cells);
  for (size_t j = 0; sound < 0.5 && j < m->d; j++)
    if (!columns->each[j].constant)
      typical[gk_variance_at(m, j)] = columns->each[j].width * columns->each[j].width;
}

/* The gains of a `share` of each component's rows. */
static gmmkl_status add_doubtful_gains(gmmkl_context *ctx, const gk_columns *columns,
                                       const gk_rules *rules, const gk_mixture *m,
                                       const double *doubts, double share, double *unearned) {
  if (share == 0 || gk_dot(doubts, doubts, m->k) == 0) return GMMKL_OK;
  double *typical = GK_NEW(ctx, double, m->cells);
  gk_mixture fair;
  GK_TRY(gk_mixture_new(ctx, 1, m->d, m->diagonal, &fair));
  typical_covariance(columns, m, doubts, typical);
  for (size_t c = 0; c < m->k; c++) {
    if (doubts[c] == 0) continue;
    gk_component_copy(&fair, 0, m, c);
    gk_add_scaled(fair.covariances, FAIR_SHARE * doubts[c], typical, m->cells);
    GK_TRY(gk_apply_floors(ctx, &fair, 0, gk_floors_of(rules->floors, c)));
    *unearned += 0.5 * share * m->weights[c] * (fair.log_dets[0] - m->log_dets[c]);
  }
  return GMMKL_OK;
}

static double enough_rows(double rank) { return 3 * rank + 7; }

/* A Gaussian fitted to n rows is too narrow on average, by a log determinant that follows from the
 * Wishart distribution. For large n that is worth a constant per parameter, which BIC allows for;
 * as n nears the rank it doubles. With 100 variables, that would pay for cutting a cluster in two.
 */
static double optimism(double rows, double rank) {
  double log_det = 0;
  for (size_t j = 1; j <= (size_t)rank; j++) log_det += log1p(-(double)(j + 1) / rows);
  return -0.5 * rows * log_det;
}

/* Per row, and per block of `rank` variables. */
static double excess_optimism(double support, double rank) {
  const double rows = fmax(support, rank + 3), enough = enough_rows(rank);
  return rows < enough ? (optimism(rows, rank) - optimism(enough, rank)) / rows : 0;
}

/* From 0 to 1. Up to `rank` rows always lie in a plane, and a few more often nearly do. It takes
 * many more before a spike is a fact about the data. */
static double doubt_in(double support, bool spike, double rank, double rows) {
  const double few = rank + 3, enough = enough_rows(rank);
  if (support < (spike ? fmax(enough, sqrt(rows)) : few)) return 1;
  return support < enough ? pow((enough - support) / (enough - few), 2) / rank : 0;
}

gmmkl_status gk_inspect_spikes(gmmkl_context *ctx, const gk_columns *columns, const gk_rules *rules,
                               const gk_mixture *m, double rows, bool *spikes, double *unearned) {
  *unearned = 0;
  if (spikes) memset(spikes, 0, m->k * sizeof(bool));
  if (rules->fixed.covariances) return GMMKL_OK;
  rows *= columns->effective; /* or one heavy row would pass for a crowd */
  const gk_mark mark = gk_mark_now(ctx);
  double *doubts = GK_NEW(ctx, double, m->k), *scratch = GK_NEW(ctx, double, m->d);
  double *complete_doubts = GK_NEW(ctx, double, m->k);
  GK_TRY(ctx->status);
  const double rank = m->diagonal ? 1 : (double)m->d;
  /* Only the complete rows hold a full covariance open, and only they gain if it flattens. */
  const double complete = m->diagonal ? 1 : columns->complete;
  for (size_t c = 0; c < m->k; c++) {
    const double support = rows * (rules->family->shared ? 1 : m->weights[c]);
    bool spike = false;
    GK_TRY(is_spike(ctx, columns, rules, m, c, support > rank + 0.5, scratch, &spike));
    if (spikes) spikes[c] = spike;
    doubts[c] = doubt_in(support, spike, rank, rows);
    complete_doubts[c] = doubt_in(complete * support, spike, rank, complete * rows);
    *unearned += m->weights[c] * excess_optimism(support, rank) * (double)m->d / rank;
    if (doubts[c] < 1) *unearned += m->weights[c] * grid_excess(columns, m, c);
    /* A fee that a wild row can pay, and a row in a cluster's tail cannot. */
    if (complete_doubts[c] == 1 && spike) *unearned += (rank + 2) * log(rows) / rows;
  }
  GK_TRY(add_doubtful_gains(ctx, columns, rules, m, complete_doubts, complete, unearned));
  GK_TRY(add_doubtful_gains(ctx, columns, rules, m, doubts, 1 - complete, unearned));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

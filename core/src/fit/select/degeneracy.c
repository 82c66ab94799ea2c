#include "fit/select/degeneracy.h"

#include <math.h>

#include "base/memory.h"
#include "kernels/normal.h"
#include "linalg/linalg.h"
#include "model/algebra/merge.h"
#include "model/reduce/merge_cost.h"

/* At this multiple of the floor, an sd of 0.7 steps, a comb adds 1e-4 to a row's log density. */
static const double WIDE = 6;

/* With missing values, EM only creeps towards a flat direction, and stalls short of the floor. One
 * that has shrunk to this share of the component's own variances counts as flat. */
static const double STALLED_SHARE = 1e-9;

static double few_rows(const gk_rules *rules, const gk_mixture *m) {
  return gk_rank_of(rules, m) - 1 + GK_FEWEST_ROWS;
}

/* The rows behind component c's covariance. Each further mean uses one up. */
static double support_of(const gk_rules *rules, const gk_mixture *m, size_t c, double rows) {
  rows *= 1 - *m->noise;
  return rules->family->shared ? fmax(1, rows - (double)(m->k - 1)) : rows * m->weights[c];
}

/* The tighter of the whole mixture, which follows correlations, and the columns' widths, which
 * leave out the gaps between clusters. */
static gmmkl_status take_whole(gmmkl_context *ctx, const gk_columns *columns, const gk_rules *rules,
                               const gk_mixture *m, gk_mixture *typical) {
  const double *floors = gk_floors_of(rules->floors, 0);
  double log_det = 0;
  gk_component_copy(typical, 0, m, 0);
  for (size_t c = 1; c < m->k; c++)
    if (m->weights[c] > 0) gk_absorb(typical, 0, m, c);
  GK_TRY(gk_apply_floors(ctx, typical, 0, floors));
  for (size_t j = 0; j < m->d; j++) log_det += log(fmax(columns->variances[j], floors[j]));
  if (typical->log_dets[0] <= log_det) return GMMKL_OK;
  gk_zero(typical->covariances, m->cells);
  for (size_t j = 0; j < m->d; j++)
    typical->covariances[gk_variance_at(m, j)] = columns->variances[j];
  return gk_apply_floors(ctx, typical, 0, floors);
}

/* The component that holds the middle row, when all that have more than a few rows are sorted by
 * volume. If most rows are in smaller ones, the whole stands in. */
static gmmkl_status find_typical(gmmkl_context *ctx, const gk_columns *columns,
                                 const gk_rules *rules, const gk_mixture *m, double rows,
                                 gk_mixture *typical) {
  GK_TRY(gk_mixture_new(ctx, 1, m->d, m->diagonal, typical));
  const double least_share = few_rows(rules, m) / (rows * (1 - *m->noise));
  size_t middle = m->k;
  for (size_t c = 0; c < m->k; c++) {
    double no_larger = 0;
    for (size_t other = 0; other < m->k; other++)
      if (m->weights[other] >= least_share && m->log_dets[other] <= m->log_dets[c])
        no_larger += m->weights[other];
    if (no_larger > 0.499 && (middle == m->k || m->log_dets[c] < m->log_dets[middle])) middle = c;
  }
  if (middle == m->k) return take_whole(ctx, columns, rules, m, typical);
  gk_component_copy(typical, 0, m, middle);
  return gk_poll(ctx, (double)(m->k * m->k));
}

/* The logarithms of component c's variances along its principal axes, in the typical one's units.
 * `work` has two matrices. */
static gmmkl_status log_spectrum(gmmkl_context *ctx, const gk_mixture *m, size_t c,
                                 const gk_mixture *typical, double *work, double *logs) {
  const size_t d = m->d;
  if (!m->diagonal)
    GK_TRY(gk_congruence(ctx, typical->whiteners, gk_covariance(m, c), d, work + m->cells, work));
  if (!m->diagonal) GK_TRY(gk_eigen(ctx, work, d, logs));
  double rest = m->log_dets[c] - typical->log_dets[0];
  /* The least eigenvalues may be lost in rounding, but their product is known. */
  for (size_t j = d; j-- > 0;) {
    const double value = m->diagonal ? gk_covariance(m, c)[j] / typical->covariances[j] : logs[j];
    rest -= logs[j] = j > 0 && value > 0 ? log(value) : rest / (double)(j + 1);
  }
  return GMMKL_OK;
}

/* A Gaussian fitted to n rows is too narrow on average, by a log determinant that follows from the
 * Wishart distribution. For large n that is worth a constant per parameter, which BIC allows for;
 * as n nears the rank it doubles. With 100 variables, that would pay for cutting a cluster in two.
 */
static double optimism(double rows, double rank) {
  double log_det = 0;
  for (size_t j = 1; j <= (size_t)rank; j++) log_det += log1p(-(double)(j + 1) / rows);
  return -0.5 * rows * log_det;
}

/* Whether component c's mean is farther from every other component than one in `rows` of that one's
 * own rows would be, by Laurent and Massart's bound on the chi-square. `work` has d numbers. */
static bool stands_apart(const gk_mixture *m, size_t c, double rows, double *work) {
  const double d = (double)m->d, far = d + 2 * sqrt(d * log(rows)) + 2 * log(rows);
  for (size_t other = 0; other < m->k; other++)
    if (other != c && !(gk_squared_distance(m, other, gk_mean(m, c), far, work) > far))
      return false;
  return true;
}

/* Among many rows, EM can pick a few that lie close together by chance. A group that stands apart
 * was not picked, so its size is its own, and only its shape is measured against the typical. */
static void take_own_size(double *logs, size_t d) {
  double size = 0;
  for (size_t j = 0; j < d; j++) size += exp(logs[j]) / (double)d;
  for (size_t j = 0; size > 0 && size < 1 && j < d; j++) logs[j] -= log(size);
}

/* Per row. A prior worth one row of the typical covariance would keep a component with n spare rows
 * above an nth of it. What its rows would lose by being raised to that counts in full up to
 * gk_enough_rows(), and not at all from twice as many. */
static double small_sample_bias(const gk_rules *rules, const gk_mixture *m, const double *logs,
                                double rows) {
  const double enough = gk_enough_rows(gk_rank_of(rules, m)), rank = gk_rank_of(rules, m),
               least = fmax(rows, few_rows(rules, m));
  if (rows >= 2 * enough) return 0;
  double narrowness = 0;
  for (size_t j = 0; j < m->d; j++) {
    const double raised = fmax(0, -log(fmax(rows - rank, 1)) - logs[j]);
    narrowness += 0.5 * (raised + expm1(-raised));
  }
  if (rows > enough) return narrowness * (2 * enough - rows) / rows;
  return narrowness +
         (optimism(least, rank) - optimism(enough, rank)) / least * (double)m->d / rank;
}

/* In log density, at its mean. */
static double lead_over_noise(const gk_columns *columns, const gk_mixture *m, size_t c) {
  double lead = -0.5 * m->log_dets[c];
  for (size_t j = 0; j < m->d; j++)
    lead += log(columns->box[m->d + j] - columns->box[j]) - 0.5 * GK_LOG_2PI;
  return lead;
}

gmmkl_status gk_small_component_penalty(gmmkl_context *ctx, const gk_columns *columns,
                                        const gk_rules *rules, const gk_mixture *m, double rows,
                                        double *per_row) {
  *per_row = 0;
  rows *= columns->effective; /* or one heavy row would count as many */
  /* A full covariance can flatten onto the complete rows alone, and then only they gain. */
  const double complete = m->diagonal || rules->factors ? 1 : columns->complete;
  const gk_mark mark = gk_mark_now(ctx);
  gk_mixture typical = {0};
  double *logs = NULL;
  for (size_t c = 0; c < m->k && !rules->fixed.covariances; c++) {
    const double share = (1 - *m->noise) * m->weights[c], support = support_of(rules, m, c, rows);
    const bool few = complete * support < 2 * gk_enough_rows(gk_rank_of(rules, m));
    if (!few && rows * share >= GK_FEWEST_ROWS) continue;
    if (!logs) {
      logs = GK_NEW(ctx, double, m->d + 2 * m->cells);
      GK_TRY(find_typical(ctx, columns, rules, m, rows, &typical));
    }
    const bool group = rows * share >= GK_LEAST_GROUP && stands_apart(m, c, rows, logs);
    /* BIC's price for a component assumes many rows. Below four, each that is lacking costs as much
     * as a parameter. */
    if (!group)
      *per_row += fmax(0, GK_FEWEST_ROWS - rows * share) * 0.5 * log(fmax(rows, 1)) / rows;
    if (!few) continue;
    GK_TRY(log_spectrum(ctx, m, c, &typical, logs + m->d, logs));
    if (group) take_own_size(logs, m->d);
    double loss = fmax(small_sample_bias(rules, m, logs, support),
                       complete * small_sample_bias(rules, m, logs, complete * support));
    /* A few stray rows belong to the noise, and gain nothing by a component of their own. */
    if (rules->noise && rows * share < few_rows(rules, m))
      loss = fmax(loss, lead_over_noise(columns, m, c));
    *per_row += share * loss;
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

/* Whether component c is below `multiple` times the floors, or below `share` of its own variances,
 * in more directions than the data are flat in. */
static gmmkl_status is_below(gmmkl_context *ctx, const gk_mixture *m, size_t c,
                             const double *floors, double multiple, double share, size_t flat,
                             bool *below) {
  const gk_mark mark = gk_mark_now(ctx);
  double *halves = GK_NEW(ctx, double, m->d);
  GK_TRY(ctx->status);
  for (size_t j = 0; j < m->d; j++)
    halves[j] = fmax(multiple / 2 * floors[j], share * *gk_variance(m, c, j));
  size_t count = 0;
  GK_TRY(gk_count_floored(ctx, m, c, halves, &count));
  *below = count > flat;
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gk_is_narrow(gmmkl_context *ctx, const gk_columns *columns, const gk_rules *rules,
                          const gk_mixture *m, bool *narrow) {
  const size_t flat = gk_flat_directions(columns, rules->family->shape);
  *narrow = false;
  /* No component is wide beside two values, but a single one cannot pick between them. */
  for (size_t j = 0; m->k > 1 && j < m->d; j++) *narrow = *narrow || columns->each[j].ties.lone;
  for (size_t c = 0; columns->tied && !*narrow && c < m->k; c++)
    GK_TRY(is_below(ctx, m, c, gk_floors_of(rules->floors, c), WIDE, 0, flat, narrow));
  return GMMKL_OK;
}

size_t gk_point_mass_column(const gk_columns *columns, const double *floors, const gk_mixture *m,
                            size_t c) {
  for (size_t j = 0; j < m->d; j++) {
    const gk_ties *ties = &columns->each[j].ties;
    if (ties->count > 0 && *gk_variance(m, c, j) < 2 * floors[j] &&
        !gk_tie_at(ties, gk_mean(m, c)[j])->on_grid)
      return j;
  }
  return m->d;
}

/* A component that rests on the rounding is sound, if it has the rows to span the space. */
gmmkl_status gk_find_collapsed(gmmkl_context *ctx, const gk_columns *columns, const gk_rules *rules,
                               const gk_mixture *m, double rows, gk_collapse *collapsed) {
  const gk_shape shape = rules->family->shape;
  for (size_t c = 0; c < m->k; c++) {
    const double *floors = gk_floors_of(rules->floors, c);
    const bool spans =
        support_of(rules, m, c, rows * columns->effective) > gk_rank_of(rules, m) + 0.5;
    bool flat = false;
    collapsed[c] = GK_SOUND;
    if (rules->fixed.covariances) continue;
    GK_TRY(is_below(ctx, m, c, spans ? columns->least[shape] : floors, 2,
                    columns->complete < 1 ? STALLED_SHARE : 0, gk_flat_directions(columns, shape),
                    &flat));
    if (flat) collapsed[c] = GK_FLAT;
    if (spans && gk_point_mass_column(columns, floors, m, c) < m->d) collapsed[c] = GK_POINT_MASS;
  }
  return GMMKL_OK;
}

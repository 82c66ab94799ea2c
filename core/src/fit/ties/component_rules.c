#include "fit/ties/component_rules.h"

#include <math.h>

#include "base/memory.h"
#include "fit/em/posteriors.h"
#include "linalg/linalg.h"

gmmkl_status gk_row_floors_new(gmmkl_context *ctx, const gk_columns *columns, const gk_rows *rows,
                               double row_worth, gk_row_floors *row_floors) {
  *row_floors = (gk_row_floors){columns, rows, row_worth, GK_NEW(ctx, double *, columns->d)};
  for (size_t j = 0; row_floors->floors && j < columns->d; j++) {
    const gk_ties *ties = &columns->each[j].ties;
    if (ties->count == 0) continue;
    double *floors = row_floors->floors[j] = GK_NEW(ctx, double, rows->data.rows);
    GK_TRY(gk_poll(ctx, 40 * (double)rows->data.rows));
    for (size_t i = 0; floors && i < rows->data.rows; i++)
      if (!isnan(gk_value_at(rows, i, j)))
        floors[i] = gk_tie_at(ties, gk_value_at(rows, i, j))->floor;
  }
  return ctx->status;
}

/* Sums over each component's rows: k, and k x d over those that have the variable. */
typedef struct {
  double *rows, *seen, *floors;
} component_sums;

static void add_stretch(const gk_row_floors *t, gk_posteriors *p, component_sums *sums) {
  const size_t d = t->columns->d, k = p->m->k, count = p->count;
  const bool gaps = p->from + count > t->rows->complete;
  double present[GK_STRETCH_ROWS];
  for (size_t c = 0; c < k; c++) {
    const double total = gk_dot(p->each + c * count, p->weights, count);
    for (size_t i = 0; i < count; i++) p->each[c * count + i] *= p->weights[i];
    sums->rows[c] += total;
    for (size_t j = 0; !gaps && j < d; j++) sums->seen[c * d + j] += total;
  }
  for (size_t j = 0; j < d; j++) {
    for (size_t i = 0; gaps && i < count; i++)
      present[i] = !isnan(gk_value_at(t->rows, p->from + i, j));
    for (size_t c = 0; c < k; c++) {
      if (gaps) sums->seen[c * d + j] += gk_dot(p->each + c * count, present, count);
      if (t->floors[j])
        sums->floors[c * d + j] += gk_dot(p->each + c * count, t->floors[j] + p->from, count);
    }
  }
}

/* A shared covariance must clear the floors of every component, or one could sit on a wide tie. */
static void finish_floors(const gk_row_floors *t, const gk_rules *rules, component_sums *sums) {
  const size_t d = t->columns->d;
  for (size_t at = 0; at < rules->k * d; at++) {
    const double own = sums->seen[at] > 0 ? sums->floors[at] / sums->seen[at]
                                          : t->columns->each[at % d].ties.mean_floor;
    sums->floors[at] = fmax(t->columns->least[rules->family->shape][at % d], own);
    if (rules->family->shared) sums->floors[at % d] = fmax(sums->floors[at % d], sums->floors[at]);
  }
}

/* In `lent`, replaces the regression of variable j on the others by that of the components
 * together, each counted by its rows that have j. */
static gmmkl_status lend(gmmkl_context *ctx, const gk_mixture *m, const component_sums *sums,
                         size_t j, gk_mixture *pooled, double *lent) {
  const size_t d = m->d;
  double total = 0, *slopes = pooled->means;
  for (size_t c = 0; c < m->k; c++) total += sums->seen[c * d + j];
  gk_zero(pooled->covariances, m->cells);
  for (size_t c = 0; total > 0 && c < m->k; c++)
    gk_add_scaled(pooled->covariances, sums->seen[c * d + j] / total, gk_covariance(m, c),
                  m->cells);
  if (!gk_factorise(ctx, pooled, 0)) return ctx->status;
  if (m->diagonal) {
    lent[j] = pooled->covariances[j];
    return GMMKL_OK;
  }
  for (size_t i = 0; i < d; i++) slopes[i] = i == j;
  gk_solve_lower(pooled->factors, d, slopes);
  gk_solve_transposed(pooled->factors, d, slopes);
  const double residual = 1 / slopes[j];
  for (size_t i = 0; i < d; i++) slopes[i] *= i == j ? 0 : -residual;
  for (size_t i = 0; i < d; i++)
    if (i != j) lent[i * d + j] = lent[j * d + i] = gk_dot(lent + i * d, slopes, d);
  lent[j * (d + 1)] = residual + gk_dot(lent + j * d, slopes, d);
  return GMMKL_OK;
}

/* Only where gaps hide most of a component's rows; a component that is merely small is
 * penalised when fits are compared. */
static gmmkl_status borrow(gmmkl_context *ctx, const gk_row_floors *t, const gk_mixture *m,
                           const component_sums *sums, double row_weight, gk_rules *rules) {
  double *borrowed = GK_NEW(ctx, double, m->k);
  double *lent = gk_clone(ctx, m->covariances, m->k * m->cells, sizeof(double));
  gk_mixture pooled;
  GK_TRY(gk_mixture_new(ctx, 1, m->d, m->diagonal, &pooled));
  for (size_t c = 0; c < m->k; c++)
    for (size_t j = 0; j < m->d; j++) {
      const double seen = sums->seen[c * m->d + j],
                   lack = gk_enough_rows(gk_rank_of(rules, m)) - t->row_worth * seen;
      if (lack <= 0 || 2 * seen >= sums->rows[c]) continue;
      GK_TRY(lend(ctx, m, sums, j, &pooled, lent + c * m->cells));
      borrowed[c] = fmax(borrowed[c], lack * row_weight);
      rules->objective.borrowed = borrowed;
      rules->objective.lent = lent;
    }
  return GMMKL_OK;
}

gmmkl_status gk_set_component_rules(gmmkl_context *ctx, const gk_row_floors *row_floors,
                                    const gk_mixture *m, double row_weight, gk_rules *rules) {
  if (!gk_components_need_own_rules(row_floors)) return GMMKL_OK;
  double *numbers = GK_NEW(ctx, double, m->k * (2 * m->d + 1));
  GK_TRY(ctx->status);
  component_sums sums = {numbers, numbers + m->k, numbers + m->k * (m->d + 1)};
  const gk_mark mark = gk_mark_now(ctx);
  for (gk_posteriors p = {row_floors->rows, .m = m}; gk_next_posteriors(ctx, &p);)
    add_stretch(row_floors, &p, &sums);
  GK_TRY(ctx->status);
  gk_release(ctx, mark);
  finish_floors(row_floors, rules, &sums);
  rules->floors = (gk_floors){sums.floors, rules->family->shared ? 0 : m->d};
  if (m->k == 1 || rules->family->shared ||
      row_floors->rows->complete == row_floors->rows->data.rows)
    return GMMKL_OK;
  return borrow(ctx, row_floors, m, &sums, row_weight, rules);
}

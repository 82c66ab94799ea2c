#include "fit/report/result.h"

/* More rows than this are a tail or a group. */
enum { MOST_NAMED = 3 };

typedef struct {
  size_t column;
  double value, mean; /* the extreme, and the mean of its component */
  size_t count, rows[MOST_NAMED];
  double squares; /* about that mean, in rows of the data */
} suspects;

static size_t likeliest(const gk_mixture *m, size_t j, double value) {
  size_t best = 0;
  double most = -INFINITY;
  for (size_t c = 0; c < m->k; c++) {
    const double variance = *gk_variance(m, c, j), z = value - gk_mean(m, c)[j];
    const double term = log(m->weights[c]) - 0.5 * (log(variance) + z * z / variance);
    if (term <= most) continue;
    most = term;
    best = c;
  }
  return best;
}

/* The rows that are nearer to the extreme than to the mean. In pieces only the extreme is known. */
static void find_rows(const gk_driver *driver, suspects *found) {
  const gk_rows *rows = driver->rows;
  const double reach = found->value - found->mean,
               worth = gk_totals_size(&driver->totals) / driver->totals.weight_sum;
  found->squares = rows ? 0 : reach * reach;
  for (size_t i = 0; rows && i < rows->data.rows && found->count <= MOST_NAMED; i++) {
    const double value = gk_value_at(rows, i, found->column), z = value - found->mean;
    if (!(fabs(value - found->value) <= fabs(reach) / 2)) continue;
    if (found->count < MOST_NAMED) found->rows[found->count] = gk_position(&rows->data, i) + 1;
    found->count++;
    found->squares += worth * gk_weight_at(rows, i) * z * z;
  }
}

static void warn(gmmkl_context *ctx, const gk_driver *driver, const suspects *found, bool alone) {
  gk_text list = {""};
  for (size_t i = 0; i < found->count; i++)
    gk_list_add(&list, gk_print("%zu", found->rows[i]).text, i, found->count, "and");
  const bool one = found->count <= 1;
  gk_warn(ctx, "outlier", "%s%s, with %s%s in column %s, %s; check %s%s",
          found->count == 0 ? "a row"
          : one             ? "row "
                            : "rows ",
          list.text, one ? "" : "values out to ", gk_number(found->value).text,
          gk_variable(driver->variables.names, found->column).text,
          alone ? (one ? "has a component to itself" : "have a component to themselves")
          : one ? "makes most of a component's variance alone"
                : "make most of a component's variance alone",
          one ? "it" : "them",
          driver->plan->largest.noise
              ? ""
              : gk_print(", or set \"%s\"", gk_option_name(ctx, GK_NOISE)).text);
}

/* Among n Gaussian rows, one makes the share h of the variance with a chance of about
 * (1 - h)^(n / 2). More than the whole variance means that the component does not hold the rows. */
static bool check_extreme(gmmkl_context *ctx, const gk_driver *driver, const gk_candidate *chosen,
                          size_t j, double value) {
  const gk_mixture *m = &chosen->em.current;
  const size_t c = likeliest(m, j, value);
  const double n = gk_totals_size(&driver->totals) * (1 - *m->noise), own = n * m->weights[c];
  const double rows = chosen->rules.family->shared ? n : own,
               squares = rows * *gk_variance(m, c, j);
  suspects found = {j, value, .mean = gk_mean(m, c)[j]};
  const bool alone = own < 1.5 && n >= 10 && fabs(value - found.mean) <= 1e-9 * fabs(value);
  if (alone) found.mean = value;
  if (!alone && 2 * MOST_NAMED * pow(value - found.mean, 2) < squares) return false;
  find_rows(driver, &found);
  const double share = found.squares / squares, count = fmax(1, (double)found.count);
  const bool decides = share > 0.5 && share < 1.001 &&
                       (rows - count - 1) / 2 * log1p(-fmin(share, 0.999)) < -10 * count;
  if (found.count > MOST_NAMED || !(alone || decides)) return false;
  warn(ctx, driver, &found, alone);
  return true;
}

void gk_warn_of_wild_rows(gmmkl_context *ctx, const gk_driver *driver, const gk_candidate *chosen) {
  bool said = chosen->rules.fixed.covariances || !chosen->em.converged;
  for (size_t j = 0; !said && j < driver->totals.d; j++)
    said = !driver->columns->each[j].constant &&
           (check_extreme(ctx, driver, chosen, j, driver->totals.highest[j]) ||
            check_extreme(ctx, driver, chosen, j, driver->totals.lowest[j]));
}

/* The points at which one component of a one-dimensional mixture gives way to the next. */
#include <math.h>

#include "base/sort.h"
#include "base/table.h"
#include "base/text.h"
#include "gmmkl/distribution.h"
#include "model/distribution.h"

typedef struct {
  double mean, sd, log_peak, weight;
  size_t number; /* from 1 */
} bump;

/* Where b overtakes a: -Inf if b is always the likelier, and Inf if a is. In a's standard units u,
 * the log odds of b are (1 - r^2) u^2 / 2 + r q u + log(peak ratio) - q^2 / 2, with r the ratio of
 * the sds and q the gap in b's units. Only one of its roots rises. About one centre neither
 * component is below the other, and the heavier stands for both. */
static double overtaking(const bump *a, const bump *b) {
  const double q = (b->mean - a->mean) / b->sd, r = a->sd / b->sd;
  const double lead = 2 * (b->log_peak - a->log_peak) / q / q;
  if (!isfinite(lead)) return a->weight >= b->weight ? INFINITY : -INFINITY;
  const double discriminant = 1 - lead * (1 - r) * (1 + r);
  if (discriminant < 0) return r > 1 ? INFINITY : -INFINITY;
  return a->mean + a->sd * q * (1 - lead) / (r + sqrt(discriminant));
}

/* Keeps, in place, the bumps that lead between their two cuts, and gives their number. */
static size_t keep_largest(bump *bumps, size_t k, double *cuts) {
  size_t kept = 0;
  for (size_t c = 0; c < k; c++) {
    double cut = -INFINITY;
    while (kept > 0) {
      cut = overtaking(&bumps[kept - 1], &bumps[c]);
      if (cut > (kept > 1 ? cuts[kept - 2] : -INFINITY)) break;
      kept--;
    }
    if (cut == INFINITY) continue;
    if (kept > 0) cuts[kept - 1] = cut;
    bumps[kept++] = bumps[c];
  }
  return kept;
}

static void warn_of_hidden(gmmkl_context *ctx, const bool *leads, size_t k, size_t hidden) {
  gk_text list = {""};
  for (size_t c = 0, at = 0; c < k && at < 10; c++)
    if (!leads[c]) gk_list_add(&list, gk_print("%zu", c + 1).text, at++, hidden, "and");
  gk_warn(ctx, "hidden", "no cut borders component%s %s%s, since neighbours are likelier",
          gk_plural(hidden), list.text, hidden > 10 ? " and more" : "");
}

gmmkl_status gmmkl_cuts(gmmkl_context *ctx, const gmmkl_model *model, gmmkl_table *result) {
  gk_begin(ctx);
  gk_mixture m;
  GK_TRY(gk_prepare_line(ctx, model, &m));
  bump *bumps = GK_NEW(ctx, bump, m.k);
  bool *leads = GK_NEW(ctx, bool, m.k);
  double *cuts = GK_NEW(ctx, double, 2 * m.k);
  size_t *order = GK_NEW(ctx, size_t, m.k), count = 0;
  GK_TRY(gk_order(ctx, m.means, m.k, order));
  for (const size_t *c = order; c < order + m.k; c++)
    if (m.weights[*c] > 0)
      bumps[count++] = (bump){m.means[*c], m.factors[*c], m.log_peaks[*c], m.weights[*c], *c + 1};
  count = keep_largest(bumps, count, cuts);
  double *numbers = cuts + m.k;
  for (size_t i = 0; i < count; i++) {
    numbers[i] = (double)bumps[i].number;
    leads[bumps[i].number - 1] = true;
  }
  if (count < m.k) warn_of_hidden(ctx, leads, m.k, m.k - count);
  const gmmkl_column columns[] = {
      {"cut", .numbers = cuts}, {"below", .numbers = numbers}, {"above", .numbers = numbers + 1}};
  return gk_table_new(ctx, count - 1, columns, GK_COUNT(columns), result);
}

/* A test's statistic over the permutations, and the value that was observed. */
#include "picture/histogram.h"
#include "report/page.h"
#include "report/stored.h"

gmmkl_status gmmkl_draw_test(gmmkl_context *ctx, const gmmkl_node *result, gmmkl_picture *picture) {
  gk_begin(ctx);
  gk_stored_test test;
  GK_TRY(gk_read_test(ctx, result, &test));
  const size_t count = gk_count_of(test.null);
  double *null = GK_NEW(ctx, double, count);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < count; i++) null[i] = gk_number_of(gk_item_of(test.null, i));
  gk_lattice lattice;
  GK_TRY(gk_find_lattice(ctx, null, count, &lattice));
  gk_range x = lattice.range, y = {0, 1};
  gk_widen(&x, &test.statistic, 1);
  if (x.low > x.high) x = (gk_range){0, 1};
  const gk_bins bins = gk_choose_bins(lattice, 1, gk_padded(x));
  const gmmkl_data data = {.rows = count, .d = 1, .columns = (const double *const[]){null}};
  gk_path bars;
  GK_TRY(gk_histogram(ctx, &data, 0, NULL, bins, &bars));
  for (size_t i = 0; i < bars.count; i++) bars.y[i] *= (double)lattice.count * bins.width;
  gk_widen(&x, bars.x, bars.count);
  gk_widen(&y, bars.y, bars.count);

  const bool score = !*test.measure || strcmp(test.measure, "score") == 0;
  const gk_text xlab = gk_print("Divergence (%s)", test.measure);
  gk_canvas canvas = {.ctx = ctx};
  gk_panel *panel = gk_add_panel(&canvas, score ? "Score statistic" : xlab.text, "Permutations");
  panel->x = gk_padded(x);
  panel->y.high = 1.06 * y.high;
  const gk_style area = {"area", 1, .tint = 0.55}, line = {"line", 2, 1, .size = 2};
  const double observed[] = {test.statistic, test.statistic};
  GK_TRY(gk_add_layer(&canvas, 1, area, bars));
  GK_TRY(gk_add_shape(&canvas, 1, line, 2, observed, (double[]){y.low, y.high}));
  const gk_text counted = gk_print("%s permutation%s", gk_count_text((double)count).text,
                                   gk_plural(count)),
                found = gk_print("Observed, %s (p = %s)", gk_significant(test.statistic, 3).text,
                                 gk_p_text(test.p_value).text);
  GK_TRY(gk_add_key(&canvas, area, counted.text));
  GK_TRY(gk_add_key(&canvas, line, found.text));
  return gk_publish_picture(&canvas, picture);
}

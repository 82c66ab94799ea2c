#include "support/studies.h"

#include <math.h>

#include "base/text.h"

const gmmkl_options *job_options(gmmkl_context *ctx, gmmkl_job job, const setting *settings) {
  gmmkl_options *options = NULL;
  assert_ok(ctx, gmmkl_options_new(ctx, job, &options));
  assert_ok(ctx, gmmkl_set_number(ctx, options, "seed", 1));
  for (; settings->name; settings++)
    assert_ok(ctx, gmmkl_set(ctx, options, settings->name, settings->value));
  return options;
}

sheet normal_sheet(gmmkl_context *ctx, uint64_t seed, size_t rows, size_t d) {
  double *cluster = GK_NEW(ctx, double, d + 2);
  cluster[0] = (double)rows;
  cluster[1] = 1;
  return make_clusters(ctx, seed, 1, d, cluster);
}

gmmkl_labels label_stretches(gmmkl_context *ctx, size_t count, const size_t *sizes,
                             const size_t *codes) {
  size_t rows = 0, most = 0;
  for (size_t i = 0; i < count; i++) rows += sizes[i];
  double *membership = GK_NEW(ctx, double, rows);
  for (size_t i = 0, at = 0; i < count; i++) {
    const size_t code = codes ? codes[i] : i + 1;
    most = gk_max(most, code);
    for (size_t row = 0; row < sizes[i]; row++) membership[at++] = (double)code;
  }
  const char **names = GK_NEW(ctx, const char *, most);
  for (size_t i = 0; i < most; i++) names[i] = gk_clone(ctx, gk_print("%zu", i + 1).text, 24, 1);
  return (gmmkl_labels){"labels", *ARRAY(membership, rows), {GMMKL_WORDS, most, .words = names}};
}

void assert_uniform_p(gmmkl_context *ctx, size_t runs,
                      double (*p_value)(gmmkl_context *ctx, uint64_t seed)) {
  const double n = (double)runs;
  double mean = 0, rejected = 0;
  for (uint64_t run = 0; run < runs; run++) {
    const gk_mark mark = gk_mark_now(ctx);
    const double p = p_value(ctx, run);
    mean += p / n;
    rejected += p < 0.15 ? 1 / n : 0;
    gk_release(ctx, mark);
  }
  assert_near(mean, 0.55, 3.3 * 0.287 / sqrt(n));
  assert_near(rejected, 0.1, 3.3 * 0.3 / sqrt(n));
}

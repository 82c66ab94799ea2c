/* Every option: its jobs, spellings, range and default. */
#include <float.h>
#include <string.h>

#include "base/options.h"

#define JOB_BIT(constant, name) constant = 1U << GMMKL_JOB_##constant,
enum { GMMKL_JOBS(JOB_BIT) COMPARING = KL | DIVERGENCE | DIST | TEST | EXPLAIN };

enum {
  LONG = FIT | COMPARING | COMPARE | LRT | ENTROPY | MI | GRADIENT,
  RANDOM = LONG | SAMPLE | IMPUTE
};

gmmkl_job gmmkl_job_named(const char *name) {
#define JOB_NAME(constant, name) name,
  static const char *const names[] = {GMMKL_JOBS(JOB_NAME)};
  size_t job = 0;
  while (job < GMMKL_JOB_COUNT && strcmp(names[job], name) != 0) job++;
  return (gmmkl_job)job;
}

// clang-format off
#define NUMBER(x) .fallback = {GMMKL_NUMBERS, 1, .numbers = (const double[]){x}}
#define WORD(x) .fallback = {GMMKL_WORDS, 1, .words = (const char *const[]){x}}
#define CHOICES(...) .choices = (const char *const[]){__VA_ARGS__, NULL}

static const gk_option_row rows[] = {
  {GK_K, FIT, "k", "K", GK_WHOLE, .several = true, .least = 1, .most = GMMKL_MAX_COMPONENTS},
  {GK_COVARIANCE, FIT, "covariance", "CovarianceType", GK_WORD, .several = true,
   CHOICES("EII", "VII", "EEI", "VEI", "EVI", "VVI", "EEE", "VEE", "EVE", "VVE", "EEV", "VEV",
           "EVV", "VVV", "EEF", "VVF", "E", "V", "auto", "full", "diagonal", "spherical", "factor")},
  {GK_FACTORS, FIT, "factors", "Factors", GK_WHOLE, .least = 1, .most = GMMKL_MAX_FULL_VARIABLES},
  {GK_SHARED, FIT, "shared", "SharedCovariance", GK_FLAG, .several = true, NUMBER(0)},
  {GK_NOISE, FIT, "noise", "Noise", GK_FLAG, NUMBER(0)},
  {GK_PRIOR, FIT, "prior", "Prior", GK_REAL, .most = 1e15, NUMBER(0)},
  {GK_RELEVANCE, ADAPT, "relevance", "Relevance", GK_REAL, .most = 1e15, NUMBER(16)},
  {GK_MEMORY, ADAPT, "memory", "Memory", GK_REAL, .least = 1, .most = 1e15},
  {GK_UPDATE, ADAPT, "update", "Update", GK_WORD, .several = true,
   CHOICES("weights", "means", "covariances"), WORD("means")},
  {GK_START, FIT, "start", "Start", .type = GK_ANY},
  {GK_LABELS, FIT, "labels", "Labels", .type = GK_ANY},
  {GK_NSTART, FIT, "nstart", "Replicates", GK_WHOLE, .least = 1, .most = 1e5},
  {GK_MAX_ITER, FIT, "max_iter", "MaxIter", GK_WHOLE, .most = 1e9, NUMBER(2000)},
  {GK_TOL, FIT, "tol", "TolFun", GK_REAL, .most = DBL_MAX, NUMBER(1e-10)},
  {GK_RIDGE, FIT, "ridge", "RegularizationValue", GK_REAL, .most = 1e300, NUMBER(0)},
  {GK_WEIGHTS, FIT | ADAPT | MI, "weights", "Weights", .type = GK_ANY},
  {GK_WEIGHT_TYPE, FIT | ADAPT | MI, "weight_type", "WeightType", GK_WORD,
   CHOICES("counts", "sampling")},
  {GK_FIXED, FIT, "fixed", "Fixed", GK_WORD, .several = true,
   CHOICES("weights", "means", "covariances")},
  {GK_RESOLUTION, FIT, "resolution", "Resolution", GK_REAL, .several = true, .most = 1e150},
  {GK_CRITERION, FIT, "criterion", "Criterion", GK_WORD, CHOICES("bic", "aic", "icl"), WORD("bic")},
  {GK_DISPLAY, FIT, NULL, "Display", GK_WORD, CHOICES("off", "final", "iter")},

  {GK_MEASURE, DIVERGENCE, "measure", "Measure", GK_WORD, WORD("kl")},
  {GK_MEASURE, DIST, "measure", "Measure", GK_WORD, WORD("jeffreys")},
  {GK_METHOD, KL | DIVERGENCE, "method", "Method", GK_WORD, .several = true, WORD("auto")},
  {GK_METHOD, DIST | TEST, "method", "Method", GK_WORD, WORD("auto")},
  {GK_DRAWS, COMPARING | ENTROPY | MI | GRADIENT, "n", "NumDraws", GK_WHOLE, .least = 1,
   .most = GMMKL_MAX_DRAWS},
  {GK_TOL, KL | DIVERGENCE | EXPLAIN | ENTROPY | MI, "tol", "Tol", GK_REAL, .most = DBL_MAX,
   NUMBER(1e-3)},
  {GK_TOL, DIST | TEST, "tol", "Tol", GK_REAL, .most = DBL_MAX, NUMBER(1e-2)},
  {GK_TOL, GRADIENT, "tol", "Tol", GK_REAL, .most = DBL_MAX},
  {GK_WRT, GRADIENT, "wrt", "Wrt", GK_WORD, CHOICES("f", "g"), WORD("g")},
  {GK_DETAILS, KL | DIVERGENCE | ENTROPY | MI, "details", "Details", GK_FLAG, NUMBER(0)},
  {GK_BY, EXPLAIN, "by", "By", GK_WORD, CHOICES("variable", "component"), WORD("variable")},
  {GK_MEASURE, TEST, "measure", "Measure", GK_WORD, WORD("score")},
  {GK_PERMUTATIONS, TEST, "B", "NumPermutations", GK_WHOLE, .least = 1, .most = 1e6},
  {GK_PERMUTATIONS, COMPARE, "B", "NumPermutations", GK_WHOLE, .least = 1, .most = 1e6,
   NUMBER(999)},
  {GK_GIVEN, TEST | COMPARE, "given", "Given", .type = GK_ANY},
  {GK_SERIAL, TEST | COMPARE | MI, "serial", "Serial", .type = GK_FLAG},
  {GK_REFERENCE, COMPARE, "reference", "Reference", .type = GK_ANY},
  {GK_BOOTSTRAPS, LRT, "B", "NumBootstraps", GK_WHOLE, .least = 1, .most = 1e6, NUMBER(199)},
  {GK_LEVEL, COMPARE | CONFINT | MI, "level", "Level", GK_REAL, .least = 0.5, .most = 0.9999,
   NUMBER(0.95)},
  {GK_COMPLETIONS, IMPUTE, "draws", "NumDraws", GK_WHOLE, .most = 1e5, NUMBER(0)},
  {GK_GAP_COVARIANCES, IMPUTE, "covariances", NULL, GK_FLAG, NUMBER(0)},
  {GK_METHOD, REDUCE, "method", "Method", GK_WORD, CHOICES("merge", "kl"), WORD("merge")},
  {GK_PRUNE, REDUCE, "prune", "Prune", GK_REAL, .most = 1, NUMBER(0)},
  {GK_WITHIN, REDUCE, "within", "Within", GK_REAL, .most = 1e150},
  {GK_SEED, RANDOM, "seed", "Seed", GK_WHOLE, .least = -0x1p53, .most = 0x1p53},
  {GK_THREADS, RANDOM | DENSITY | ADAPT | CONFINT | OUTLIER | REDUCE, "threads", "Threads",
   GK_WHOLE, .least = 1, .most = 4096},
  {GK_PROGRESS, LONG, "progress", "Progress", .type = GK_FLAG},
};
// clang-format on

const gk_option_row *gk_option_row_after(gmmkl_job job, const gk_option_row *previous) {
  for (const gk_option_row *row = previous ? previous + 1 : rows; row < rows + GK_COUNT(rows);
       row++)
    if (row->jobs & (1U << job)) return row;
  return NULL;
}

const char *gk_option_name(const gmmkl_context *ctx, gk_option id) {
  return gk_option_name_in(ctx, GMMKL_JOB_FIT, id);
}

const char *gk_option_name_in(const gmmkl_context *ctx, gmmkl_job job, gk_option id) {
  const gk_option_row *row = NULL;
  for (const gk_option_row *at = rows; at < rows + GK_COUNT(rows); at++)
    if (at->id == id && (!row || at->jobs & (1U << job))) row = at;
  return ctx->host.spelling == GMMKL_SPELL_R ? row->r_name : row->matlab_name;
}

bool gmmkl_option_at(gmmkl_job job, size_t index, gmmkl_option_info *info) {
  const gk_option_row *row = gk_option_row_after(job, NULL);
  for (; row && index > 0; index--) row = gk_option_row_after(job, row);
  if (row) *info = (gmmkl_option_info){row->r_name, row->matlab_name, row->fallback};
  return row != NULL;
}

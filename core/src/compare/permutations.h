/* Many statistics of the units' sums, tested together by permutation. */
#ifndef GK_PERMUTATIONS_H
#define GK_PERMUTATIONS_H

#include "compare/unit_sums.h"

/* A probe is a run of lines, and gives one statistic. So do all the probes of a block together,
 * and so does the line of a block that differs most. */
typedef struct {
  const double *values;
  size_t lines;
  gk_block_kind block; /* GK_BLOCK_KINDS for none */
} gk_probe;

static inline bool gk_has_peak(gk_block_kind kind) {
  return kind == GK_SCORES || kind == GK_SPREADS || kind == GK_STRETCH || kind == GK_LEVELS ||
         kind == GK_PRODUCTS || kind == GK_SHARES;
}

static inline size_t gk_sum_of_block(gk_block_kind kind) { return kind; }
static inline size_t gk_peak_of_block(gk_block_kind kind) { return (size_t)GK_BLOCK_KINDS + kind; }
static inline size_t gk_of_probe(size_t probe) { return 2 * (size_t)GK_BLOCK_KINDS + probe; }

/* Hypotheses whose p-values allow for each other. Each has the statistics of some members. */
typedef struct {
  size_t count, member_count;
  struct gk_member {
    size_t hypothesis, statistic;
    double weight;
  } * members;
  bool joint; /* they add up to one test, instead of the strongest alone */
  /* Results: for each hypothesis, for the family, and for the family in each permutation. */
  double *statistics, *p_adjusted, statistic, p_value, *null;
} gk_hypotheses;

typedef struct {
  const gk_units *units;
  const double *masses;
  size_t probe_count, family_count;
  const gk_probe *probes; /* the first holds the regressors that were taken out of the others */
  gk_hypotheses *families;
  uint64_t seed;
  bool alike; /* the groups' units are, under the null, so that their variances may be pooled */
  /* Two series may share a population and still differ in their memories. Their stretches then
   * cannot be exchanged, so each keeps its group and gets a random sign. This is each pool row's
   * stretch, or NULL. */
  const uint32_t *stretches;
  double unseen; /* the observed groups have so many times the variance that they show */
} gk_permuting;

/* With no more ways to assign the units than were asked for, it takes each once. */
static inline size_t gk_permutations_of(const gk_units *units, size_t asked) {
  return units->ways <= (double)asked ? (size_t)units->ways : asked;
}

/* Split 0 is the observed one, and the permutations follow. */
void gk_assign_split(const gk_units *units, uint64_t seed, size_t asked, size_t split,
                     uint32_t *groups);

/* The share of assignments, the observed one among them, that reach `least`. */
double gk_p_value(double least, const double *null, size_t count, bool enumerated);

/* It calls gk_share(). */
gmmkl_status gk_permute(gmmkl_context *ctx, gk_permuting *test, size_t asked);

#endif

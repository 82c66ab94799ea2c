/* Random streams: Vigna's SplitMix64, whose state is one counter, so that a stream costs nothing to
 * start. */
#ifndef GK_RANDOM_H
#define GK_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint64_t state;
} gk_random;

#define GK_RANDOM_STEP UINT64_C(0x9E3779B97F4A7C15)

static inline uint64_t gk_random_bits(gk_random *random) {
  uint64_t bits = random->state += GK_RANDOM_STEP;
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31U);
}

/* The seed of child number `index`. Children of children give a tree of unrelated seeds. */
static inline uint64_t gk_child_seed(uint64_t seed, uint64_t index) {
  gk_random parent = {seed};
  gk_random child = {gk_random_bits(&parent) ^ (index * 0xD1342543DE82EF95U)};
  return gk_random_bits(&child);
}

static inline gk_random gk_random_stream(uint64_t seed, uint64_t index) {
  return (gk_random){gk_child_seed(seed, index)};
}

/* Strictly between 0 and 1, and symmetric about a half. */
static inline double gk_uniform(gk_random *random) {
  return ((double)(int64_t)(gk_random_bits(random) >> 12U) + 0.5) * 0x1p-52;
}

static inline size_t gk_random_below(gk_random *random, size_t count) {
  return (size_t)(gk_random_bits(random) % count);
}

/* Picks a position by the running sums of chances; never one whose chance is 0, if any is not. */
static inline size_t gk_random_pick(gk_random *random, const double *cumulative, size_t count) {
  const double target = gk_uniform(random) * cumulative[count - 1];
  size_t low = 0;
  for (size_t span = count; span > 1; span -= span / 2)
    low += cumulative[low + span / 2 - 1] < target ? span / 2 : 0;
  return low;
}

/* Fills `order` with 0 to count - 1 in random order. */
static inline void gk_shuffle(gk_random *random, size_t count, size_t *order) {
  for (size_t i = 0; i < count; i++) {
    const size_t other = gk_random_below(random, i + 1);
    order[i] = order[other];
    order[other] = i;
  }
}

#endif

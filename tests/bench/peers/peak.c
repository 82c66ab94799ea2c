/* Prints the processor's peak rate of fused multiply-adds on all threads, in GFLOP/s. */
#include <omp.h>
#include <stdio.h>

#if defined(__AVX512F__)
enum { LANES = 8 };
#elif defined(__AVX__)
enum { LANES = 4 };
#else
enum { LANES = 2 };
#endif
enum { CHAINS = 12, STEPS = 20000000, TRIES = 7 };
typedef double vec __attribute__((vector_size(LANES * sizeof(double))));

static double run_chains(double start) {
  vec chain[CHAINS], sum = {0};
  for (int c = 0; c < CHAINS; c++) chain[c] = sum + (start + c);
  for (int step = 0; step < STEPS; step++) {
#pragma GCC unroll 12
    for (int c = 0; c < CHAINS; c++) chain[c] = chain[c] * 0.999 + 0.001;
  }
  for (int c = 0; c < CHAINS; c++) sum += chain[c];
  return sum[0];
}

int main(void) {
  double best = 0, sum = 0;
  for (int attempt = 0; attempt < TRIES; attempt++) {
    const double began = omp_get_wtime();
#pragma omp parallel reduction(+ : sum)
    sum += run_chains(began);
    const double operations = 2.0 * LANES * CHAINS * STEPS * omp_get_max_threads();
    const double rate = operations / (omp_get_wtime() - began) / 1e9;
    best = rate > best ? rate : best;
  }
  printf("%g\n", best);
  return sum == 0; /* a use, so that the loop stays */
}

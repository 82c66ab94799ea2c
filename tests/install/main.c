#include <gmmkl.h>
#include <stdio.h>

int main(void) {
  const double one[] = {1}, zero[] = {0}, four[] = {4};
  const gmmkl_model f = {.k = 1, .d = 1, .weights = one, .means = zero, .covariances = one};
  const gmmkl_model g = {.k = 1, .d = 1, .weights = one, .means = zero, .covariances = four};
  gmmkl_context *ctx = gmmkl_context_new(NULL);
  gmmkl_estimates kl;
  if (!ctx || gmmkl_kl(ctx, &f, &g, NULL, &kl) != GMMKL_OK) return 1;
  printf("%.6f\n", kl.estimates[0].estimate);
  gmmkl_context_free(ctx);
}

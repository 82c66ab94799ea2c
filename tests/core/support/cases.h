/* The files of tests/cases. What is read lives in the context. */
#ifndef TEST_CASES_H
#define TEST_CASES_H

#include "gmmkl.h"

typedef struct {
  const char *name;
  gmmkl_model f, g;
  double kl, kl_se, va, product, matched, min, gaussian, durrieu_lower, durrieu_upper, cs;
} kl_case;

const kl_case *read_kl_cases(gmmkl_context *ctx, size_t *count);

gmmkl_data read_em_sample(gmmkl_context *ctx);

#endif

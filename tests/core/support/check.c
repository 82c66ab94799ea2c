#include "support/check.h"

#include <math.h>
#include <string.h>

int open_context(void **state) {
  *state = gmmkl_context_new(NULL);
  return *state ? 0 : -1;
}

int close_context(void **state) {
  gmmkl_context_free(*state);
  return 0;
}

void check_near(long double got, long double want, long double absolute, long double relative,
                const char *file, int line) {
  const long double within = absolute + relative * fabsl(want);
  if (got == want || (isfinite(want) && fabsl(got - want) <= within)) return;
  print_error("got %.17Lg, want %.17Lg within %.3Lg\n", got, want, within);
  _fail(file, line);
}

void check_all_near(const double *got, const double *want, size_t count, double within,
                    const char *file, int line) {
  for (size_t i = 0; i < count; i++) check_near(got[i], want[i], within, 0, file, line);
}

void check_status(const gmmkl_context *ctx, gmmkl_status got, gmmkl_status want, const char *text,
                  const char *file, int line) {
  if (got == want && strstr(gmmkl_message(ctx), text)) return;
  print_error("got status %s (%s), want %s (%s)\n", gmmkl_status_name(got), gmmkl_message(ctx),
              gmmkl_status_name(want), text);
  _fail(file, line);
}

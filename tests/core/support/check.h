/* cmocka, and the assertions that the core's tests share. */
#ifndef TEST_CHECK_H
#define TEST_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/memory.h"
#include "gmmkl.h"

/* A test whose `*state` is a fresh context. */
#define TEST(name) cmocka_unit_test_setup_teardown(name, open_context, close_context)
int open_context(void **state);
int close_context(void **state);

/* Within an absolute distance, or one relative to `want`. Equal infinities pass, and NaN never. */
#define assert_near(got, want, within) check_near((got), (want), (within), 0, __FILE__, __LINE__)
#define assert_close(got, want, within) check_near((got), (want), 0, (within), __FILE__, __LINE__)
void check_near(long double got, long double want, long double absolute, long double relative,
                const char *file, int line);

#define assert_all_near(got, want, count, within)                                                  \
  check_all_near((got), (want), (count), (within), __FILE__, __LINE__)
void check_all_near(const double *got, const double *want, size_t count, double within,
                    const char *file, int line);

/* The call gives `status`, with `text` somewhere in the message. */
#define assert_refused(ctx, call, status, text)                                                    \
  check_status((ctx), (call), (status), (text), __FILE__, __LINE__)
#define assert_ok(ctx, call) assert_refused(ctx, call, GMMKL_OK, "")
void check_status(const gmmkl_context *ctx, gmmkl_status got, gmmkl_status want, const char *text,
                  const char *file, int line);

/* Pointers to values that live as long as the enclosing block. */
#define NUMBERS(...)                                                                               \
  (&(const gmmkl_value){.kind = GMMKL_NUMBERS,                                                     \
                        .count = GK_COUNT(((const double[]){__VA_ARGS__})),                        \
                        .numbers = (const double[]){__VA_ARGS__}})
#define WORDS(...)                                                                                 \
  (&(const gmmkl_value){.kind = GMMKL_WORDS,                                                       \
                        .count = GK_COUNT(((const char *const[]){__VA_ARGS__})),                   \
                        .words = (const char *const[]){__VA_ARGS__}})

#endif

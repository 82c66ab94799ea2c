/* Making data to fit, and fitting it, in few words. */
#ifndef TEST_FITS_H
#define TEST_FITS_H

#include "gmmkl.h"
#include "support/check.h"
#include "support/models.h"

typedef struct {
  const char *name;
  const gmmkl_value *value;
} setting;

/* Options for a fit, with a seed of 1 unless one is set: SET(ctx, {"k", NUMBERS(3)}). */
#define SET(ctx, ...) fit_options((ctx), (const setting[]){__VA_ARGS__, {NULL, NULL}})
const gmmkl_options *fit_options(gmmkl_context *ctx, const setting *settings);

#define MODEL(pointer) (&(const gmmkl_value){.kind = GMMKL_MODEL, .model = (pointer)})
#define ARRAY(pointer, length)                                                                     \
  (&(const gmmkl_value){.kind = GMMKL_NUMBERS, .count = (length), .numbers = (pointer)})

const gmmkl_fit *must_fit(gmmkl_context *ctx, const gmmkl_data *data, const gmmkl_options *options);

/* Data that a test can change. */
typedef struct {
  gmmkl_data data;
  double **columns;
} sheet;

sheet new_sheet(gmmkl_context *ctx, size_t rows, size_t d);

/* A copy, with `extra` columns of zeros. */
sheet copy_sheet(gmmkl_context *ctx, const gmmkl_data *data, size_t extra);

/* Round clusters, one after another. Each has a row in `table`: its size, its sd, and its d means.
 */
sheet make_clusters(gmmkl_context *ctx, uint64_t seed, size_t k, size_t d, const double *table);

/* Whether the context holds a warning of that kind, with `text` in it. */
bool warned(const gmmkl_context *ctx, const char *kind, const char *text);

void assert_same_model(const gmmkl_model *got, const gmmkl_model *want, double within);

#endif

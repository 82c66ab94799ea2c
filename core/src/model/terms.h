/* The log terms and posteriors of a block of rows, which may be incomplete. */
#ifndef GK_TERMS_H
#define GK_TERMS_H

#include "model/gaps.h"

typedef struct {
  const gk_mixture *m;
  const gmmkl_data *data; /* its columns are the mixture's variables */
  size_t classes;         /* k, or k + 1 if the noise counts, which then comes last */
  size_t from, count;     /* the rows now loaded */
  bool complete;          /* whether they are surely finite; if not, `gaps` describes them */
  double *x, *terms, *scratch;
  gk_gaps *gaps; /* these two are made when a missing value turns up */
  double *precisions;
} gk_terms;

/* `noisy` counts the mixture's noise. */
gmmkl_status gk_terms_new(gmmkl_context *ctx, const gk_mixture *m, bool noisy,
                          const gmmkl_data *data, gk_terms *block);

/* Loads the rows from `from` on. It allocates at the first gap that it meets. */
gmmkl_status gk_load_terms(gmmkl_context *ctx, gk_terms *block, size_t from);

typedef gmmkl_status (*gk_block_visitor)(gmmkl_context *ctx, gk_terms *block, void *shared);

/* Loads each block of rows, and visits it, in parallel. */
gmmkl_status gk_visit_blocks(gmmkl_context *ctx, const gk_mixture *m, bool noisy,
                             const gmmkl_data *data, gk_block_visitor visit, void *shared);

/* Writes the log terms. With noise, their sum is the density over 1 - noise. */
gmmkl_status gk_find_terms(gmmkl_context *ctx, gk_terms *block);

/* From those, writes each row's likeliest component, from 1, or 0 for the noise. Like the next, it
 * refuses a row that is infinitely far from every class. */
gmmkl_status gk_find_labels(gmmkl_context *ctx, const gk_terms *block, double *out);

/* Turns the log terms into posteriors. */
gmmkl_status gk_find_posteriors(gmmkl_context *ctx, gk_terms *block);

/* Names the row's infinite value, or says that it is too far from every `what`. */
gmmkl_status gk_refuse_distant_row(gmmkl_context *ctx, const gmmkl_data *data, size_t row,
                                   const char *what);

#endif

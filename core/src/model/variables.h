/* Picking variables, and matching them by name. */
#ifndef GK_VARIABLES_H
#define GK_VARIABLES_H

#include "base/text.h"

/* The variables of a model, or the columns of data. */
typedef struct {
  size_t count;
  const char *const *names; /* or NULL */
  const char *label;        /* or NULL, for "the model" */
  bool tentative;
} gk_variables;

static inline gk_variables gk_variables_of(const gmmkl_model *model) {
  return (gk_variables){model->d, model->names, model->label, model->tentative_names};
}

/* For a message: `"a", "b" and "c"`, or the first of many. */
gk_text gk_list_names(gk_variables variables);

/* Gives the position in `offered` of each variable of `wanted`, or NULL if they stand in the same
 * order. Names decide if all of `wanted` has distinct ones and `offered` has any; then, with
 * `extras`, `offered` may hold more. Otherwise the counts must agree. */
gmmkl_status gk_match_variables(gmmkl_context *ctx, gk_variables wanted, gk_variables offered,
                                bool extras, const size_t **positions);

/* The marginal over `count` distinct positions, in that order, with all else that the model has. */
gmmkl_status gk_pick_variables(gmmkl_context *ctx, const gmmkl_model *model,
                               const size_t *positions, size_t count, gmmkl_model *result);

/* `model`, with its variables in the order of `reference`. */
gmmkl_status gk_align(gmmkl_context *ctx, gk_variables reference, const gmmkl_model *model,
                      gmmkl_model *aligned);

/* Reads a user's names or numbers as `choice->count` distinct positions. */
gmmkl_status gk_find_variables(gmmkl_context *ctx, gk_variables among, const char *argument,
                               const gmmkl_value *choice, const size_t **positions);

/* The positions of a's variables and then of b's, which are by default all the others. */
gmmkl_status gk_find_two_sets(gmmkl_context *ctx, gk_variables among, const gmmkl_value *a,
                              const gmmkl_value *b, size_t *positions, size_t *counts);

#endif

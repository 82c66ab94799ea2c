/* The call that fits rows, whole or by group, and the test of the number of components. */
#include <stdio.h>

#include "bridge/call.h"

enum { ROWS, BY };

/* What Octave's option "Display" prints. */
static gmmkl_status display(gk_call *call, const gmmkl_fit *fits, size_t count) {
  enum { OFF, FINAL, ITER, LINE = 80 };
  if (!gk_given(call->options, GK_DISPLAY)) return GMMKL_OK;
  const size_t level = gk_option_choice(call->options, GK_DISPLAY, 0);
  size_t lines = count;
  for (size_t f = 0; level == ITER && f < count; f++) lines += fits[f].iterations + 1;
  char *next = GK_NEW(call->ctx, char, LINE * lines + 1);
  GK_TRY(call->ctx->status);
  call->result.printout = next;
  for (const gmmkl_fit *fit = fits; level >= FINAL && fit < fits + count; fit++) {
    for (size_t i = 0; level == ITER && i <= fit->iterations; i++)
      next += snprintf(next, LINE, "iteration %zu, log-likelihood %.10g\n", i, fit->trace[i]);
    next += snprintf(next, LINE, "%zu iterations, log-likelihood %.10g\n", fit->iterations,
                     fit->loglik);
  }
  return GMMKL_OK;
}

static gmmkl_status fit_groups(gk_call *call) {
  const gk_argument *in = call->in;
  if (!in[ROWS].data)
    return gk_fail(call->ctx, GMMKL_BAD_ARGUMENT,
                   "\"%s\" needs data in memory; fit each group's pieces in turn", in[BY].label);
  const gmmkl_value *names = &in[BY].labels->names;
  const gmmkl_fit *fits = NULL;
  GK_TRY(gmmkl_fit_groups(call->ctx, in[ROWS].data, &in[BY].labels->membership, names,
                          call->options, &fits));
  gmmkl_item list = GK_LIST;
  for (size_t i = 0; i < names->count; i++)
    gk_add(call, &list, names->words[i], gk_fit_item(call, &fits[i]));
  GK_TRY(gk_return(call, NULL, list));
  GK_TRY(gk_return(call, NULL, gk_distinct_item(&in[BY])));
  return display(call, fits, names->count);
}

static gmmkl_status fit(gk_call *call) {
  const gk_argument *in = call->in;
  if (in[BY].given) return fit_groups(call);
  const gmmkl_fit *result = NULL;
  if (in[ROWS].data)
    GK_TRY(gmmkl_fit_data(call->ctx, in[ROWS].data, call->options, &result));
  else
    result = call->reader->fit_pieces(call->reader->user, in[ROWS].object, call->variable_names,
                                      call->options);
  GK_TRY(gk_return(call, NULL, gk_fit_item(call, result)));
  return display(call, result, 1);
}

const gmmkl_call gk_call_fit = {fit, "[a, groups] = gmmfit (X, k, ...)", GMMKL_JOB_FIT,
                                .required = 1,
                                .arguments = {{"x", "X", GK_IN_ROWS}, {"by", "By", GK_IN_LABELS}}};

static gmmkl_status lrt(gk_call *call) {
  gmmkl_table table;
  GK_TRY(gmmkl_lrt(call->ctx, call->in[ROWS].data, call->options, call->fit_options, &table));
  return gk_return(call, NULL, gk_table_item(table));
}

const gmmkl_call gk_call_lrt = {
    lrt,           "steps = gmmlrt (X, k, ...)",          GMMKL_JOB_LRT,
    .required = 1, .arguments = {{"x", "X", GK_IN_ROWS}}, .positions = {"K", "NumBootstraps"},
    .fits = true};

/* The call for a matrix of divergences, between models or between labelled samples. */
#include "bridge/call.h"

enum { X, Y, BY };

static gmmkl_status compute(gk_call *call, gmmkl_matrix *matrix) {
  const gk_argument *in = call->in;
  if (in[BY].given && in[Y].given)
    return gk_fail(call->ctx, GMMKL_BAD_ARGUMENT, "\"%s\" is for models, and cannot go with \"%s\"",
                   in[Y].label, in[BY].label);
  if (in[BY].given)
    return gmmkl_dist_data(call->ctx, in[X].data, in[BY].labels, call->options, call->fit_options,
                           matrix);
  if (call->has_fit_options)
    return gk_fail(call->ctx, GMMKL_BAD_ARGUMENT, "options for fitting need data, and \"%s\"",
                   in[BY].label);
  return gmmkl_dist(call->ctx, in[X].models, in[X].count, in[Y].models, in[Y].count, call->options,
                    matrix);
}

/* What R's "dist" objects store: the columns below the diagonal. */
static gmmkl_status return_triangle(gk_call *call, const gmmkl_matrix *m) {
  double *next = NULL;
  GK_TRY(gk_return_array(call, NULL, gk_row_item(NULL, m->rows * (m->rows - 1) / 2), &next));
  for (size_t j = 0; j < m->rows; j++)
    for (size_t i = j + 1; i < m->rows; i++) *next++ = m->values[j * m->rows + i];
  GK_TRY(gk_return(call, "Size", gk_whole(gk_number_item(call, (double)m->rows))));
  return gk_return(call, "method", gk_word_item(call, m->measure));
}

static gmmkl_status dist(gk_call *call) {
  gmmkl_matrix m = {0};
  GK_TRY(compute(call, &m));
  GK_TRY(m.symmetric && !call->matlab
             ? return_triangle(call, &m)
             : gk_return(call, NULL, gk_matrix_item(m.values, m.rows, m.columns, NULL)));
  return call->in[BY].given ? gk_return(call, "Labels", gk_distinct_item(&call->in[BY])) : GMMKL_OK;
}

const gmmkl_call gk_call_dist = {dist,
                                 "[D, labels] = gmmdist (models, ...)",
                                 GMMKL_JOB_DIST,
                                 .required = 1,
                                 .arguments = {{"x", "models", GK_IN_SAMPLE_OR_LIST},
                                               {"y", "Against", GK_IN_MODELS},
                                               {"by", "By", GK_IN_LABELS}},
                                 .positions = {"Measure", "Method", "NumDraws"},
                                 .fits = true};

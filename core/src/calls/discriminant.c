/* The call that classifies rows, or whole recordings, among fits by group. */
#include "bridge/call.h"
#include "samples/labels.h"

enum { FITS, ROWS, PRIORS, POSTERIOR, BY };

/* The groups' numbers of rows, unless a model lacks one. */
static gmmkl_status default_priors(gk_call *call, gmmkl_value *priors) {
  const gmmkl_inputs fits = gk_items(call, call->in[FITS].object);
  const char *field = gk_spelled(call, "n", "NumObservations");
  double *sizes = GK_NEW(call->ctx, double, fits.count);
  GK_TRY(call->ctx->status);
  for (size_t i = 0; i < fits.count; i++) {
    sizes[i] = gk_field_number(call, fits.each[i].object, field);
    if (isnan(sizes[i])) return GMMKL_OK;
  }
  *priors = (gmmkl_value){GMMKL_NUMBERS, fits.count, .numbers = sizes};
  return GMMKL_OK;
}

static gmmkl_status discriminate(gk_call *call) {
  gk_argument *in = call->in;
  const gmmkl_labels *by = in[BY].labels;
  const size_t rows = by ? by->names.count : in[ROWS].data->rows, count = in[FITS].count;
  if (by) GK_TRY(gk_read_labels(call->ctx, in[ROWS].data, by, &(uint32_t *){NULL}));
  if (!in[PRIORS].given) GK_TRY(default_priors(call, &in[PRIORS].value));
  double *labels = NULL, *posterior = NULL;
  if (!in[POSTERIOR].flag) GK_TRY(gk_return_array(call, NULL, gk_column_item(NULL, rows), &labels));
  if (in[POSTERIOR].flag || call->wanted > 1)
    GK_TRY(gk_return_array(call, NULL, gk_matrix_item(NULL, rows, count, NULL), &posterior));
  if (by) GK_TRY(gk_return(call, "recordings", gk_distinct_item(&in[BY])));
  return gmmkl_discriminate_sets(call->ctx, in[FITS].models, count, &in[PRIORS].value,
                                 in[ROWS].data, by ? by->membership.numbers : NULL, rows,
                                 call->options, posterior, labels);
}

const gmmkl_call gk_call_discriminate = {discriminate,
                                         "[labels, P, recordings] = gmmclassify (fits, X, ...)",
                                         GMMKL_JOB_DENSITY, .required = 2,
                                         .arguments = {{"object", "fits", GK_IN_MODELS},
                                                       {"newdata", "X", GK_IN_ROWS},
                                                       {"priors", "Priors", GK_IN_VALUE},
                                                       {"posterior", NULL, GK_IN_FLAG},
                                                       {"by", "By", GK_IN_LABELS}}};

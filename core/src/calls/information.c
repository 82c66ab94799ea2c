/* Calls for entropy and mutual information. */
#include "base/table.h"
#include "calls/estimates.h"

static gmmkl_status entropy(gk_call *call) {
  gmmkl_estimate result;
  GK_TRY(gmmkl_entropy(call->ctx, call->in[0].model, call->options, &result));
  return gk_return_estimates(call, (gmmkl_estimates){1, &result});
}

const gmmkl_call gk_call_entropy = {entropy, "[h, info] = gmmentropy (model, ...)",
                                    GMMKL_JOB_ENTROPY, .required = 1,
                                    .arguments = {{"model", "model", GK_IN_MODEL}}};

static gmmkl_status refuse_options(gk_call *call, const gk_option *ids, size_t count,
                                   const char *use) {
  for (size_t i = 0; i < count; i++)
    if (gk_given(call->options, ids[i]))
      return gk_fail(call->ctx, GMMKL_BAD_ARGUMENT, "\"%s\" is for %s",
                     gk_option_name_in(call->ctx, GMMKL_JOB_MI, ids[i]), use);
  return GMMKL_OK;
}

static gmmkl_status mi_of_rows(gk_call *call) {
  const gk_argument *in = call->in;
  gmmkl_information *r = GK_NEW(call->ctx, gmmkl_information, 1);
  GK_TRY(refuse_options(call, (gk_option[]){GK_DRAWS, GK_TOL}, 2, "a model, not for rows"));
  GK_TRY(call->ctx->status);
  if (!call->matlab) in[0].data->label = "rows";
  GK_TRY(gmmkl_mi_data(call->ctx, in[0].data, &in[1].value, &in[2].value, call->options, r));
  const gmmkl_column columns[] = {
      {"estimate", .numbers = &r->estimate},
      {gk_spelled(call, "conf.low", "conf_low"), .numbers = &r->lower},
      {gk_spelled(call, "conf.high", "conf_high"), .numbers = &r->upper},
      {gk_spelled(call, "p.value", "p"), .numbers = &r->p_value}};
  gmmkl_table table;
  GK_TRY(gk_table_new(call->ctx, 1, columns, GK_COUNT(columns), &table));
  if (call->matlab) GK_TRY(gk_return(call, NULL, gk_number_item(call, r->estimate)));
  return gk_return(call, NULL, gk_table_item(table));
}

static gmmkl_status mi(gk_call *call) {
  const gk_argument *in = call->in;
  if (in[0].data) return mi_of_rows(call);
  GK_TRY(refuse_options(call, (gk_option[]){GK_WEIGHTS, GK_WEIGHT_TYPE, GK_LEVEL}, 3,
                        "rows, not for a model"));
  call->options->job = GMMKL_JOB_ENTROPY;
  gmmkl_estimate result;
  GK_TRY(gmmkl_mi(call->ctx, in[0].model, &in[1].value, &in[2].value, call->options, &result));
  return gk_return_estimates(call, (gmmkl_estimates){1, &result});
}

const gmmkl_call gk_call_mi = {mi,
                               "[i, info] = gmmmi (X, a, b, ...)",
                               GMMKL_JOB_MI,
                               .required = 2,
                               .arguments = {{"model", "X", GK_IN_SAMPLE_OR_MODEL},
                                             {"a", "a", GK_IN_VARIABLES},
                                             {"b", "b", GK_IN_VARIABLES}},
                               .positions = {"b"}};

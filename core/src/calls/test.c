/* The call that tests whether samples differ. */
#include "bridge/call.h"

enum { X, Y, GROUP, SUBJECT };

static void put_fits(gk_call *call, const gmmkl_test_result *test, gmmkl_item *stats) {
  const gmmkl_labels *groups = call->in[GROUP].labels;
  if (call->matlab && !groups) {
    gk_add(call, stats, "x_fit", gk_fit_item(call, test->x_fit));
    gk_add(call, stats, "y_fit", gk_fit_item(call, test->y_fit));
    return;
  }
  gmmkl_item fits = GK_LIST;
  for (size_t g = 0; g < test->groups; g++)
    gk_add(call, &fits,
           groups ? groups->names.words[g]
           : g    ? "y"
                  : "x",
           gk_fit_item(call, test->fits[g]));
  gk_add(call, stats, gk_spelled(call, NULL, "groups"), gk_distinct_item(&call->in[GROUP]));
  gk_add(call, stats, "fits", fits);
}

static gmmkl_status test(gk_call *call) {
  const gk_argument *in = call->in;
  gmmkl_test_result r;
  GK_TRY(gmmkl_test_study(call->ctx, in[X].data, in[Y].data, in[GROUP].labels, in[SUBJECT].labels,
                          call->options, call->fit_options, &r));
  gmmkl_item stats = GK_RECORD;
  gk_add(call, &stats, "measure", gk_word_item(call, r.measure));
  gk_add(call, &stats, "statistic", gk_number_item(call, r.statistic));
  gk_add(call, &stats, "p", gk_number_item(call, r.p_value));
  gk_add(call, &stats, "null_median", gk_number_item(call, r.null_median));
  gk_add(call, &stats, "null", gk_column_item(r.null, r.permutations));
  if (r.aspects.rows > 0) gk_add(call, &stats, "aspects", gk_table_item(r.aspects));
  put_fits(call, &r, &stats);
  if (call->matlab) GK_TRY(gk_return(call, NULL, gk_number_item(call, r.p_value)));
  return gk_return(call, NULL, stats);
}

const gmmkl_call gk_call_test = {test,
                                 "[p, stats] = gmmtest (X, Y, k, ...)",
                                 GMMKL_JOB_TEST,
                                 .required = 1,
                                 .arguments = {{"x", "X", GK_IN_SAMPLE},
                                               {"y", "Y", GK_IN_SAMPLE},
                                               {"group", "Group", GK_IN_LABELS},
                                               {"subject", "Subject", GK_IN_LABELS}},
                                 .positions = {"Y", "K", "NumPermutations"},
                                 .fits = true};

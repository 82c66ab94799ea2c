/* The call that compares two samples. */
#include "bridge/call.h"

/* R has a list of x and y under `name`, where Octave has a field for each. */
static void put_both(gk_call *call, gmmkl_item *record, const char *name, const char *x_field,
                     const char *y_field, const gmmkl_item both[2]) {
  gmmkl_item list = GK_RECORD, *home = call->matlab ? record : &list;
  gk_add(call, home, gk_spelled(call, "x", x_field), both[0]);
  gk_add(call, home, gk_spelled(call, "y", y_field), both[1]);
  if (!call->matlab) gk_add(call, record, name, list);
}

static gmmkl_status compare(gk_call *call) {
  gmmkl_comparison r;
  GK_TRY(gmmkl_compare(call->ctx, call->in[0].data, call->in[1].data, call->options,
                       call->fit_options, &r));
  gmmkl_item out = GK_RECORD, fits[2], points[2];
  for (size_t s = 0; s < 2; s++) {
    fits[s] = gk_model_item(call, &r.fits[s]);
    points[s] = gk_matrix_item(r.points[s], r.point_counts[s], r.fits[s].d, r.fits[s].names);
  }
  gk_add(call, &out, "estimates", gk_table_item(r.estimates));
  gk_add(call, &out, gk_spelled(call, "p.value", "p"), gk_number_item(call, r.p_value));
  put_both(call, &out, "fits", "x_fit", "y_fit", fits);
  gk_add(call, &out, "components", gk_table_item(r.components));
  gk_add(call, &out, "variables", gk_table_item(r.variables));
  gk_add(call, &out, "level", gk_number_item(call, r.level));
  gk_add(call, &out, gk_spelled(call, "B", "permutations"),
         gk_number_item(call, (double)r.permutations));
  gk_add(call, &out, "n", gk_row_item(gk_clone(call->ctx, r.sizes, 2, sizeof(double)), 2));
  put_both(call, &out, "points", "x_points", "y_points", points);
  return gk_return_reported(call, out);
}

const gmmkl_call gk_call_compare = {
    compare,
    "[result, report] = gmmcompare (X, Y, k, ...)",
    GMMKL_JOB_COMPARE,
    .required = 2,
    .arguments = {{"x", "X", GK_IN_SAMPLE}, {"y", "Y", GK_IN_SAMPLE}},
    .positions = {"K", "Level"},
    .fits = true};

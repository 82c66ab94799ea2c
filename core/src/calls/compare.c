/* The calls that compare samples, and that test whether they differ. */
#include "bridge/call.h"
#include "model/data.h"

enum { X, Y, GROUP, SUBJECT };

/* Some columns will be left out, so numbers are turned into the names that they have now. */
static gmmkl_status read_study(gk_call *call, gmmkl_study *study) {
  const gk_argument *in = call->in;
  *study = (gmmkl_study){in[X].data,         in[Y].data,  in[GROUP].labels,
                         in[SUBJECT].labels, in[X].model, in[Y].model};
  const gmmkl_data *data = &in[in[X].data ? X : Y].whole;
  gmmkl_value *given = &call->options->given[GK_GIVEN];
  if (given->kind != GMMKL_NUMBERS || !data->names) return GMMKL_OK;
  const size_t *places = NULL;
  const char **names = GK_NEW(call->ctx, const char *, given->count);
  GK_TRY(gk_find_variables(call->ctx, gk_columns_of(data), gk_option_name(call->ctx, GK_GIVEN),
                           given, &places));
  for (size_t i = 0; i < given->count; i++) {
    names[i] = data->names[places[i]];
    if (!*names[i]) return GMMKL_OK;
  }
  *given = (gmmkl_value){GMMKL_WORDS, given->count, .words = names};
  return GMMKL_OK;
}

static gmmkl_item design_item(gk_call *call, const gmmkl_design *design) {
  gmmkl_item out = GK_RECORD;
  gk_add(call, &out, "units", gk_word_item(call, design->units));
  gk_add(call, &out, "groups", gk_words_item(design->names, design->groups));
  gk_add(call, &out, "rows", gk_row_item(design->rows, design->groups));
  gk_add(call, &out, "effective", gk_row_item(design->effective, design->groups));
  gk_add(call, &out, "subjects", gk_row_item(design->subjects, design->groups));
  gk_add(call, &out, "paired", gk_number_item(call, (double)design->paired));
  gk_add(call, &out, "given", gk_words_item(design->given, design->given_count));
  gk_add(call, &out, "enumerated", gk_flag_item(call, design->enumerated));
  gk_add(call, &out, "model", gk_number_item(call, (double)design->model));
  return out;
}

/* R has a list of x and y under `name`, where Octave may have a field for each. */
static void add_both(gk_call *call, gmmkl_item *record, const char *name, const char *x_field,
                     const char *y_field, const gmmkl_item both[2]) {
  const bool flat = call->matlab && x_field;
  gmmkl_item list = GK_RECORD, *home = flat ? record : &list;
  gk_add(call, home, flat ? x_field : "x", both[0]);
  gk_add(call, home, flat ? y_field : "y", both[1]);
  if (!flat) gk_add(call, record, name, list);
}

static gmmkl_item comparison_item(gk_call *call, const gmmkl_comparison *r) {
  gmmkl_item out = GK_RECORD, fits[2], points[2], ratios[2], point_ratios[2];
  for (size_t s = 0; s < 2; s++) {
    fits[s] = gk_model_item(call, r->fits[s].d > 0 ? &r->fits[s] : NULL);
    points[s] = gk_matrix_item(r->points[s], r->point_counts[s], r->fits[s].d, r->fits[s].names);
    ratios[s] = gk_column_item(r->log_ratios[s], r->row_counts[s]);
    point_ratios[s] = gk_column_item(r->point_ratios[s], r->point_counts[s]);
  }
  gmmkl_item shares = gk_matrix_item(r->shares, r->subject_count, r->components.rows, NULL);
  shares.row_names = r->subjects;
  gk_add(call, &out, "estimates", gk_table_item(r->estimates));
  gk_add(call, &out, gk_spelled(call, "p.value", "p"), gk_number_item(call, r->p_value));
  if (r->fits[0].d > 0) add_both(call, &out, "fits", "x_fit", "y_fit", fits);
  gk_add(call, &out, "components", gk_table_item(r->components));
  gk_add(call, &out, "variables", gk_table_item(r->variables));
  gk_add(call, &out, "level", gk_number_item(call, r->level));
  gk_add(call, &out, gk_spelled(call, "B", "permutations"),
         gk_number_item(call, (double)r->permutations));
  gk_add(call, &out, "n", gk_row_item(r->sizes, 2));
  add_both(call, &out, "points", "x_points", "y_points", points);
  gk_add(call, &out, "clusters", gk_table_item(r->clusters));
  gk_add(call, &out, "levels", gk_table_item(r->levels));
  gk_add(call, &out, "pairs", gk_table_item(r->pairs));
  gk_add(call, &out, "aspects", gk_table_item(r->aspects));
  if (r->subject_count > 0) gk_add(call, &out, "shares", shares);
  if (r->subject_count > 0 && call->matlab)
    gk_add(call, &out, "subjects", gk_words_item(r->subjects, r->subject_count));
  add_both(call, &out, "log_ratios", NULL, NULL, ratios);
  add_both(call, &out, "point_ratios", NULL, NULL, point_ratios);
  gk_add(call, &out, "design", design_item(call, &r->design));
  return out;
}

/* Octave prints the report if no output is wanted, or gives it as the second. */
static gmmkl_status return_reported(gk_call *call, gmmkl_item result) {
  if (call->wanted > 0) GK_TRY(gk_return(call, NULL, result));
  GK_TRY(call->ctx->status);
  if (call->wanted == 1) return GMMKL_OK;
  const char *report = call->reader->report(call->reader->user, &result);
  if (call->wanted == 0) call->result.printout = report;
  return call->wanted > 1 ? gk_return(call, NULL, gk_word_item(call, report)) : GMMKL_OK;
}

static gmmkl_status compare(gk_call *call) {
  gmmkl_study study;
  GK_TRY(read_study(call, &study));
  const gmmkl_comparison *each = NULL;
  size_t count = 0;
  GK_TRY(gmmkl_run_comparisons(call->ctx, &study, call->options, call->fit_options, &count, &each));
  if (count == 1) return return_reported(call, comparison_item(call, each));
  const char **groups = GK_NEW(call->ctx, const char *, count);
  GK_TRY(call->ctx->status);
  gmmkl_item out = GK_RECORD, list = GK_LIST;
  for (size_t i = 0; i < count; i++) {
    groups[i] = each[i].design.names[0];
    gk_add(call, &list, groups[i], comparison_item(call, each + i));
  }
  gk_add(call, &out, "comparisons", list);
  gk_add(call, &out, gk_spelled(call, NULL, "groups"), gk_words_item(groups, count));
  gk_add(call, &out, "reference", gk_word_item(call, each->design.names[1]));
  return return_reported(call, out);
}

/* Octave has a fit, or else [], for each of its distinct labels. */
static void add_fits(gk_call *call, const gmmkl_test_result *test, gmmkl_item *stats) {
  const gmmkl_labels *groups = call->in[GROUP].labels;
  if (!groups) {
    add_both(call, stats, "fits", "x_fit", "y_fit",
             (gmmkl_item[]){gk_fit_item(call, test->x_fit), gk_fit_item(call, test->y_fit)});
    return;
  }
  gmmkl_item fits = GK_LIST;
  for (size_t label = 0, g = 0; label < groups->names.count; label++) {
    const bool kept = g < test->groups && test->labels[g] == label;
    if (kept || call->matlab)
      gk_add(call, &fits, groups->names.words[label],
             gk_fit_item(call, kept ? test->fits[g++] : NULL));
  }
  gk_add(call, stats, gk_spelled(call, NULL, "groups"), gk_distinct_item(&call->in[GROUP]));
  gk_add(call, stats, "fits", fits);
}

static gmmkl_status test(gk_call *call) {
  gmmkl_study study;
  GK_TRY(read_study(call, &study));
  gmmkl_test_result r;
  GK_TRY(gmmkl_run_test(call->ctx, &study, call->options, call->fit_options, &r));
  gmmkl_item stats = GK_RECORD;
  gk_add(call, &stats, "measure", gk_word_item(call, r.measure));
  gk_add(call, &stats, "statistic", gk_number_item(call, r.statistic));
  gk_add(call, &stats, "p", gk_number_item(call, r.p_value));
  gk_add(call, &stats, "null_median", gk_number_item(call, r.null_median));
  gk_add(call, &stats, "null", gk_column_item(r.null, r.permutations));
  if (r.aspects.rows > 0) gk_add(call, &stats, "aspects", gk_table_item(r.aspects));
  if (r.aspects.rows > 0) gk_add(call, &stats, "variables", gk_table_item(r.variables));
  add_fits(call, &r, &stats);
  gk_add(call, &stats, "design", design_item(call, &r.design));
  if (call->matlab) GK_TRY(gk_return(call, NULL, gk_number_item(call, r.p_value)));
  if (call->wanted == 0) call->result.printout = call->reader->report(call->reader->user, &stats);
  return gk_return(call, NULL, stats);
}

// clang-format off
#define STUDY {{"x", "X", GK_IN_SAMPLE_OR_MODEL}, {"y", "Y", GK_IN_SAMPLE_OR_MODEL}, \
               {"group", "Group", GK_IN_LABELS}, {"subject", "Subject", GK_IN_LABELS}}
// clang-format on

const gmmkl_call gk_call_compare = {compare,
                                    "[result, report] = gmmcompare (X, Y, k, ...)",
                                    GMMKL_JOB_COMPARE,
                                    .required = 1,
                                    .arguments = STUDY,
                                    .positions = {"Y", "K", "Level"},
                                    .fits = true};

const gmmkl_call gk_call_test = {test,
                                 "[p, stats] = gmmtest (X, Y, k, ...)",
                                 GMMKL_JOB_TEST,
                                 .required = 1,
                                 .arguments = STUDY,
                                 .positions = {"Y", "K", "NumPermutations"},
                                 .fits = true};

/* One fit per group, with the pooled rows' floors, so that the fits can be compared. */
#include "base/memory.h"
#include "base/share.h"
#include "fit/in_memory.h"
#include "gmmkl/fit.h"
#include "samples/labels.h"

typedef struct {
  gk_fit_plan plan;
  gk_rows rows;
  gk_columns columns;
  uint64_t seed;
  const char *const *names;
  gk_groups groups;
} job;

static gmmkl_status fit_group(gmmkl_context *ctx, size_t group, size_t slot, void *shared,
                              gmmkl_packet *outcome) {
  (void)slot;
  const job *work = shared;
  const gk_rows rows = gk_rows_of_group(work->rows, work->groups, group);
  const gmmkl_status status = gk_fit_quietly(ctx, &work->plan, rows, &work->columns,
                                             gk_child_seed(work->seed, group), outcome);
  return status == GMMKL_OK
             ? status
             : gk_add_to_failure(ctx,
                                 gk_print("in group %s", gk_quote(work->names[group]).text).text);
}

typedef struct {
  size_t count;
  gk_text first; /* few of the groups' names */
} tally;

static void note_group(tally *groups, const char *name) {
  enum { MOST_NAMED = 5 };
  if (groups->count < MOST_NAMED)
    groups->first =
        gk_print("%s%s%s", groups->first.text, groups->count ? ", " : "", gk_quote(name).text);
  if (groups->count++ == MOST_NAMED) groups->first = gk_print("%s, ...", groups->first.text);
}

static void warn_once(gmmkl_context *ctx, size_t groups, const tally *collapsed,
                      const tally *unconverged) {
  if (collapsed->count + unconverged->count == 0) return;
  const gk_text spikes = gk_print("%zu %s a collapsed component (%s)", collapsed->count,
                                  collapsed->count == 1 ? "has" : "have", collapsed->first.text);
  const gk_text limits = gk_print("%zu did not converge within \"%s\" (%s)", unconverged->count,
                                  gk_option_name(ctx, GK_MAX_ITER), unconverged->first.text);
  gk_warn(ctx, collapsed->count ? "collapsed" : "convergence", "of the fits of %zu group%s, %s%s%s",
          groups, gk_plural(groups), collapsed->count ? spikes.text : "",
          collapsed->count && unconverged->count ? ", and " : "",
          unconverged->count ? limits.text : "");
}

gmmkl_status gmmkl_fit_groups(gmmkl_context *ctx, const gmmkl_data *data,
                              const gmmkl_value *membership, const gmmkl_value *names,
                              const gmmkl_options *options, const gmmkl_fit **fits) {
  GK_TRY(gk_begin_job(ctx, GMMKL_JOB_FIT, &options));
  const size_t groups = names->kind == GMMKL_WORDS ? names->count : 0;
  job work = {.names = names->words};
  GK_TRY(gk_plan_fit(ctx, data, options, &work.plan, &work.rows));
  work.seed = gk_plan_seed(ctx, &work.plan);
  const gmmkl_labels by = {ctx->host.spelling == GMMKL_SPELL_R ? "by" : "By", *membership, *names};
  uint32_t *codes = NULL;
  GK_TRY(gk_read_labels(ctx, &work.rows.data, &by, &codes));
  GK_TRY(gk_sort_into_groups(ctx, &work.rows.data, codes, groups, &work.groups));
  if (work.groups.starts[groups] < work.rows.data.rows) {
    work.rows.data.rows = work.groups.starts[groups];
    work.rows.data.index = work.groups.index;
  }
  GK_TRY(gk_pool_columns(ctx, &work.plan, work.rows, &work.columns));
  const gmmkl_packet *outcomes = NULL;
  GK_TRY(gk_share(ctx, "Groups fitted", groups, fit_group, &work, &outcomes));

  gmmkl_fit *results = GK_NEW(ctx, gmmkl_fit, groups);
  GK_TRY(ctx->status);
  tally collapsed = {0}, unconverged = {0};
  for (size_t group = 0; group < groups; group++) {
    gk_concerns concerns;
    GK_TRY(gk_publish(ctx, outcomes[group], &work.plan, gk_columns_of(&work.rows.data),
                      &results[group], &concerns));
    if (concerns.spike_count > 0) note_group(&collapsed, work.names[group]);
    if (concerns.unconverged) note_group(&unconverged, work.names[group]);
  }
  gk_warn_of_columns(ctx, &work.columns, work.rows.data.names,
                     gk_stored_diagonal(work.plan.largest.family));
  warn_once(ctx, groups, &collapsed, &unconverged);
  *fits = results;
  return GMMKL_OK;
}

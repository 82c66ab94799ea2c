#include "fit/data/identifiers.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/sort.h"

/* Thirty measurements among sixty whole numbers all differ once in 6,000 samples. */
enum { LEAST_ROWS = 30 };

/* "id", "subject_id" and "PatientID", but not "lipid". */
static bool is_named_id(const char *name) {
  const size_t length = name ? strlen(name) : 0;
  if (length < 2 || !gk_same_ignoring_case(name + length - 2, "id")) return false;
  if (length == 2) return true;
  const char before = name[length - 3];
  return strchr("_. -", before) || (name[length - 2] == 'I' && before >= 'a' && before <= 'z');
}

/* Numbers may start again once, where a second sample begins. */
static bool ascends(const gk_rows *sample, size_t j) {
  size_t restarts = 0;
  for (size_t i = 1; i < sample->complete && restarts < 2; i++)
    restarts += gk_value_at(sample, i, j) <= gk_value_at(sample, i - 1, j);
  return sample->complete >= LEAST_ROWS && restarts < 2;
}

bool gk_looks_like_identifier(const gk_rows *sample, const gk_totals *totals,
                              const gk_frequencies *tally, size_t j, const char *name) {
  if (totals->d < 2 || tally->count < 2) return false;
  for (size_t i = 0; i < tally->count; i++)
    if (tally->values[i] != floor(tally->values[i])) return false;
  if (is_named_id(name)) return true;
  const bool each_once = tally->count >= gk_max(LEAST_ROWS, sample->data.rows);
  const bool dense = totals->highest[j] - totals->lowest[j] < 2 * totals->rows;
  return ascends(sample, j) ? dense || each_once : dense && each_once;
}

/* What R's, pandas' and Octave's readers call a first column that has no header. */
static bool is_readers_name(const gmmkl_data *data) {
  static const char *const names[] = {"",        "X",          "X.1",        "X1",
                                      "V1",      "Var1",       "...1",       "row.names",
                                      "rowname", "Unnamed: 0", "Unnamed..0", "Unnamed_0"};
  static const char *const siblings[] = {"Y", "X2", "V2", "Var2", "...2", ""};
  const char *name = data->names[0] ? data->names[0] : "",
             *next = data->names[1] ? data->names[1] : "";
  bool known = false;
  for (size_t i = 0; i < GK_COUNT(names); i++) known = known || strcmp(name, names[i]) == 0;
  for (size_t i = 0; i < GK_COUNT(siblings); i++) known = known && strcmp(next, siblings[i]) != 0;
  return known;
}

/* Rows may have been sorted or picked since they were numbered. */
static gmmkl_status all_distinct_counts(gmmkl_context *ctx, const gmmkl_data *data, bool *found) {
  const size_t n = gk_min(data->rows, 4096);
  double *values = GK_NEW(ctx, double, n);
  size_t *order = GK_NEW(ctx, size_t, n);
  GK_TRY(ctx->status);
  *found = n > 1;
  for (size_t i = 0; i < n; i++) {
    values[i] = data->columns[0][gk_position(data, i)];
    *found = *found && values[i] >= 0 && values[i] == floor(values[i]);
  }
  GK_TRY(gk_order(ctx, values, n, order));
  for (size_t i = 1; i < n; i++) *found = *found && values[order[i]] > values[order[i - 1]];
  return GMMKL_OK;
}

gmmkl_status gk_leave_out_row_numbers(gmmkl_context *ctx, gmmkl_data *data) {
  if (data->d < 2 || !data->names || !data->columns[0] || !is_readers_name(data)) return GMMKL_OK;
  const gk_mark mark = gk_mark_now(ctx);
  bool found = false;
  GK_TRY(all_distinct_counts(ctx, data, &found));
  gk_release(ctx, mark);
  if (!found) return GMMKL_OK;
  gk_warn(ctx, "note", "column %s of %s holds row numbers, and was left out; rename it to keep it",
          gk_variable(data->names, 0).text, gk_data_name(data).text);
  data->d--;
  data->columns++;
  data->names++;
  if (data->types) data->types++;
  if (data->categories) data->categories++;
  return GMMKL_OK;
}

#include "fit/data/identifiers.h"

#include <math.h>
#include <string.h>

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

/* Reading the options "start" and "labels". */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "fit/plan.h"

typedef struct {
  double number;
  const char *word;
} label;

static label label_at(const gmmkl_value *start, size_t i) {
  if (start->kind == GMMKL_NUMBERS) return (label){start->numbers[i], ""};
  const char *word = start->words[i];
  return word && *word ? (label){0, word} : (label){NAN, ""};
}

static int compare(label a, label b) {
  return a.number != b.number ? (a.number > b.number) - (a.number < b.number)
                              : strcmp(a.word, b.word);
}

/* Where `wanted` stands, or would stand, among the sorted classes. */
static size_t place_of(const label *classes, size_t count, label wanted) {
  size_t low = 0;
  while (low < count) {
    const size_t middle = (low + count) / 2;
    if (compare(classes[middle], wanted) < 0)
      low = middle + 1;
    else
      count = middle;
  }
  return low;
}

/* Components follow the labels in ascending order. */
static gmmkl_status read_labels(gmmkl_context *ctx, const gmmkl_options *options, gk_option option,
                                const uint32_t **codes, size_t *k) {
  const gmmkl_value *given = gk_option_value(options, option);
  label *classes = GK_NEW(ctx, label, gk_min(given->count, GMMKL_MAX_COMPONENTS));
  uint32_t *labels = GK_NEW(ctx, uint32_t, given->count);
  for (size_t i = 0; i < given->count; i++) {
    GK_TRY(gk_poll(ctx, 50));
    const label found = label_at(given, i);
    if (isnan(found.number)) continue;
    if (found.number != floor(found.number))
      return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                     "the labels in \"%s\" must be whole numbers or text, but row %zu has %s",
                     gk_option_name(ctx, option), i + 1, gk_number(found.number).text);
    const size_t at = place_of(classes, *k, found);
    if (at < *k && compare(classes[at], found) == 0) continue;
    GK_TRY(gk_check_shape(ctx, *k + 1, 1, true));
    memmove(classes + at + 1, classes + at, ((*k)++ - at) * sizeof(label));
    classes[at] = found;
  }
  if (*k == 0)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "\"%s\" holds no labels", gk_option_name(ctx, option));
  for (size_t i = 0; i < given->count; i++) {
    GK_TRY(gk_poll(ctx, 50));
    const label found = label_at(given, i);
    labels[i] = isnan(found.number) ? GK_UNLABELLED : (uint32_t)place_of(classes, *k, found);
  }
  *codes = labels;
  return GMMKL_OK;
}

/* Labels come one per row, so a vector as long as k is taken for the means of one variable. */
static bool holds_means(const gmmkl_options *options, const gmmkl_value *start) {
  if (start->kind != GMMKL_NUMBERS || start->rank > 2) return false;
  if (start->rank == 2 && start->dims[0] > 1 && start->dims[1] > 1) return true;
  const gmmkl_value *k = gk_option_value(options, GK_K);
  return k->count == 1 && k->numbers[0] == (double)start->count;
}

/* They are the start too, unless another is given. */
static gmmkl_status read_held(gmmkl_context *ctx, gk_fit_plan *plan) {
  const gmmkl_value *given = gk_option_value(plan->options, GK_LABELS);
  if (given->kind == GMMKL_ABSENT) return GMMKL_OK;
  if (given->kind != GMMKL_NUMBERS && given->kind != GMMKL_WORDS)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "\"%s\" must be a label for each row, not %s",
                   gk_option_name(ctx, GK_LABELS), gk_describe(given).text);
  plan->start_kind = GK_FROM_LABELS;
  return read_labels(ctx, plan->options, GK_LABELS, &plan->held, &plan->classes);
}

gmmkl_status gk_bind_labels(gmmkl_context *ctx, const gk_fit_plan *plan, const gmmkl_data *data,
                            gk_rows *rows) {
  const gk_option options[] = {GK_START, GK_LABELS};
  const uint32_t *const read[] = {plan->labels, plan->held};
  for (size_t i = 0; i < GK_COUNT(options); i++) {
    const size_t count = gk_option_value(plan->options, options[i])->count;
    if (read[i] && !gk_covers_rows(data, count))
      return gk_fail(ctx, GMMKL_MISMATCH, "\"%s\" has %zu labels, but %s has %zu row%s",
                     gk_option_name(ctx, options[i]), count, gk_data_name(data).text, data->rows,
                     gk_plural(data->rows));
  }
  rows->labels = plan->held;
  return GMMKL_OK;
}

gmmkl_status gk_read_start(gmmkl_context *ctx, gk_fit_plan *plan) {
  const gmmkl_value *start = gk_option_value(plan->options, GK_START);
  const char *word =
      start->kind == GMMKL_WORDS && start->count == 1 && start->words[0] ? start->words[0] : "";
  GK_TRY(read_held(ctx, plan));
  /* fitgmdist's names for its own random starts. */
  if (start->kind == GMMKL_ABSENT || gk_same_ignoring_case(word, "plus") ||
      gk_same_ignoring_case(word, "randSample") || gk_same_ignoring_case(word, "cluster"))
    return GMMKL_OK;
  if (start->kind == GMMKL_MODEL) {
    plan->start_kind = GK_FROM_MODEL;
    plan->start_k = start->model->k;
  } else if (holds_means(plan->options, start)) {
    plan->start_kind = GK_FROM_MEANS;
    plan->start_k = start->rank == 2 && start->dims[0] > 1 ? start->dims[0] : start->count;
  } else if (start->kind != GMMKL_OTHER && start->count > 1 && start->rank <= 2) {
    plan->start_kind = GK_FROM_LABELS;
    return read_labels(ctx, plan->options, GK_START, &plan->labels, &plan->start_k);
  } else {
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                   "\"%s\" must be a model, a label for each row, or a matrix of means, not %s",
                   gk_option_name(ctx, GK_START), gk_describe(start).text);
  }
  return GMMKL_OK;
}

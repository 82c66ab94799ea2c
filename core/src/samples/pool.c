#include "samples/pool.h"

#include <math.h>

#include "base/memory.h"
#include "base/sort.h"
#include "fit/data/identifiers.h"
#include "fit/data/totals.h"
#include "samples/columns.h"
#include "samples/labels.h"
#include "samples/stack.h"
#include "samples/subjects.h"

/* Whole numbers stay exact in sums of doubles. */
static const double MOST_OBSERVATIONS = 1e15;

/* Each observation needs its own draw for a gap, so counts are then spread over so many rows. */
static const double MOST_SPREAD_ROWS = 2e5;

/* A group of fewer rows, and of under a twentieth of the second largest, is taken for a typo. */
static const double HANDFUL = 10;

/* The rows as they came. One of weight 0 takes no part. */
typedef struct {
  gmmkl_data data;
  gk_column_role *roles;
  uint32_t *group, *subject;
  double *weights;
} listing;

gmmkl_status gk_begin_pool_job(gmmkl_context *ctx, gmmkl_job job, const gmmkl_options **options,
                               const gmmkl_options **fit_options) {
  static const gk_option common[] = {GK_THREADS, GK_PROGRESS, GK_DISPLAY};
  gk_begin(ctx);
  GK_TRY(gk_resolve_options(ctx, job, options));
  GK_TRY(gk_resolve_options(ctx, GMMKL_JOB_FIT, fit_options));
  gmmkl_options both = **options;
  for (const gk_option *id = common; id < common + GK_COUNT(common); id++)
    if (!gk_given(&both, *id)) both.given[*id] = (*fit_options)->given[*id];
  return gk_begin_job(ctx, job, &(const gmmkl_options *){&both});
}

static gmmkl_status give_role(gmmkl_context *ctx, listing *list, const gmmkl_options *options,
                              gk_option id, gk_column_role role, const size_t **chosen) {
  const gmmkl_value *choice = gk_option_value(options, id);
  GK_TRY(
      gk_find_variables(ctx, gk_columns_of(&list->data), gk_option_name(ctx, id), choice, chosen));
  for (size_t i = 0; i < choice->count; i++) list->roles[(*chosen)[i]] = role;
  return GMMKL_OK;
}

static gmmkl_status read_weights(gmmkl_context *ctx, const gmmkl_options *fit_options,
                                 listing *list) {
  const gmmkl_data *data = &list->data;
  const gmmkl_value *given = gk_option_value(fit_options, GK_WEIGHTS);
  const double *source = given->numbers;
  if (gk_weights_name_a_column(data, given)) {
    const size_t *chosen = NULL;
    gmmkl_data column;
    GK_TRY(give_role(ctx, list, fit_options, GK_WEIGHTS, GK_UNUSED, &chosen));
    GK_TRY(gk_pick_columns(ctx, data, chosen, 1, &column));
    source = column.columns[0];
  } else if (given->kind != GMMKL_ABSENT) {
    GK_TRY(gk_check_weight_count(ctx, data, given));
  }
  GK_TRY(gk_check_weights(ctx, &(gk_rows){*data, .weights = source}, &(bool){false}));
  for (size_t i = 0; i < data->rows; i++)
    list->weights[i] = source ? source[gk_position(data, i)] : 1;
  return GMMKL_OK;
}

/* Gives the weight 0 to rows without a value or a label. */
static gmmkl_status drop_empty_rows(gmmkl_context *ctx, listing *list) {
  const gmmkl_data *data = &list->data;
  bool *holds = GK_NEW(ctx, bool, data->rows);
  GK_TRY(ctx->status);
  for (size_t j = 0; j < data->d; j++) {
    const double *cells = list->roles[j] == GK_UNUSED ? NULL : gk_cells_of(data, j);
    for (size_t i = 0; cells && i < data->rows; i++)
      holds[i] |= !isnan(cells[gk_position(data, i)]);
    GK_TRY(gk_poll(ctx, 4 * (double)data->rows));
  }
  for (size_t i = 0; i < data->rows; i++)
    if (!holds[i] || list->group[i] == GK_NO_LABEL ||
        (list->subject && list->subject[i] == GK_NO_LABEL))
      list->weights[i] = 0;
  return GMMKL_OK;
}

/* Labels are for the rows in order, whatever index the data have. */
static gmmkl_status read_labels(gmmkl_context *ctx, const listing *list, const gmmkl_labels *labels,
                                uint32_t **codes) {
  const gmmkl_data rows = {.rows = list->data.rows, .label = list->data.label};
  return gk_read_labels(ctx, &rows, labels, codes);
}

static gmmkl_status list_rows(gmmkl_context *ctx, const gmmkl_study *study,
                              const gk_column_role *roles, listing *list) {
  list->data = *study->x;
  if (study->y) GK_TRY(gk_stack(ctx, *study->x, *study->y, &list->data));
  if (!study->y && !roles) GK_TRY(gk_leave_out_row_numbers(ctx, &list->data));
  const size_t n = list->data.rows;
  list->roles = roles ? gk_clone(ctx, roles, list->data.d, sizeof *roles)
                      : GK_NEW(ctx, gk_column_role, list->data.d);
  list->weights = GK_NEW(ctx, double, n);
  list->group = GK_NEW(ctx, uint32_t, n);
  GK_TRY(ctx->status);
  for (size_t i = study->x->rows; i < n; i++) list->group[i] = 1;
  if (study->groups) GK_TRY(read_labels(ctx, list, study->groups, &list->group));
  return study->subjects ? read_labels(ctx, list, study->subjects, &list->subject) : GMMKL_OK;
}

static void add_weight(gk_totals *totals, double weight) {
  totals->left_out += weight == 0;
  if (weight == 0) return;
  totals->rows++;
  totals->weight_sum += weight;
  totals->weighted |= weight != 1;
  totals->fractional |= weight != floor(weight);
}

/* Weights may have been normalised over all the rows, or within each group. */
static gmmkl_status decide_weighing(gmmkl_context *ctx, const listing *list,
                                    const gmmkl_value *type, gk_pool *pool) {
  gk_totals all = {0}, *each = GK_NEW(ctx, gk_totals, pool->groups);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < list->data.rows; i++) {
    add_weight(&all, list->weights[i]);
    add_weight(&each[list->group[i]], list->weights[i]);
  }
  bool all_told = true;
  for (size_t g = 0; g < pool->groups; g++) {
    gk_decide_weighing(&each[g], type);
    all_told = all_told && !each[g].weighing.guessed;
  }
  gk_decide_weighing(&all, type);
  if (all.weighing.guessed && all_told) all.weighing = (gk_weighing){true, false};
  pool->weighted = all.weighted;
  pool->counted = all.weighted && !all.weighing.sampling;
  for (size_t g = 0; g < pool->groups; g++)
    pool->sizes[g] = pool->counted ? each[g].weight_sum : each[g].rows;
  if (pool->counted && all.weight_sum > MOST_OBSERVATIONS)
    return gk_fail(ctx, GMMKL_TOO_LARGE, "the counts sum to %g; the limit is %g", all.weight_sum,
                   MOST_OBSERVATIONS);
  return gk_require_weight_type(ctx, all.weighing, pool->purpose);
}

static gmmkl_status drop_stray_groups(gmmkl_context *ctx, listing *list, gk_pool *pool) {
  size_t *order = GK_NEW(ctx, size_t, pool->groups), kept = 0;
  GK_TRY(ctx->status);
  GK_TRY(gk_order(ctx, pool->sizes, pool->groups, order));
  const bool choosy = pool->groups > 2 && !pool->keeps_small_groups;
  const double fewest = choosy ? fmin(HANDFUL, pool->sizes[order[pool->groups - 2]] / 20) : 0;
  for (size_t g = 0; g < pool->groups; g++) {
    order[g] = pool->sizes[g] < fewest ? SIZE_MAX : kept;
    if (pool->sizes[g] < fewest) {
      gk_warn(ctx, "groups", "the group %s has only %g row%s, and took no part",
              gk_quote(pool->names[g]).text, pool->sizes[g], pool->sizes[g] == 1 ? "" : "s");
    } else if (pool->sizes[g] == 0) {
      return gk_fail(ctx, GMMKL_BAD_DATA,
                     "%s has no rows; give it rows that hold a value and, if weighted, weigh more "
                     "than 0",
                     gk_quote(pool->names[g]).text);
    } else {
      pool->labels[kept] = g;
      pool->names[kept++] = pool->names[g];
    }
  }
  pool->groups = kept;
  for (size_t i = 0; i < list->data.rows; i++) {
    if (order[list->group[i]] == SIZE_MAX) list->weights[i] = 0;
    list->group[i] = list->weights[i] > 0 ? (uint32_t)order[list->group[i]] : 0;
  }
  return GMMKL_OK;
}

static gmmkl_status name_groups(gmmkl_context *ctx, const gmmkl_study *study, listing *list,
                                gk_pool *pool) {
  const size_t count = pool->groups = study->groups ? study->groups->names.count : 1 + !!study->y;
  pool->names = GK_NEW(ctx, const char *, count + 2);
  pool->labels = GK_NEW(ctx, size_t, count);
  pool->sizes = GK_NEW(ctx, double, count);
  pool->starts = GK_NEW(ctx, size_t, count + 1);
  pool->label_sizes = GK_NEW(ctx, size_t, count);
  pool->places = GK_NEW(ctx, size_t, pool->listed = list->data.rows);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < pool->listed; i++) {
    if (list->group[i] != GK_NO_LABEL) pool->places[i] = pool->label_sizes[list->group[i]]++;
    if (list->group[i] == GK_NO_LABEL) list->group[i] = 0;
  }
  pool->names[0] = study->x->label ? study->x->label : "x";
  pool->names[1] = study->y && study->y->label ? study->y->label : "y";
  for (size_t g = 0; study->groups && g < count; g++)
    pool->names[g] = study->groups->names.words[g];
  return GMMKL_OK;
}

/* A column with nothing but gaps is left out. */
static bool has_gaps(const listing *list) {
  const gmmkl_data *data = &list->data;
  for (size_t j = 0; j < data->d; j++) {
    const double *cells = gk_cells_of(data, j);
    bool found[2] = {false, false};
    for (size_t i = 0; cells && i < data->rows; i++)
      found[isnan(cells[gk_position(data, i)]) != 0] |= list->weights[i] > 0;
    if (found[0] && found[1]) return true;
  }
  return false;
}

static size_t rows_for(double weight, double weight_of_row) {
  return weight > 0 ? (size_t)fmax(1, round(weight / weight_of_row)) : 0;
}

static gmmkl_status arrange_rows(gmmkl_context *ctx, const listing *list, gk_pool *pool) {
  const size_t n = list->data.rows;
  double *keys = GK_NEW(ctx, double, n), total = 0;
  size_t *order = GK_NEW(ctx, size_t, n);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < n; i++) {
    keys[i] = (double)list->group[i] * 0x1p32 + (list->subject ? list->subject[i] : 0);
    total += list->weights[i];
  }
  GK_TRY(gk_order(ctx, keys, n, order));
  const bool spread = pool->counted && has_gaps(list);
  const double each = spread ? fmax(1, total / MOST_SPREAD_ROWS) : INFINITY;
  for (size_t i = 0; i < n; i++) pool->rows += rows_for(list->weights[i], each);
  pool->origin = GK_NEW(ctx, size_t, pool->rows);
  pool->group = GK_NEW(ctx, uint32_t, pool->rows);
  pool->weights = GK_NEW(ctx, double, pool->rows);
  pool->unit = list->subject ? GK_NEW(ctx, uint32_t, pool->rows) : NULL;
  GK_TRY(ctx->status);
  for (size_t at = 0, next = 0; at < n; at++) {
    const size_t i = order[at], copies = rows_for(list->weights[i], each);
    for (const size_t end = next + copies; next < end; next++) {
      pool->origin[next] = i;
      pool->group[next] = list->group[i];
      pool->weights[next] = list->weights[i] / (double)copies;
      if (pool->unit) pool->unit[next] = list->subject[i];
      pool->starts[list->group[i] + 1] = next + 1;
    }
  }
  if (pool->counted && !spread)
    pool->copies = gk_clone(ctx, pool->weights, pool->rows, sizeof(double));
  for (size_t i = 0; pool->copies && i < pool->rows; i++)
    pool->copies[i] = fmax(1, floor(pool->copies[i] + 1e-6));
  return ctx->status;
}

static void scale_weights(gk_pool *pool) {
  for (size_t g = 0; g < pool->groups; g++) {
    const size_t from = pool->starts[g], to = pool->starts[g + 1];
    double *w = pool->weights, sum = 0, squares = 0;
    for (size_t i = from; i < to; i++) sum += w[i];
    for (size_t i = from; i < to; i++) squares += w[i] / sum * (w[i] / sum) / gk_copies_of(pool, i);
    pool->sizes[g] = fabs(sum * squares - 1) < 1e-9 ? sum : 1 / squares;
    for (size_t i = from; i < to; i++) w[i] *= pool->sizes[g] / sum;
  }
}

gmmkl_status gk_fill_pool(gmmkl_context *ctx, const gmmkl_study *study,
                          const gmmkl_options *options, const gmmkl_options *fit_options,
                          gk_pool *pool) {
  const size_t d = gk_max(study->x->d, study->y ? study->y->d : 0);
  if (d > GMMKL_MAX_COMPARED)
    return gk_fail(ctx, GMMKL_TOO_LARGE, "the samples have %zu columns; the limit is %d", d,
                   GMMKL_MAX_COMPARED);
  listing list = {0};
  GK_TRY(list_rows(ctx, study, pool->roles, &list));
  GK_TRY(read_weights(ctx, fit_options, &list));
  if (gk_given(options, GK_GIVEN))
    GK_TRY(give_role(ctx, &list, options, GK_GIVEN, GK_COVARIATE, &(const size_t *){NULL}));
  GK_TRY(drop_empty_rows(ctx, &list));
  GK_TRY(name_groups(ctx, study, &list, pool));
  GK_TRY(decide_weighing(ctx, &list, gk_option_value(fit_options, GK_WEIGHT_TYPE), pool));
  GK_TRY(drop_stray_groups(ctx, &list, pool));
  GK_TRY(arrange_rows(ctx, &list, pool));
  if (study->subjects) GK_TRY(gk_weigh_subjects(ctx, study->subjects, pool));
  scale_weights(pool);
  GK_TRY(gk_code_columns(ctx, &list.data, list.roles, gk_option_value(fit_options, GK_RESOLUTION),
                         pool));
  for (size_t j = 0; study->subjects && j < pool->d; j++)
    pool->columns[j].trait =
        pool->columns[j].given && !gk_varies_within_visits(pool, gk_codes_of(pool, pool->codes, j));
  return GMMKL_OK;
}

gmmkl_status gk_require_rows(gmmkl_context *ctx, const gk_pool *pool, size_t fewest) {
  for (size_t g = 0; g < pool->groups; g++)
    if (pool->sizes[g] < (double)fewest - 1e-9)
      return gk_fail(ctx, GMMKL_BAD_DATA, "%s has %s%.3g row%s, but %s needs at least %zu",
                     gk_quote(pool->names[g]).text, pool->weighted ? "weights that are worth " : "",
                     pool->sizes[g], pool->sizes[g] == 1 ? "" : "s", pool->purpose, fewest);
  return GMMKL_OK;
}

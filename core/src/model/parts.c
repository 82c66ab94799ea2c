/* Builds a model from a host's arrays, whose shapes it checks. */
#include <math.h>

#include "base/memory.h"
#include "model/mixture.h"
#include "model/validate.h"

/* Entry e of component c stands at [c * component_step + e * entry_step] in the host's array. */
typedef struct {
  bool diagonal;
  size_t component_step, entry_step;
} layout;

static size_t extent(const gmmkl_value *value, size_t axis) {
  if (value->rank == 0) return axis == 0 ? value->count : 1;
  return axis < value->rank ? value->dims[axis] : 1;
}

static bool has_shape(const gmmkl_value *value, size_t rows, size_t columns, size_t pages) {
  return value->rank <= 3 && extent(value, 0) == rows && extent(value, 1) == columns &&
         extent(value, 2) == pages;
}

static bool is_vector(const gmmkl_value *value, size_t count) {
  return has_shape(value, count, 1, 1) || has_shape(value, 1, count, 1) ||
         has_shape(value, 1, 1, count);
}

static gmmkl_status refuse(gmmkl_context *ctx, const gmmkl_model_parts *parts, const char *name,
                           gk_text wanted, const gmmkl_value *found) {
  return gk_fail_model(ctx, parts->label, "the %s must be %s, not %s", name, wanted.text,
                       gk_describe(found).text);
}

static gmmkl_status count_variables(gmmkl_context *ctx, const gmmkl_model_parts *parts, size_t k,
                                    size_t *d) {
  const gmmkl_value *means = &parts->means;
  *d = means->kind == GMMKL_NUMBERS ? means->count / k : 0;
  if (*d > 0 && (has_shape(means, k, *d, 1) || ((k == 1 || *d == 1) && is_vector(means, k * *d))))
    return GMMKL_OK;
  return refuse(ctx, parts, "means",
                gk_print("numbers, in a row for each of the %zu weight%s", k, gk_plural(k)), means);
}

static bool find_layout(const gmmkl_value *spread, gmmkl_spread kind, size_t k, size_t d,
                        layout *found) {
  const bool matrices = kind == GMMKL_COVARIANCES || kind == GMMKL_SIGMA;
  if (spread->kind != GMMKL_NUMBERS) return false;
  if (d == 1 && is_vector(spread, k))
    *found = (layout){!matrices, 1, 1};
  else if (matrices && has_shape(spread, d, d, k))
    *found = (layout){false, d * d, 1};
  else if (matrices && has_shape(spread, d, d, 1))
    *found = (layout){false, 0, 1};
  else if (kind == GMMKL_SIGMA && has_shape(spread, 1, d, k))
    *found = (layout){true, d, 1};
  else if (!matrices && has_shape(spread, k, d, 1))
    *found = (layout){true, 1, k};
  else if (kind == GMMKL_SIGMA ? has_shape(spread, 1, d, 1)
                               : !matrices && is_vector(spread, d) && (k == 1 || d == 1))
    *found = (layout){true, 0, 1};
  else
    return false;
  return true;
}

static gmmkl_status refuse_spread(gmmkl_context *ctx, const gmmkl_model_parts *parts, size_t k,
                                  size_t d) {
  static const char *const names[] = {"covariances", "variances", "standard deviations (sd)",
                                      "covariances (Sigma)"};
  gk_text wanted = gk_print("a %zu x %zu matrix", k, d);
  if (d == 1)
    wanted = gk_print("%zu number%s", k, gk_plural(k));
  else if (parts->spread_kind == GMMKL_COVARIANCES)
    wanted = gk_print("a %zu x %zu x %zu array or one %zu x %zu matrix", d, d, k, d, d);
  else if (parts->spread_kind == GMMKL_SIGMA)
    wanted =
        gk_print("%zu x %zu x %zu, 1 x %zu x %zu, %zu x %zu or 1 x %zu", d, d, k, d, k, d, d, d);
  return refuse(ctx, parts, names[parts->spread_kind], wanted, &parts->spread);
}

static double *gather(gmmkl_context *ctx, const double *from, layout where, size_t k,
                      size_t entries) {
  double *to = GK_NEW(ctx, double, k * entries);
  for (size_t c = 0; to && c < k; c++)
    for (size_t e = 0; e < entries; e++)
      to[c * entries + e] = from[c * where.component_step + e * where.entry_step];
  return to;
}

static gmmkl_status square_sds(gmmkl_context *ctx, const gmmkl_model *model, double *spreads) {
  for (size_t i = 0; i < model->k * model->d; i++) {
    const double sd = spreads[i];
    if (!(sd > 0))
      return gk_fail_model(ctx, model->label,
                           "the standard deviations (sd) must be positive, but component "
                           "%zu has %s for variable %s",
                           i / model->d + 1, gk_number(sd).text,
                           gk_variable(model->names, i % model->d).text);
    spreads[i] = sd * sd;
  }
  return GMMKL_OK;
}

static bool is_given(const gmmkl_value *value) {
  return value->kind != GMMKL_ABSENT && (value->count > 0 || value->kind > GMMKL_WORDS);
}

static bool is_true(const gmmkl_value *value) {
  return value->kind == GMMKL_NUMBERS && value->count == 1 && value->numbers[0] == 1;
}

static gmmkl_status take_extras(gmmkl_context *ctx, const gmmkl_model_parts *parts,
                                gmmkl_model *model) {
  const gmmkl_value *names = &parts->names, *collapsed = &parts->collapsed;
  if (parts->family.kind == GMMKL_WORDS && parts->family.count == 1)
    model->family = parts->family.words[0];
  model->shared = is_true(&parts->shared);
  model->tentative_names = is_true(&parts->tentative_names);
  const double factors = parts->factors.kind == GMMKL_NUMBERS && parts->factors.count == 1
                             ? parts->factors.numbers[0]
                             : 0;
  model->factors = factors >= 1 && factors < (double)model->d ? (size_t)factors : 0;
  if (is_given(names)) {
    if (names->kind != GMMKL_WORDS || names->count != model->d)
      return refuse(ctx, parts, "variable names",
                    gk_print("%zu string%s", model->d, gk_plural(model->d)), names);
    model->names = names->words;
  }
  if (is_given(collapsed) && collapsed->kind != GMMKL_NUMBERS)
    return refuse(ctx, parts, "collapsed marks", gk_print("logical values"), collapsed);
  /* Marks of another length date from before components were added or deleted by hand. */
  if (collapsed->count != model->k) return GMMKL_OK;
  bool *marks = GK_NEW(ctx, bool, model->k);
  for (size_t c = 0; marks && c < model->k; c++) marks[c] = collapsed->numbers[c] != 0;
  model->collapsed = marks;
  return ctx->status;
}

static gmmkl_status take_noise(gmmkl_context *ctx, const gmmkl_model_parts *parts,
                               gmmkl_model *model) {
  const gmmkl_value *share = &parts->noise, *box = &parts->noise_box;
  const size_t d = model->d;
  if (is_given(share) || is_given(box)) {
    if (share->kind != GMMKL_NUMBERS || share->count != 1)
      return refuse(ctx, parts, "share of noise", gk_print("one number"), share);
    model->noise = share->numbers[0];
  }
  if (!is_given(box)) return GMMKL_OK;
  if (box->kind != GMMKL_NUMBERS || !(d == 1 ? is_vector(box, 2) : has_shape(box, 2, d, 1)))
    return refuse(ctx, parts, "noise box",
                  gk_print("a 2 x %zu matrix of lower and upper limits", d), box);
  model->noise_box = gather(ctx, box->numbers, (layout){true, 1, 2}, 2, d);
  return ctx->status;
}

/* Weights that cannot be rescaled are left for the checks to refuse. */
static gmmkl_status normalize(gmmkl_context *ctx, gmmkl_model *model) {
  for (size_t c = 0; c < model->k; c++)
    if (!(model->weights[c] >= 0 && isfinite(model->weights[c]))) return GMMKL_OK;
  const double largest = gk_largest(model->weights, model->k);
  if (largest == 0) return gk_fail_model(ctx, model->label, "the weights are all 0");
  double *weights = GK_NEW(ctx, double, model->k);
  GK_TRY(ctx->status);
  for (size_t c = 0; c < model->k; c++) weights[c] = model->weights[c] / largest;
  gk_normalise(weights, model->k);
  model->weights = weights;
  return GMMKL_OK;
}

gmmkl_status gmmkl_model_new(gmmkl_context *ctx, const gmmkl_model_parts *parts,
                             const gmmkl_model **model) {
  gk_begin(ctx);
  const size_t k = parts->weights.count;
  if (parts->weights.kind != GMMKL_NUMBERS || k == 0 || !is_vector(&parts->weights, k))
    return refuse(ctx, parts, "weights", gk_print("a vector of numbers"), &parts->weights);
  size_t d = 0;
  GK_TRY(count_variables(ctx, parts, k, &d));
  layout spread = {0};
  if (!find_layout(&parts->spread, parts->spread_kind, k, d, &spread))
    return refuse_spread(ctx, parts, k, d);
  if (d == 1 && is_true(&parts->diagonal)) spread.diagonal = true;
  GK_TRY(gk_check_shape(ctx, k, d, spread.diagonal));

  gmmkl_model *result = GK_NEW(ctx, gmmkl_model, 1);
  GK_TRY(ctx->status);
  *result = (gmmkl_model){k, d, spread.diagonal, parts->weights.numbers, .label = parts->label};
  GK_TRY(take_extras(ctx, parts, result));
  GK_TRY(take_noise(ctx, parts, result));
  const gk_mark mark = gk_mark_now(ctx);
  result->means = gather(ctx, parts->means.numbers, (layout){true, 1, k}, k, d);
  double *spreads = gather(ctx, parts->spread.numbers, spread, k, spread.diagonal ? d : d * d);
  result->covariances = spreads;
  GK_TRY(ctx->status);
  if (parts->spread_kind == GMMKL_SD) GK_TRY(square_sds(ctx, result, spreads));
  if (parts->normalize) GK_TRY(normalize(ctx, result));
  *model = result;
  return gk_settle_model(ctx, mark, result);
}

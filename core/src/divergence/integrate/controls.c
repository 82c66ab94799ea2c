#include "divergence/integrate/controls.h"

#include <math.h>

#include "base/memory.h"
#include "divergence/integrate/integral.h"
#include "linalg/linalg.h"
#include "model/closed_forms.h"

enum { CONSTANT, SQUARE, FIRST_TERM };

/* A component serves if its posterior adds up to this much over the pilot. */
static const double LEAST_SHARE = 0.25;

/* A control that varies by less than this part of its size is rounding error, whose mean is not
 * known. One with less than this part of its variance left by the others is redundant. */
static const double FAINT = 1e-9;

/* Beyond this, a control's products with y might overflow. */
static const double LARGEST_SQUARE = 1e100;

/* Appends one mixture's components with the largest posteriors, the largest first. */
static void choose_terms(const gk_block_space *space, size_t first, const gk_near_terms *among,
                         gk_controls *controls) {
  double shares[GK_TERMS_PER_MIXTURE + 1], posterior[GK_BLOCK];
  size_t terms[GK_TERMS_PER_MIXTURE + 1] = {first}, count = 0;
  for (size_t place = 0; place < among->count; place++) {
    const double *column = among->columns + place * GK_BLOCK;
    for (size_t i = 0; i < GK_BLOCK; i++) posterior[i] = column[i] - among->log_total[i];
    gk_kernels()->exp(posterior, GK_BLOCK, posterior);
    const double share = gk_dot(posterior, space->weights, GK_BLOCK);
    if (!(share > LEAST_SHARE)) continue;
    size_t at = count;
    for (; at > 0 && shares[at - 1] < share; at--) {
      shares[at] = shares[at - 1];
      terms[at] = terms[at - 1];
    }
    shares[at] = share;
    terms[at] = first + among->components[place];
    count = gk_min(count + 1, GK_TERMS_PER_MIXTURE);
  }
  for (size_t i = 0; i < gk_max(count, 1); i++) controls->terms[controls->count++] = terms[i];
}

/* A log density in a source's standard coordinates z: constant - z' curvature z / 2 - slope' z. */
typedef struct {
  size_t d;
  bool diagonal;
  double *scratch, *slope, *curvature; /* its lower triangle, or its diagonal */
} quadratic;

/* Adds `sign` times the log of the term's weighted density, and returns that log's mean. With M =
 * (the term's whitener) (the source's factor), it is the term's peak less |M z + gap|^2 / 2. */
static double add_log_term(gmmkl_context *ctx, const gk_draw_source *source, const gk_mixture *g,
                           size_t b, double sign, quadratic *q) {
  const gk_mixture *f = source->mixture;
  const size_t d = q->d, a = source->component;
  double *gap = q->scratch, *row = gap + d, squares = gk_mahalanobis(f, a, g, b, gap);
  for (size_t i = 0; i < d && q->diagonal; i++) {
    const double entry = gk_whitener(g, b)[i] * gk_factor(f, a)[i];
    squares += entry * entry;
    q->slope[i] += sign * gap[i] * entry;
    q->curvature[i] += sign * entry * entry;
  }
  for (size_t i = 0; i < d && !q->diagonal && gk_poll(ctx, (double)(i * i)) == GMMKL_OK; i++) {
    gk_relative_factor_row(f, a, g, b, i, row);
    squares += gk_dot(row, row, i + 1);
    if (sign == 0) continue;
    gk_add_scaled(q->slope, sign * gap[i], row, i + 1);
    for (size_t j = 0; j <= i; j++) gk_add_scaled(q->curvature + j * d, sign * row[j], row, j + 1);
  }
  return g->log_peaks[b] - 0.5 * squares;
}

static double variance_of(const quadratic *q) {
  double sum = gk_dot(q->slope, q->slope, q->d);
  if (q->diagonal) return sum + 0.5 * gk_dot(q->curvature, q->curvature, q->d);
  for (size_t i = 0; i < q->d; i++) {
    const double *row = q->curvature + i * q->d;
    sum += gk_dot(row, row, i) + 0.5 * row[i] * row[i];
  }
  return sum;
}

static gmmkl_status find_means(gmmkl_context *ctx, const gk_draw_source *source,
                               const gk_block_space *space, gk_controls *controls) {
  const gk_mixture *f = &space->pair->f->mixture, *g = &space->pair->g->mixture;
  double *numbers = GK_NEW(ctx, double, 3 * f->d + gk_max(f->cells, g->cells));
  GK_TRY(ctx->status);
  quadratic difference = {f->d, f->diagonal && g->diagonal, numbers, numbers + 2 * f->d,
                          numbers + 3 * f->d};
  for (size_t c = FIRST_TERM; c < controls->count; c++) {
    const double sign = (c == controls->squared[0]) - (c == controls->squared[1]);
    const size_t term = controls->terms[c];
    controls->means[c] = term < f->k ? add_log_term(ctx, source, f, term, sign, &difference)
                                     : add_log_term(ctx, source, g, term - f->k, sign, &difference);
  }
  controls->means[SQUARE] = variance_of(&difference);
  return ctx->status;
}

/* to += factor * (control c less its mean). */
static void add_control(const gk_controls *controls, gk_block_space *space, size_t c, double factor,
                        double *restrict to) {
  const double mean = controls->means[c];
  double spare[2][GK_BLOCK];
  if (c == CONSTANT) {
    for (size_t i = 0; i < GK_BLOCK; i++) to[i] += factor;
  } else if (c == SQUARE) {
    const size_t a = controls->squared[0], b = controls->squared[1];
    const double *first = gk_term_column(space, controls->terms[a], GK_BLOCK, spare[0]);
    const double *second = gk_term_column(space, controls->terms[b], GK_BLOCK, spare[1]);
    const double centre = controls->means[a] - controls->means[b];
    for (size_t i = 0; i < GK_BLOCK; i++) {
      const double gap = first[i] - second[i] - centre;
      to[i] += factor * (gap * gap - mean);
    }
  } else {
    const double *column = gk_term_column(space, controls->terms[c], GK_BLOCK, spare[0]);
    for (size_t i = 0; i < GK_BLOCK; i++) to[i] += factor * (column[i] - mean);
  }
}

static void weigh(const gk_block_space *space, double *restrict column) {
  const double *weights = space->weights;
  for (size_t i = 0; i < GK_BLOCK; i++) column[i] *= weights[i];
}

void gk_residuals(const gk_controls *controls, const gk_regression *fit, gk_block_space *space,
                  const double *y, double *out) {
  gk_copy(out, y, GK_BLOCK);
  for (size_t c = 0; c < controls->count; c++)
    if (fit->coefficients[c] != 0) add_control(controls, space, c, -fit->coefficients[c], out);
  weigh(space, out);
}

/* The least-squares problem on the controls that are fit to use. */
typedef struct {
  size_t count;
  size_t used[GK_MOST_CONTROLS];
  double *columns;
  double lower[GK_MOST_CONTROLS][GK_MOST_CONTROLS]; /* the factor of their Gram matrix */
} design;

static bool is_unfit(const gk_controls *controls, size_t c, double square) {
  const double *means = controls->means;
  if (square > LARGEST_SQUARE) return true;
  if (c != SQUARE) return !(sqrt(square / GK_BLOCK) > FAINT * fabs(means[c]));
  const double size = 1 + fabs(means[controls->squared[0]]) + fabs(means[controls->squared[1]]);
  return !(sqrt(means[SQUARE]) > FAINT * size);
}

static void try_control(const gk_controls *controls, gk_block_space *space, size_t c, design *x) {
  double *column = x->columns + x->count * GK_BLOCK, *row = x->lower[x->count];
  gk_zero(column, GK_BLOCK);
  add_control(controls, space, c, 1, column);
  weigh(space, column);
  const double square = gk_dot(column, column, GK_BLOCK);
  for (size_t j = 0; j < x->count; j++)
    row[j] = (gk_dot(column, x->columns + j * GK_BLOCK, GK_BLOCK) - gk_dot(row, x->lower[j], j)) /
             x->lower[j][j];
  const double pivot = square - gk_dot(row, row, x->count);
  if (!(pivot > FAINT * square) || is_unfit(controls, c, square)) return;
  row[x->count] = sqrt(pivot);
  x->used[x->count++] = c;
}

static void regress(const gk_controls *controls, gk_block_space *space, const design *x,
                    const double *y, gk_regression *fit) {
  double left[GK_BLOCK], solution[GK_MOST_CONTROLS];
  *fit = (gk_regression){.coefficients = {y[0]}, .largest = fmax(0, gk_largest(y, GK_BLOCK))};
  gk_residuals(controls, fit, space, y, left);
  const double length = gk_length(left, GK_BLOCK);
  for (size_t i = 0; i < x->count; i++) {
    const double moment = gk_dot(left, x->columns + i * GK_BLOCK, GK_BLOCK);
    solution[i] = (moment - gk_dot(x->lower[i], solution, i)) / x->lower[i][i];
  }
  const double constant = x->count > 0 && length > 0 ? solution[0] / length : 0;
  fit->raw_sd = length * sqrt(fmax(0, 1 - constant * constant) / GK_BLOCK);
  for (size_t i = x->count; i-- > 0;) {
    solution[i] /= x->lower[i][i];
    gk_add_scaled(solution, -solution[i], x->lower[i], i);
    fit->coefficients[x->used[i]] += solution[i];
  }
  gk_residuals(controls, fit, space, y, left);
  fit->sd = gk_length(left, GK_BLOCK) / sqrt((double)(GK_BLOCK - 2 * x->count));
}

gmmkl_status gk_fit_controls(gmmkl_context *ctx, const gk_draw_source *source,
                             gk_block_space *space, size_t count, const double *const *y,
                             gk_controls *controls, gk_regression *fits) {
  *controls = (gk_controls){.count = FIRST_TERM, .squared = {FIRST_TERM}};
  choose_terms(space, 0, &space->f, controls);
  controls->squared[1] = space->g.count > 0 ? controls->count : FIRST_TERM;
  if (space->g.count > 0) choose_terms(space, space->pair->f->mixture.k, &space->g, controls);

  const gk_mark mark = gk_mark_now(ctx);
  design x = {.columns = GK_NEW(ctx, double, controls->count * GK_BLOCK)};
  GK_TRY(find_means(ctx, source, space, controls));
  for (size_t c = 0; c < controls->count; c++) try_control(controls, space, c, &x);
  for (size_t i = 0; i < count; i++) regress(controls, space, &x, y[i], &fits[i]);
  gk_release(ctx, mark);
  return GMMKL_OK;
}

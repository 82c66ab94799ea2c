/* With C the posterior covariance and v a term's variance, its part of A = I - C / v says how far
 * the data determine each coefficient. The evidence is greatest where |beta|^2 = v tr A (MacKay).
 * If the gradient has r times the noise that the curvature implies, the right side is r times as
 * large, and the shrinkage is again S / (S + N). */
#include "ratio/evidence.h"

#include <string.h>

#include "base/memory.h"
#include "linalg/linalg.h"

enum { UPDATES = 4 };

/* A term that is shrunk to less than this share of its size, and falling, has no signal. */
static const double LEAST_KEPT = 0.05;

double gk_log_prior_of(const gk_logistic *fit) {
  const double *beta = fit->beta + 1;
  double sum = 0;
  for (const gk_fitted_term *t = fit->terms; t < fit->terms + fit->count; beta += t++->term.size)
    sum -= gk_dot(beta, beta, t->term.size) / (2 * t->variance);
  return sum;
}

/* `pull` is the gradient at coefficients of 0. */
static gmmkl_status solve(gmmkl_context *ctx, gk_quadratic_fit *local, const double *pull,
                          double *inverse, gk_logistic *fit) {
  const size_t p = fit->p;
  double *c = fit->covariance;
  for (unsigned attempt = 0;; attempt++) {
    const double ridge = 1e-12 * pow(1e3, attempt);
    gk_copy(c, local->curvature, p * p);
    c[0] += 1e-8;
    for (size_t t = 0, j = 1; t < fit->count; t++)
      for (const size_t end = j + fit->terms[t].term.size; j < end; j++)
        c[j * (p + 1)] += 1 / fit->terms[t].variance + ridge * c[j * (p + 1)];
    if (gk_cholesky(ctx, c, p, c)) break;
    GK_TRY(ctx->status);
    if (ridge > 1)
      return gk_fail(ctx, GMMKL_CANNOT_FIT, "the weights are too uneven to compare the samples");
  }
  gk_invert_factored(ctx, c, p, inverse);
  for (size_t j = 0; j < p; j++) local->target[j] = gk_dot(c + j * p, pull, p);
  return ctx->status;
}

/* The variance that the draws of noise give a term's coefficients, over that of the model. */
static double design_effect(const gk_quadratic_fit *local, const gk_logistic *fit, gk_range own) {
  const size_t p = fit->p;
  double measured = 0, expected = 0;
  for (size_t j = own.from; j < own.from + own.count; j++) {
    const double *row = fit->covariance + j * p;
    double moves[GK_DRAWS_OF_NOISE] = {0};
    for (size_t l = 0; l < p; l++)
      gk_add_scaled(moves, row[l], local->pulls + l * GK_DRAWS_OF_NOISE, GK_DRAWS_OF_NOISE);
    measured += gk_dot(moves, moves, GK_DRAWS_OF_NOISE) / (GK_DRAWS_OF_NOISE - 1);
    expected += row[j];
    for (size_t t = 0, l = 1; t < fit->count; l += fit->terms[t++].term.size)
      expected -= gk_dot(row + l, row + l, fit->terms[t].term.size) / fit->terms[t].variance;
  }
  return fmax(0.5, measured / fmax(expected, 1e-300));
}

/* Gives the factor for the term's variance by Fisher's scoring, or 0 to drop it. */
static double judge(const gk_quadratic_fit *local, gk_logistic *fit, size_t t, size_t from) {
  gk_fitted_term *term = &fit->terms[t];
  const size_t size = term->term.size, p = fit->p;
  double trace = 0, squares = 0;
  for (size_t j = from; j < from + size; j++) {
    const double *row = fit->covariance + j * p, own = row[j] / term->variance;
    trace += 1 - own;
    squares +=
        gk_dot(row + from, row + from, size) / (term->variance * term->variance) + 1 - 2 * own;
  }
  term->parameters = trace = fmax(trace, 1e-9);
  term->noise = term->term.noise;
  if (local->pulls)
    term->noise *=
        fmax(term->term.least_design_effect, design_effect(local, fit, (gk_range){from, size}));
  if (term->term.fixed) return 1;
  const double kept = squares / trace,
               ratio = gk_dot(local->target + from, local->target + from, size) /
                       (term->variance * term->noise * trace);
  if (kept < LEAST_KEPT && ratio < 1) return 0;
  const double factor =
      ratio < 1 ? 1 + (ratio - 1) / fmax(kept, 0.3) : pow(ratio, 1 / fmax(kept, 0.5));
  return fmin(fmax(factor, ratio / 4), fmin(20, term->most_variance / term->variance));
}

static void remove_rows(double *matrix, size_t rows, size_t width, gk_range gone) {
  gk_copy(matrix + gone.from * width, matrix + (gone.from + gone.count) * width,
          (rows - gone.from - gone.count) * width);
}

static void drop_term(gk_quadratic_fit *local, double *pull, gk_logistic *fit, size_t t,
                      size_t from) {
  const gk_range gone = {from, fit->terms[t].term.size};
  const size_t p = fit->p, left = p - gone.count;
  remove_rows(local->curvature, p, p, gone);
  for (size_t j = 0; j < left; j++) {
    remove_rows(local->curvature + j * p, p, 1, gone);
    gk_copy(local->curvature + j * left, local->curvature + j * p, left);
  }
  remove_rows(pull, p, 1, gone);
  remove_rows(fit->beta, p, 1, gone);
  if (local->pulls) remove_rows(local->pulls, p, GK_DRAWS_OF_NOISE, gone);
  memmove(fit->terms + t, fit->terms + t + 1, (--fit->count - t) * sizeof *fit->terms);
  fit->p = left;
}

gmmkl_status gk_weigh_evidence(gmmkl_context *ctx, gk_quadratic_fit *local, gk_logistic *fit) {
  double *pull = local->gradient, *inverse = GK_NEW(ctx, double, fit->p * fit->p);
  GK_TRY(ctx->status);
  for (size_t j = 0; j < fit->p; j++)
    pull[j] += gk_dot(local->curvature + j * fit->p, fit->beta, fit->p);
  for (size_t update = 0;; update++) {
    double factors[GK_MOST_TERMS], change = 0;
    GK_TRY(solve(ctx, local, pull, inverse, fit));
    for (size_t t = 0, from = 1; t < fit->count; from += fit->terms[t++].term.size) {
      factors[t] = judge(local, fit, t, from);
      change = fmax(change, fabs(factors[t] - 1));
    }
    if (update == UPDATES || change < 0.05) return GMMKL_OK;
    for (size_t t = fit->count, from = fit->p; t-- > 0;) {
      from -= fit->terms[t].term.size;
      fit->terms[t].variance *= factors[t];
      if (factors[t] < 1e-12) drop_term(local, pull, fit, t, from);
    }
  }
}

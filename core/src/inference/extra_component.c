/* Each start splits one component: along its longest axis, towards a row, or into a narrow and a
 * wide half. All run briefly, and the best goes on. */
#include "inference/extra_component.h"

#include "base/memory.h"
#include "linalg/linalg.h"

enum { ALONG_AXIS, BY_WIDTH, TOWARDS_ROW };
enum { STARTS_PER_COMPONENT = 2, OTHER_STARTS = 2, BRIEF_STEPS = 5, POWER_STEPS = 12 };

/* The halves of a Gaussian lie sqrt(2 / pi) sd from its mean. */
static const double HALF_APART = 0.8;

/* A climb may yet gain more than its pace shows, on leaving a saddle. A needless component gains
 * about 1 for each of its parameters in all, and this much more with a chance near e^-10. */
static const double LATE_GAIN = 10;

typedef struct {
  gk_rules rules;
  const gk_columns *columns;
  const gk_rows *rows;
  double weight;
  double hopeless; /* a climb that heads for less than this log-likelihood ends */
  gk_random *random;
  double *axis, *work; /* d each */
} search;

static void times_covariance(const gk_mixture *m, size_t c, const double *v, double *out) {
  const double *covariance = gk_covariance(m, c);
  for (size_t j = 0; j < m->d; j++)
    out[j] = m->diagonal ? covariance[j] * v[j] : gk_dot(covariance + j * m->d, v, m->d);
}

/* Scales the axis to one sd of component c. */
static void normalise(search *s, const gk_mixture *m, size_t c) {
  const double length = sqrt(gk_whiten(m, c, memcpy(s->work, s->axis, m->d * sizeof(double))));
  for (size_t j = 0; length > 0 && j < m->d; j++) s->axis[j] /= length;
}

/* Starts towards a random row. The power method turns that to the longest axis, in units of the
 * columns' widths, which leave out the gaps between clusters. */
static void find_axis(search *s, const gk_mixture *m, size_t c, size_t power_steps) {
  const size_t row = gk_random_below(s->random, s->rows->data.rows);
  for (size_t j = 0; j < m->d; j++) {
    const double offset = gk_value_at(s->rows, row, j) - gk_mean(m, c)[j];
    s->axis[j] = isnan(offset) ? 0 : offset;
  }
  normalise(s, m, c);
  for (size_t step = 0; step < power_steps; step++) {
    for (size_t j = 0; j < m->d; j++) {
      const double width = s->columns->each[j].width;
      s->work[j] = width > 0 ? s->axis[j] / width / width : 0;
    }
    times_covariance(m, c, s->work, s->axis);
    normalise(s, m, c);
  }
}

/* Makes component c the half on `side`, -1 or 1, of the axis or, without one, of the widths. */
static void halve(gk_mixture *m, size_t c, const double *axis, double side) {
  double *covariance = gk_covariance(m, c);
  m->weights[c] /= 2;
  for (size_t at = 0; !axis && at < m->cells; at++) covariance[at] *= 1 + side / 2;
  for (size_t i = 0; axis && i < m->d; i++) {
    const double lost = HALF_APART * HALF_APART * axis[i];
    gk_mean(m, c)[i] += side * HALF_APART * axis[i];
    if (m->diagonal)
      covariance[i] -= lost * axis[i];
    else
      gk_add_scaled(covariance + i * m->d, -lost, axis, m->d);
  }
  if (!m->diagonal) gk_mirror(covariance, m->d);
}

static gmmkl_status write_start(gmmkl_context *ctx, search *s, const gk_mixture *from,
                                size_t number, gk_mixture *start) {
  const size_t k = gk_max(from->k, 1), c = number % k, kind = gk_min(number / k, TOWARDS_ROW);
  /* Where all components have one volume, halves of two widths would be one again. */
  const bool by_width = kind == BY_WIDTH && s->rules.family->code[0] == 'V';
  for (size_t other = 0; other <= k; other++)
    gk_component_copy(start, other, from, other < k ? other : c);
  gk_set_noise(start, *from->noise, from->noise_box);
  find_axis(s, from, c, kind == ALONG_AXIS ? POWER_STEPS : 0);
  halve(start, c, by_width ? NULL : s->axis, -1);
  halve(start, k, by_width ? NULL : s->axis, 1);
  return gk_settle(ctx, &s->rules, start);
}

/* The likelihood has no bound where a covariance of its own rests on hardly more rows than it takes
 * to make it regular. */
static bool is_regular(const search *s, const gk_mixture *m) {
  const double needed = s->rules.family->shared ? 0 : (m->diagonal ? 1 : (double)m->d) + 2;
  for (size_t c = 0; c < m->k; c++)
    if (m->weights[c] * (1 - *m->noise) * s->weight < needed) return false;
  return true;
}

static gmmkl_status climb_on(gmmkl_context *ctx, const search *s, gk_em *em, gk_pass *pass) {
  GK_TRY(gk_em_run(ctx, em, pass, 1));
  while (!em->done) {
    const double before = em->loglik;
    GK_TRY(gk_em_run(ctx, em, pass, BRIEF_STEPS));
    const double pace = fabs(em->loglik - before) / BRIEF_STEPS;
    if (em->loglik + pace * (double)(em->stopping.max_iter - em->iterations) < s->hopeless) break;
  }
  return GMMKL_OK;
}

static gmmkl_status add_one(gmmkl_context *ctx, search *s, const gk_mixture *from, gk_mixture *best,
                            double *loglik) {
  const size_t starts = STARTS_PER_COMPONENT * from->k + OTHER_STARTS;
  const gk_stopping stopping = gk_stopping_for_ratios(s->weight);
  gk_mixture *runs = GK_NEW(ctx, gk_mixture, starts);
  double *reached = GK_NEW(ctx, double, starts);
  gk_em em;
  gk_pass *pass = NULL;
  GK_TRY(gk_em_new(ctx, &s->rules, from->d, &em));
  GK_TRY(gk_pass_new(ctx, s->rows, &em.trial, &pass));
  for (size_t i = 0; i < starts; i++) {
    GK_TRY(gk_mixture_new(ctx, from->k + 1, from->d, from->diagonal, &runs[i]));
    GK_TRY(write_start(ctx, s, from, i, &runs[i]));
    gk_em_start(&em, &runs[i], (gk_stopping){stopping.tol, BRIEF_STEPS});
    GK_TRY(gk_em_run(ctx, &em, pass, SIZE_MAX));
    gk_mixture_copy(&runs[i], &em.current);
    reached[i] = is_regular(s, &em.current) ? em.loglik : -INFINITY;
  }
  for (*loglik = -INFINITY; *loglik == -INFINITY;) {
    size_t best_run = 0;
    for (size_t i = 1; i < starts; i++)
      best_run = reached[i] > reached[best_run] + 1e-6 ? i : best_run;
    if (reached[best_run] == -INFINITY) break;
    reached[best_run] = -INFINITY;
    gk_em_start(&em, &runs[best_run], stopping);
    GK_TRY(climb_on(ctx, s, &em, pass));
    if (is_regular(s, &em.current)) *loglik = em.loglik;
  }
  *best = em.current;
  return GMMKL_OK;
}

gmmkl_status gk_add_components(gmmkl_context *ctx, const gk_rules *rules, const gk_columns *columns,
                               const gk_rows *rows, const gk_mixture *from, gk_random *random,
                               double wanted, double *loglik) {
  const gk_mark mark = gk_mark_now(ctx);
  search s = {*rules, columns, rows, .random = random, .axis = GK_NEW(ctx, double, 2 * from->d)};
  GK_TRY(ctx->status);
  s.work = s.axis + from->d;
  s.weight = gk_total_weight(rows, rows->data.rows);
  gk_mixture grown = *from;
  *loglik = 0;
  while (isfinite(*loglik) && grown.k < rules->k) {
    const gk_mixture smaller = grown;
    s.rules.k = smaller.k;
    const double parameters = gk_free_parameters(&s.rules, from->d);
    s.rules.k++;
    const double margin = gk_free_parameters(&s.rules, from->d) - parameters + LATE_GAIN;
    s.hopeless = s.rules.k == rules->k ? wanted - margin : -INFINITY;
    GK_TRY(add_one(ctx, &s, &smaller, &grown, loglik));
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

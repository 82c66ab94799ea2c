/* A candidate is a block, a piece, a single feature, a few directions or a box. It enters if its
 * evidence exceeds the log of the number of its rivals, so that noise seldom does. Features that
 * say nothing then cost neither time nor accuracy. */
#include "ratio/search.h"

#include <string.h>

#include "base/memory.h"
#include "ratio/screen.h"

/* Round r admits the best 1 + r / 2 candidates. */
enum { ROUNDS = 12, MOST_TRIED = ROUNDS * ROUNDS, LARGEST_TERM = 400 };

/* Tails extend best by the terms of Gaussians, so the first is one of those unless another has so
 * many times its gain. */
static const double GAUSSIAN_PREFERENCE = 4;

/* The log-likelihood's gain has an sd of about its root. Steps and rounds end at these shares of
 * that, which no interval would show. */
static const double STEP_TOLERANCE = 0.02, ROUND_TOLERANCE = 0.05;

/* Each block's best range, the directions of the four best pieces, and a box. */
enum { DIRECTIONS = GK_BLOCK_KINDS, BOX = DIRECTIONS + 4, PROPOSALS };

typedef struct {
  gk_logistic *fit;
  gk_screening screening;
  gk_range tried[MOST_TRIED];
  size_t tried_count;
  gk_proposal proposals[PROPOSALS];
  gk_unfitted *unfitted;
  double most_noise; /* that counts for what is unfitted; set in the first round */
} search;

static bool was_tried(const search *work, gk_range range) {
  for (const gk_range *r = work->tried; r < work->tried + work->tried_count; r++)
    if (r->from == range.from && r->count == range.count) return true;
  return false;
}

/* A step's time grows with the square of the coefficients, so smaller terms are tried first. */
static double priority_of(const gk_proposal *proposal) {
  return proposal->gain / (1 + (double)proposal->term.size / LARGEST_TERM);
}

/* A large block that enters by chance brings more error than a small one. */
static double cost_of(gk_signal signal, size_t rivals) {
  return 1 + log((double)rivals) + 0.3 * log(signal.freedom);
}

static gk_signal consider(search *work, gk_block_kind kind, gk_range range, size_t column,
                          size_t rivals) {
  const gk_features *features = work->screening.features;
  const gk_signal signal = gk_signal_in(&work->screening, range, column);
  if (signal.chi_squared <= signal.freedom) return signal;
  const double cost = cost_of(signal, rivals),
               gain =
                   gk_evidence(signal.chi_squared, signal.freedom, work->fit->contrast->freedom) -
                   cost;
  if (gain <= work->proposals[kind].gain || was_tried(work, range)) return signal;
  if (range.count <= LARGEST_TERM && gk_has_room(work->fit, range.count))
    work->proposals[kind] =
        (gk_proposal){{features, range.count, range, .noise = gk_gap_noise(features, column),
                       .least_design_effect = signal.design_effect},
                      gain,
                      cost};
  else
    work->unfitted->remainder =
        fmax(work->unfitted->remainder, signal.noise * (signal.chi_squared - signal.freedom));
  return signal;
}

static void consider_block(search *work, gk_block_kind kind) {
  const gk_features *features = work->screening.features;
  const gk_range block = features->blocks[kind];
  size_t pieces = 0;
  for (size_t at = 0; at < features->piece_count; at++) pieces += features->pieces[at].kind == kind;
  const gk_signal signal = consider(work, kind, block, GK_NO_COLUMN, 1);
  const double noise = fmin(signal.noise, work->most_noise);
  work->unfitted->hidden = fmax(work->unfitted->hidden, noise * sqrt(2 * signal.freedom));
  work->unfitted->noise = fmax(work->unfitted->noise, noise);
  for (const gk_piece *piece = features->pieces; piece < features->pieces + features->piece_count;
       piece++) {
    if (piece->kind != kind || block.count == 1) continue;
    if (pieces > 1 && piece->range.count > 1)
      consider(work, kind, piece->range, piece->column, pieces);
    for (size_t j = piece->range.from; j < piece->range.from + piece->range.count; j++) {
      const double score = work->screening.scores[j * GK_DRAWS_OF_NOISE];
      if (score * score > 4 * work->screening.variances[j])
        consider(work, kind, (gk_range){j, 1}, piece->column, block.count);
    }
  }
}

/* A covariate that is constant within subjects gives a block a huge design effect, but its noise
 * cancels in a conditional divergence. What counts is the largest among the other columns. */
static double noise_of_variables(const search *work) {
  const gk_features *f = work->screening.features;
  double noise = 1;
  for (const gk_piece *p = f->pieces; p < f->pieces + f->piece_count; p++)
    if (p->column != GK_NO_COLUMN && !f->pool->columns[p->column].given)
      noise = fmax(noise, gk_signal_in(&work->screening, p->range, p->column).noise);
  return noise;
}

static gk_proposal *extreme(gk_proposal *proposals, size_t count, double sign) {
  gk_proposal *found = proposals;
  for (size_t i = 1; i < count; i++)
    if (sign * priority_of(proposals + i) > sign * priority_of(found)) found = proposals + i;
  return found;
}

static gmmkl_status propose(gmmkl_context *ctx, const gk_features *features, const uint8_t *bins,
                            search *work) {
  memset(work->proposals, 0, sizeof work->proposals);
  *work->unfitted = (gk_unfitted){.chosen = work->unfitted->chosen, .noise = 1};
  GK_TRY(gk_draw_noise(ctx, work->fit));
  GK_TRY(gk_screen(ctx, work->fit, features, &work->screening));
  if (work->most_noise == 0)
    work->most_noise = features->pool->has_given ? noise_of_variables(work) : INFINITY;
  for (gk_block_kind kind = 0; kind < GK_BLOCK_KINDS; kind++)
    if (features->blocks[kind].count > 0) consider_block(work, kind);

  static const gk_block_kind gaussian[] = {GK_SPREADS, GK_MEAN, GK_RADIUS, GK_PRODUCTS};
  for (size_t i = 0; work->fit->count == 0 && i < GK_COUNT(gaussian); i++)
    work->proposals[gaussian[i]].gain *= GAUSSIAN_PREFERENCE;
  for (const gk_piece *piece = features->pieces; piece < features->pieces + features->piece_count;
       piece++) {
    if (piece->kind != GK_PRODUCTS && piece->kind != GK_COMPONENT_PRODUCTS) continue;
    gk_proposal own = {0}, *worst = extreme(work->proposals + DIRECTIONS, BOX - DIRECTIONS, -1);
    GK_TRY(gk_find_directions(ctx, &work->screening, piece, &own));
    if (own.gain > worst->gain) *worst = own;
  }
  return gk_find_box(ctx, &work->screening, bins, &work->proposals[BOX]);
}

/* Takes the best proposals out of the round's memory, which it releases. No term can gain more than
 * the log-likelihood lacks. */
static gmmkl_status admit(gmmkl_context *ctx, search *work, size_t most, gk_mark mark,
                          size_t *admitted) {
  gk_proposal chosen[ROUNDS];
  gmmkl_context keeper;
  gk_context_init(&keeper, NULL);
  for (*admitted = 0; *admitted < most; ++*admitted) {
    gk_proposal *best = extreme(work->proposals, PROPOSALS, 1);
    if (!(best->gain > 0 && best->cost < -work->fit->loglik)) break;
    chosen[*admitted] = *best;
    (void)gk_own_term(&keeper, &chosen[*admitted].term);
    best->gain = 0;
  }
  GK_TRY(gk_release_but_kept(ctx, mark, &keeper));
  for (const gk_proposal *p = chosen; p < chosen + *admitted; p++) {
    if (p->term.range.count > 0) work->tried[work->tried_count++] = p->term.range;
    if (gk_has_room(work->fit, p->term.size)) GK_TRY(gk_add_term(ctx, work->fit, p->term));
    work->unfitted->chosen = fmax(work->unfitted->chosen, 2 * (p->cost + log(GK_BLOCK_KINDS)));
  }
  return GMMKL_OK;
}

/* The log-likelihood that new rows would have, by Akaike's argument. */
static double merit_of(const gk_logistic *fit) {
  double merit = fit->loglik;
  for (const gk_fitted_term *t = fit->terms; t < fit->terms + fit->count; t++)
    merit -= t->parameters * t->noise;
  return merit;
}

static gmmkl_status add_fixed(gmmkl_context *ctx, const gk_features *features, gk_range range,
                              gk_logistic *fit) {
  if (range.count == 0 || !gk_has_room(fit, range.count + LARGEST_TERM)) return GMMKL_OK;
  return gk_add_term(ctx, fit, (gk_term){features, range.count, range, .noise = 1, .fixed = true});
}

gmmkl_status gk_fit_main_effects(gmmkl_context *ctx, const gk_features *features,
                                 gk_logistic *fit) {
  GK_TRY(add_fixed(ctx, features, features->blocks[GK_SCORES], fit));
  for (const gk_piece *p = features->pieces; p < features->pieces + features->piece_count; p++)
    if (p->kind == GK_LEVELS && !features->pool->columns[p->column].measured)
      GK_TRY(add_fixed(ctx, features, p->range, fit));
  return gk_converge(ctx, fit, STEP_TOLERANCE);
}

gmmkl_status gk_grow_ratio(gmmkl_context *ctx, const gk_features *features, gk_logistic *fit,
                           gk_unfitted *unfitted) {
  search work = {fit, .unfitted = unfitted};
  uint8_t *bins = NULL;
  *unfitted = (gk_unfitted){0};
  GK_TRY(gk_bin_rows(ctx, features, fit->contrast->rows, &bins));
  const double first = merit_of(fit);
  size_t idle = 0;
  for (size_t round = 0, admitted = 1; admitted > 0; round++) {
    const double before = merit_of(fit), sd = sqrt(fmax(10, before - first));
    const size_t terms = fit->count;
    const gk_mark mark = gk_mark_now(ctx);
    GK_TRY(propose(ctx, features, bins, &work));
    GK_TRY(admit(ctx, &work, round < ROUNDS && idle < 2 ? 1 + round / 2 : 0, mark, &admitted));
    if (admitted > 0) GK_TRY(gk_converge(ctx, fit, STEP_TOLERANCE * sd));
    /* A round whose terms were all dropped says nothing about the other candidates. */
    idle += fit->count > terms && merit_of(fit) - before < ROUND_TOLERANCE * sd;
  }
  return GMMKL_OK;
}

/* The EM loop, turned inside out: it names a mixture to try, and is told its statistics. So the
 * same code serves rows in memory and rows that a host fetches. */
#ifndef GK_EM_H
#define GK_EM_H

#include "fit/em/estep.h"
#include "fit/em/lbfgs.h"

typedef struct {
  double tol; /* on the gain per row; 0 for plain steps up to the limit */
  size_t max_iter;
} gk_stopping;

typedef struct {
  gk_rules rules;
  gk_stopping stopping;
  gk_mixture trial;   /* whose statistics are wanted next */
  gk_mixture current; /* the best so far, which the figures below describe */
  double loglik, icl_penalty;
  double objective;
  size_t iterations, passes; /* failed leaps are passes too */
  bool evaluated, done, converged;
  bool resumed; /* the start is an earlier run's end, so even the first step cannot descend */
  bool traced;
  double *trace;
  gk_guide *guide; /* or NULL */
  double total;    /* the weight of the rows */

  gk_mixture plain; /* the EM step from `current` */
  gk_accelerator *accelerator;
  bool leaping, leapt; /* `trial` is a leap; `current` was one */
  size_t failed_leaps, plain_steps_due, small_gains, trace_room, scoring_from;
  size_t listed_in; /* the iteration in which the pass's shortlists were made */
  double listed_at; /* and the log-likelihood then */
} gk_em;

gmmkl_status gk_em_new(gmmkl_context *ctx, const gk_rules *rules, size_t d, gk_em *em);

/* The start has the family's storage. */
void gk_em_start(gk_em *em, const gk_mixture *start, gk_stopping stopping);

/* For a start near a maximum: lets a sample guide the leaps (scoring.h), once plain passes have
 * cost about as much as that will. A pass takes as long as one over `rows` rows in memory. */
gmmkl_status gk_em_score_on(gmmkl_context *ctx, gk_em *em, const gk_rows *sample, double rows);

/* Takes the statistics of `trial`. A traced run may allocate. */
gmmkl_status gk_em_take(gmmkl_context *ctx, gk_em *em, const gk_statistics *sums);

/* Runs on rows in memory, to the end or for that many more iterations. If the pass has room for
 * shortlists (shortlist.h), they are renewed as the mixture moves. The likelihoods are then low by
 * about 1e-5 per row, so such a run serves to come near a maximum. */
gmmkl_status gk_em_run(gmmkl_context *ctx, gk_em *em, gk_pass *pass, size_t iterations);

/* A whole run from `m`, which it replaces by the maximum. `em` is left with the run's figures. */
gmmkl_status gk_climb(gmmkl_context *ctx, const gk_rules *rules, const gk_rows *rows,
                      gk_stopping stopping, gk_mixture *m, gk_em *em);

#endif

/* EM that looks only at shortlists of the rows (shortlist.h), and renews them as the mixture moves.
 * Its likelihoods are low by about 1e-5 per row, so it serves to come near a maximum. For a small
 * mixture, or one whose components all overlap, it is plain EM. */
#ifndef GK_LISTED_EM_H
#define GK_LISTED_EM_H

#include "fit/em/em.h"

typedef struct {
  gk_em em;
  gk_pass *pass;
  double listed_at; /* the log-likelihood when the lists were made */
  size_t age;       /* iterations since */
  double total;     /* the weight of the rows */
} gk_listed_em;

gmmkl_status gk_listed_em_new(gmmkl_context *ctx, const gk_rules *rules, const gk_rows *rows,
                              gk_listed_em *run);

/* gk_em_run(), after gk_em_start() on `run->em`. */
gmmkl_status gk_listed_em_run(gmmkl_context *ctx, gk_listed_em *run, size_t iterations);

#endif

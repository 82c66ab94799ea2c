#include "fit/em/listed_em.h"

/* A listing costs about as much as ten listed passes. Measured on speech, lists last for this gain
 * per row, or this many iterations. */
static const double MOST_GAIN = 0.2;
enum { MOST_AGE = 24 };

gmmkl_status gk_listed_em_new(gmmkl_context *ctx, const gk_rules *rules, const gk_rows *rows,
                              gk_listed_em *run) {
  GK_TRY(gk_em_new(ctx, rules, rows->data.d, &run->em));
  return gk_listing_pass_new(ctx, rows, &run->em.trial, &run->pass);
}

/* New lists are a new objective, so the current mixture is evaluated again. */
static gmmkl_status renew_lists(gmmkl_context *ctx, gk_listed_em *run) {
  gk_em *em = &run->em;
  const bool was_listed = gk_listed_share(run->pass) < 1;
  const gk_statistics *sums = NULL;
  GK_TRY(gk_pass_list(ctx, run->pass, &em->current));
  if (was_listed || gk_listed_share(run->pass) < 1) {
    GK_TRY(gk_pass_run(ctx, run->pass, &em->current, &sums));
    em->objective += *sums->loglik - em->loglik;
    em->loglik = *sums->loglik;
  }
  run->listed_at = em->loglik;
  run->age = 0;
  return GMMKL_OK;
}

static gmmkl_status begin(gmmkl_context *ctx, gk_listed_em *run) {
  const gk_statistics *sums = NULL;
  GK_TRY(gk_pass_list(ctx, run->pass, &run->em.trial));
  GK_TRY(gk_pass_run(ctx, run->pass, &run->em.trial, &sums));
  run->listed_at = *sums->loglik;
  run->total = gk_total_count(sums);
  run->age = 0;
  return gk_em_take(ctx, &run->em, sums);
}

gmmkl_status gk_listed_em_run(gmmkl_context *ctx, gk_listed_em *run, size_t iterations) {
  gk_em *em = &run->em;
  if (!em->evaluated) GK_TRY(begin(ctx, run));
  for (size_t i = 0; i < iterations && !em->done; i++, run->age++) {
    if (run->age >= MOST_AGE || em->loglik - run->listed_at > MOST_GAIN * run->total)
      GK_TRY(renew_lists(ctx, run));
    GK_TRY(gk_em_run(ctx, em, run->pass, 1));
  }
  return GMMKL_OK;
}

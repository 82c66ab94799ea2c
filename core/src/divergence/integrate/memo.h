/* The pairs of a matrix share one seed, so a row's draws from f, with f's terms at them, serve
 * against every g. */
#ifndef GK_MEMO_H
#define GK_MEMO_H

#include "divergence/integrate/block.h"

/* For mixtures of d variables and at most k components. */
gmmkl_status gk_memo_new(gmmkl_context *ctx, size_t d, size_t k, gk_memo **memo);

/* Forgets everything, and keeps draws from `f` from now on. */
void gk_memo_begin(gk_memo *memo, const gk_mixture *f);

/* Puts back what gk_draw() left, but for z, if the pair's memo has it under that key. */
bool gk_recall(gk_block_space *space, const gk_draw_source *source, uint64_t key);
void gk_remember(const gk_block_space *space, uint64_t key);

#endif

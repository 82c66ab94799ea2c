/* Moves from one local maximum towards another. Each frees a component that does little, and puts
 * it where one seems to be lacking. */
#ifndef GK_MOVES_H
#define GK_MOVES_H

#include "fit/search/starts.h"

typedef struct gk_moves gk_moves;

/* Studies a fit of at least two components, which must stay as it is while the moves are made. */
gmmkl_status gk_moves_new(gmmkl_context *ctx, const gk_search_rows *search_rows,
                          const gk_rules *rules, const gk_mixture *fit, gk_moves **moves);

/* Move number `index` from that fit. The first are the most promising, and later ones more random.
 */
gmmkl_status gk_make_move(gmmkl_context *ctx, const gk_moves *moves, size_t index, uint64_t seed,
                          gk_mixture *start);

#endif

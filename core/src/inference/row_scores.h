/* Each row's expected score in standard coordinates (parameters.h), and the information that is
 * lost by not knowing its component and its missing values.
 *
 * A row's complete-data score u is also its part of the statistics. So a change of the parameters
 * changes the expected statistics by Var(u | what is seen) times it (Louis, 1982). */
#ifndef GK_ROW_SCORES_H
#define GK_ROW_SCORES_H

#include "fit/data/rows.h"
#include "model/mixture.h"

/* The number of standard coordinates. The last is the noise's, and its score is 1 for a row of
 * noise. */
size_t gk_coordinate_count(size_t k, size_t d, bool diagonal);

typedef struct gk_scorer gk_scorer;

gmmkl_status gk_scorer_new(gmmkl_context *ctx, const gk_mixture *m, const gk_rows *rows,
                           gk_scorer **scorer);

/* Gives the scores of the block of rows that starts at `from`, row by row. They may be changed, and
 * last until the next call. */
gmmkl_status gk_score_rows(gmmkl_context *ctx, gk_scorer *scorer, size_t from, double **scores);

/* Writes the weighted sum over the rows of Var(u | what is seen), to a square of zeros. */
gmmkl_status gk_missing_information(gmmkl_context *ctx, gk_scorer *s, double *information);

#endif

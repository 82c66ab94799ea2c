/* Fisher scoring for large data, so that few passes over them are needed.
 *
 * In standard coordinates (parameters.h), an EM step is the gradient g. Newton's step would divide
 * it by the share of the information that the hidden labels leave, which is small where components
 * overlap. A sample tells that share with no pass: with C = R R', the step is R' F^-1 R g. Dividing
 * by C makes it no shorter than EM's on heavy tails, and the same where components stand apart.
 * Cholesky's root also centres the scores, so that a variance on its floor does not disturb the
 * rest. */
#ifndef GK_SCORING_H
#define GK_SCORING_H

#include "fit/data/rows.h"
#include "fit/family/mstep.h"

/* The information by the outer products of the rows' scores u, as in Berndt, Hall, Hall and Hausman
 * (1974). Unlike a Hessian's, its relative error is small even in the flattest directions. With r
 * the posterior, `observed` is F, the mean outer product of all the components' r u, and `complete`
 * is C, each component's mean of r u u'. The lower triangles are set. Incomplete rows are left out.
 */
gmmkl_status gk_estimate_information(gmmkl_context *ctx, const gk_rows *sample, const gk_mixture *m,
                                     double *observed, double *complete);

/* About how many rows of a pass cost as much as a scoring step. Infinite if none can be made. */
double gk_scoring_cost(const gk_rules *rules, const gk_rows *sample);

typedef struct gk_guide gk_guide;

/* F changes little from step to step, so it is estimated only once in `period` steps. */
gmmkl_status gk_guide_new(gmmkl_context *ctx, const gk_rows *sample, const gk_mixture *shape,
                          size_t period, gk_guide **guide);

/* Turns the EM step from `m`, laid out as its parameters are, into the scoring step. */
gmmkl_status gk_scoring_step(gmmkl_context *ctx, gk_guide *guide, const gk_mixture *m,
                             double *step);

#endif

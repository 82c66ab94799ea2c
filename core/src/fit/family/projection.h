/* The covariances' part of the M-step.
 *
 * A projection replaces m's covariances S_c by the members V_c of a family that clear the floors
 * and make the sum of share_c (log |V_c| + trace(V_c^-1 S_c)) least, and factors them. Members that
 * clear the floors stay as they are. Where there is no closed form, it takes a few steps from
 * `near`, none of which raises that sum, and EM's next iteration goes on from there. */
#ifndef GK_PROJECTION_H
#define GK_PROJECTION_H

#include "fit/family/floors.h"
#include "fit/family/variances.h"

/* How near to the minimum a factor family goes. */
typedef enum { GK_FOR_EM, GK_FOR_A_CHOICE, GK_FOR_RECOVERY } gk_accuracy;

typedef struct {
  gk_mixture *m;
  const double *shares; /* of the rows; they sum to 1 */
  gk_floors floors;
  const gk_mixture *near; /* factored, and not `m` unless the family has factors; or NULL */
  gk_variance_rule rule;
  size_t factors;
  gk_accuracy accuracy;
} gk_projection;

/* Variances by the rule, along the columns, along axes that all components share, or along each
 * one's own. */
gmmkl_status gk_project_on_columns(gmmkl_context *ctx, gk_projection *p);
gmmkl_status gk_project_on_common_axes(gmmkl_context *ctx, gk_projection *p);
gmmkl_status gk_project_on_own_axes(gmmkl_context *ctx, gk_projection *p);

/* Multiples of one matrix; and matrices of one determinant. Neither needs axes, so neither depends
 * on the columns' units. */
gmmkl_status gk_project_proportional(gmmkl_context *ctx, gk_projection *p);
gmmkl_status gk_project_equal_volumes(gmmkl_context *ctx, gk_projection *p);

/* Factor covariances for the first `components`. */
gmmkl_status gk_project_on_factors(gmmkl_context *ctx, gk_projection *p, size_t components);

/* Each component's volume in `near`, relative to the first one's; ones if there is none. */
void gk_volumes_near(const gk_projection *p, double *volumes);

#endif

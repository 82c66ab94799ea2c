/* Components that owe their likelihood to a floor or to very few rows. */
#ifndef GK_DEGENERACY_H
#define GK_DEGENERACY_H

#include "fit/data/columns.h"

/* One row or two are strays, however far they lie from the rest. */
#define GK_LEAST_GROUP 2.5

/* The log-likelihood per row that should not count when fits are compared, because it comes from
 * components of too few rows. The mixture was fitted to `rows` rows. */
gmmkl_status gk_small_component_penalty(gmmkl_context *ctx, const gk_columns *columns,
                                        const gk_rules *rules, const gk_mixture *m, double rows,
                                        double *per_row);

/* Whether some component is narrow enough, beside its floors, to gain from the ties. */
gmmkl_status gk_is_narrow(gmmkl_context *ctx, const gk_columns *columns, const gk_rules *rules,
                          const gk_mixture *m, bool *narrow);

/* The first column in which component c rests on a point mass, or d. */
size_t gk_point_mass_column(const gk_columns *columns, const double *floors, const gk_mixture *m,
                            size_t c);

typedef enum {
  GK_SOUND,
  GK_FLAT, /* in a direction where the data are not */
  GK_POINT_MASS
} gk_collapse;

gmmkl_status gk_find_collapsed(gmmkl_context *ctx, const gk_columns *columns, const gk_rules *rules,
                               const gk_mixture *m, double rows, gk_collapse *collapsed);

#endif

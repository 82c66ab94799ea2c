#ifndef GK_DENSITY_H
#define GK_DENSITY_H

#include "model/mixture.h"

/* Where to write what is wanted of each row; NULL for what is not. */
typedef struct {
  double *log_density;
  double *posterior; /* rows x k */
  double *labels;    /* from 1 */
} gk_evaluation;

/* The data's columns are the mixture's variables. Rows may be incomplete. */
gmmkl_status gk_evaluate(gmmkl_context *ctx, const gk_mixture *m, const gmmkl_data *data,
                         gk_evaluation out);

#endif

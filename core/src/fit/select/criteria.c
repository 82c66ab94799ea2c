#include "fit/select/criteria.h"

#include <math.h>

#include "gmmkl/fit.h"

double gmmkl_aic(double loglik, double df) { return 2 * df - 2 * loglik; }

double gmmkl_bic(double loglik, double df, double n) { return df * log(n) - 2 * loglik; }

double gk_criterion_value(gk_criterion criterion, double loglik, double icl_penalty, double df,
                          double n) {
  return criterion == GK_AIC
             ? gmmkl_aic(loglik, df)
             : gmmkl_bic(criterion == GK_ICL ? loglik - icl_penalty : loglik, df, n);
}

/* AIC, BIC or ICL. */
#ifndef GK_CRITERIA_H
#define GK_CRITERIA_H

/* In the order of the option's choices. */
typedef enum { GK_BIC, GK_AIC, GK_ICL } gk_criterion;

double gk_criterion_value(gk_criterion criterion, double loglik, double icl_penalty, double df,
                          double n);

#endif

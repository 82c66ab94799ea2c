/* A new figure is a field of gmmkl_fit and a row here. Both hosts and the model file then have it.
 * Stored fits may lack any figure, and so does a fit whose string or array is NULL. */
#include "store/figures.h"

// clang-format off
#define FIELD(name)                                                                                \
  #name, offsetof(gmmkl_fit, name),                                                                \
  _Generic(((gmmkl_fit *)NULL)->name, double: GK_DOUBLE, size_t: GK_SIZE, bool: GK_BOOL,                 \
           const char *: GK_STRING, const double *: GK_DOUBLES, gmmkl_table: GK_TABLE)
// clang-format on

const gk_figure_row gk_figure_rows[] = {
    {FIELD(loglik), .matlab_name = "NegativeLogLikelihood", .negated = true},
    {FIELD(df), .matlab_name = "NumParameters"},
    {FIELD(n), .matlab_name = "NumObservations"},
    {FIELD(iterations), .matlab_name = "NumIterations"},
    {FIELD(converged), .matlab_name = "Converged"},
    {FIELD(family), .matlab_name = "CovarianceType"},
    {FIELD(shared), .matlab_name = "SharedCovariance"},
    {FIELD(missing), .matlab_name = "NumMissing"},
    {FIELD(starts), .matlab_name = "NumStarts"},
    {FIELD(starts_at_best), .matlab_name = "NumStartsAtBest"},
    {FIELD(criterion), .matlab_name = "Criterion"},
    {FIELD(resolution), .matlab_name = "Resolution", .length = GK_PER_VARIABLE},
    {FIELD(trace), .matlab_name = "Trace", .length = GK_PER_ITERATION},
    {FIELD(selection), .matlab_name = "Selection"},
    {FIELD(code), .matlab_name = "ModelName"},
    {FIELD(entropy), .matlab_name = "Entropy"},
    {FIELD(passes), .matlab_name = "NumPasses"},
    {FIELD(weight_type), .matlab_name = "WeightType"},
    {FIELD(prior), .matlab_name = "Prior"},
    {FIELD(ridge), .matlab_name = "RegularizationValue"},
    {FIELD(fixed), .matlab_name = "Fixed"},
    {FIELD(factors), .matlab_name = "NumFactors"},
};

const size_t gk_figure_count = GK_COUNT(gk_figure_rows);

_Static_assert(GK_COUNT(gk_figure_rows) + 2 <= GMMKL_MAX_FIGURES, "AIC and BIC need room too");

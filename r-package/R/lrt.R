#' Test the number of components
#'
#' The parametric bootstrap of the likelihood ratio, for each `k` against the next.
#'
#' For each step, `B` samples are drawn from the fit with fewer components, with the data's own
#' gaps, rounding and weights. Both models are fitted to each. Read the table from the top, and take
#' the first `k` that is not rejected.
#'
#' The larger model is found by splitting components of the smaller, in the same way for the data
#' and for the samples, and maxima with a component on too few rows are passed over. So a statistic
#' that is not significant may be below twice the difference between two calls of [gmm_fit()].
#'
#' @param x A numeric vector, matrix or data frame.
#' @param k Ascending numbers of components. A single one is tested against one more.
#' @param B The number of bootstrap samples for each step.
#' @param fit A named list of options for [gmm_fit()], with one family of covariances. They are full
#'   unless it says otherwise, or there are at most two rows per variable.
#' @param ... Any of `seed`, `threads` and `progress`, as for [gmm_fit()]. Its other options, such
#'   as `covariance = "EEE"`, may stand here as well as in `fit`.
#' @param weights,weight_type As for [gmm_fit()].
#' @inheritParams gmm_test
#' @return A data frame with a row for each step: `k`, the smaller number; `statistic`, twice the
#'   gain in log-likelihood; and `p.value`, which is (1 + count) / (B + 1). A step ends early once
#'   a tenth of `B` samples, and 20 at least, have reached its statistic. The p-value is then their
#'   share of those drawn, which keeps the test exact.
#' @references McLachlan, G. J. (1987). On bootstrapping the likelihood ratio test statistic for the
#'   number of components in a normal mixture. *Applied Statistics*, 36, 318-324.
#' @examples
#' gmm_lrt(faithful, 1:4, covariance = "EEE")
#' @export
gmm_lrt <- function(x, k = 1:5, B = 199, fit = list(), ..., # nolint: object_name_linter.
                    weights = NULL, weight_type = NULL, cl = NULL) {
  share_out(cl, "lrt", fit_arguments(list(
    x, k = if (!missing(k)) k, B = B, fit = fit, weights = weights, weight_type = weight_type, ...
  )))
}

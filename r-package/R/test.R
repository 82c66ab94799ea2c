#' Test whether two samples come from the same distribution
#'
#' A permutation test. The statistic is the divergence between mixtures fitted to `x` and to `y`.
#' The pooled rows are then split at random `B` times, and both fits are repeated each time.
#'
#' The p-value is (1 + count) / (B + 1), where the count is of permutations that reach the observed
#' value, ties included. The null median says how large a divergence comes from fitting alone.
#'
#' The rows must be exchangeable under the null. Cells of one patient, or frames of one recording,
#' are not: the test then compares those two samples, and not the populations behind them.
#'
#' @param x,y Numeric vectors, matrices or data frames with the same variables. For `plot()`, `x` is
#'   the result of the test.
#' @param k The number of components. Given several, every fit chooses among them.
#' @param B The number of permutations.
#' @param measure One of the measures of [gmm_divergence()].
#' @param fit A named list of options for [gmm_fit()], such as `list(covariance = "diagonal")`.
#' @param ... Any of `method`, `n`, `tol`, `seed`, `threads` and `progress`, as for [gmm_kl()]. For
#'   `plot()`, graphical parameters such as `main`.
#' @inheritParams gmm_dist
#' @return An `htest`, which also holds `null`, the statistic of each permutation, `null_median`,
#'   and `fits`, the two fitted models. Its `plot()` shows the statistic against the null
#'   distribution.
#' @examples
#' result <- gmm_test(iris[51:100, 1:4], iris[101:150, 1:4], k = 1, B = 99)
#' result
#' plot(result)
#' @export
gmm_test <- function(x, y, k = 1:9, B = 199, # nolint: object_name_linter.
                     measure = "jeffreys", fit = list(), ..., cl = NULL) {
  check_cluster(cl)
  samples <- c(expression_text(substitute(x), "x"), expression_text(substitute(y), "y"))
  fit <- pooled_options(x, y, fit, k = if (!missing(k)) k)
  options <- list(B = B, measure = measure, ...)
  result <- share_out(cl, run_test, list(x, y, fit), options)
  structure(class = c("gmmkl_test", "htest"), list(
    statistic = stats::setNames(result$statistic, result$measure),
    parameter = c(B = length(result$null)), p.value = result$p_value,
    estimate = c("null median" = result$null_median),
    method = "Permutation test of two Gaussian mixtures",
    data.name = paste(samples, collapse = " and "),
    null = result$null, null_median = result$null_median, fits = result[c("x", "y")]
  ))
}

run_test <- function(x, y, fit, options, share) .Call(C_test, x, y, fit, options, share)

# What the user typed for an argument, unless do.call() put a whole value there.
expression_text <- function(expression, otherwise) {
  if (is.language(expression)) deparse(expression, width.cutoff = 200, nlines = 1) else otherwise
}

# The options of the fits that a test, a comparison or a matrix makes. Those in `...` that are not
# NULL join `fit`. `y` is the second sample, or NULL.
pooled_options <- function(x, y, fit, ...) {
  named <- length(fit) == 0 || !is.null(names(fit)) && all(nzchar(names(fit)))
  if (!is.list(fit) || is.object(fit) || !named) refuse("fit", "a named list of options", fit)
  lifted <- Filter(Negate(is.null), list(...))
  fit[names(lifted)] <- lifted
  weights <- fit[["weights"]]
  if (!is.null(y) && is.list(weights) && length(weights) == 2) {
    if (identical(names(weights), c("y", "x"))) weights <- rev(weights)
    fit$weights <- c(sample_weights(weights[[1]], x, "x"), sample_weights(weights[[2]], y, "y"))
  }
  fit_options(x, fit)
}

sample_weights <- function(weights, sample, label) {
  if (is.null(weights)) return(rep(1, NROW(sample)))
  if (!is.numeric(weights) || length(weights) != NROW(sample)) {
    wanted <- paste("a number for each of the", counted(NROW(sample), "row"), "of", quoted(label))
    refuse("weights", wanted, weights)
  }
  as.vector(weights)
}

#' The Gaussian mixture distribution
#'
#' Density, random draws and, in one dimension, the distribution and quantile functions. These last
#' two keep their relative accuracy far into either tail.
#'
#' All four count a model's noise component. Its draws and probabilities lie within its box, but its
#' density is the same outside the box, so that a wild row does not get a density of 0.
#'
#' @param x A matrix or data frame with a row per point. If it and the model both name their
#'   variables, they are matched by name, and other columns are ignored. A vector is many points to
#'   a one-dimensional model, and otherwise one point. A row with missing values gets the density of
#'   the values that it has, and a row with none gets `NA`.
#' @param log Whether to return the logarithm, which does not underflow.
#' @param n The number of draws.
#' @param labels Whether to give the draws an attribute `"component"`, with the source of each:
#'   0 for the noise.
#' @param q Quantiles.
#' @param p Probabilities.
#' @param lower.tail Whether probabilities are of values below the quantile, or above it.
#' @inheritParams gmm_marginal
#' @inheritParams gmm_kl
#' @return `rgmm()` gives an n x d matrix. The others give a number for each point.
#' @examples
#' model <- gmm(c(0.7, 0.3), c(0, 4), sd = c(1, 0.5))
#' hist(rgmm(1000, model), breaks = 40, freq = FALSE)
#' curve(dgmm(x, model), add = TRUE)
#' qgmm(c(0.025, 0.975), model)
#' pgmm(10, model, lower.tail = FALSE)
#' @export
dgmm <- function(x, model, log = FALSE, threads = NULL) {
  .Call(C_density, list(model, x, log = log, threads = threads))
}

#' @rdname dgmm
#' @export
rgmm <- function(n, model, labels = FALSE, seed = NULL, threads = NULL) {
  .Call(C_sample, list(model, n = n, labels = labels, seed = seed, threads = threads))
}

#' @rdname dgmm
#' @export
pgmm <- function(q, model, lower.tail = TRUE) { # nolint: object_name_linter.
  .Call(C_cdf, list(model, q, lower.tail = lower.tail))
}

#' @rdname dgmm
#' @export
qgmm <- function(p, model, lower.tail = TRUE) { # nolint: object_name_linter.
  .Call(C_quantile, list(model, p, lower.tail = lower.tail))
}

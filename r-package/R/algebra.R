#' Marginals, conditionals and smaller mixtures
#'
#' `gmm_marginal()` keeps some variables, and `gmm_conditional()` gives the distribution of the
#' others when some are known. Both are exact. `gmm_reduce()` merges the pair of components whose
#' merging loses least, by Runnalls' rule, until `k` are left. That keeps the mixture's mean and
#' covariance, or its variances if it is diagonal.
#'
#' @param model A model, or anything that [as_gmm()] takes.
#' @param variables The names or numbers of the variables to keep, in the order wanted.
#'   Negative numbers and a logical mask work as they do in `[`.
#' @param given The known values: a named vector, a named list or a row of a data frame. Without
#'   names, a value for each variable, with `NA` for those that are not known.
#' @param k The number of components to keep.
#' @return A model, as from [gmm()].
#' @examples
#' fit <- gmm_fit(faithful, 3)
#' gmm_marginal(fit, "waiting")
#' gmm_conditional(fit, c(eruptions = 4.5))
#' gmm_reduce(fit, 2)
#' @export
gmm_marginal <- function(model, variables) {
  if (is.logical(variables) || is.numeric(variables) && isTRUE(all(variables < 0))) {
    every <- seq_len(ncol(parameters(model)$means))
    if (is.logical(variables) && length(variables) != length(every)) {
      refuse("variables", paste("names, numbers, or", counted(length(every), "logical value")),
             found = counted(length(variables), "logical value"))
    }
    if (is.logical(variables) || all(-variables %in% every)) variables <- every[variables]
  }
  .Call(C_marginal, model, variables)
}

#' @rdname gmm_marginal
#' @export
gmm_conditional <- function(model, given) {
  if (is.list(given) && all(vapply(given, is_number, NA))) given <- vapply(given, as.double, 0)
  if (is.matrix(given) && nrow(given) == 1) given <- stats::setNames(c(given), colnames(given))
  if (!is.numeric(given)) refuse("given", "named numbers, such as c(CD3 = 120)", given)
  if (!is.null(names(given))) return(.Call(C_conditional, model, names(given), given))
  d <- ncol(parameters(model)$means)
  if (length(given) != d) {
    refuse("given", paste0("named numbers, or ", counted(d, "number"), " with NA where not known"),
           given)
  }
  .Call(C_conditional, model, which(!is.na(given)), given[!is.na(given)])
}

#' @rdname gmm_marginal
#' @export
gmm_reduce <- function(model, k) .Call(C_reduce, model, k)

#' Standard errors and intervals for a fit's parameters
#'
#' These use the sandwich estimate, which stays valid where the clusters are not Gaussian. It
#' serves every covariance family, with missing values, weights, noise and priors. It takes the
#' number of components and the family as given.
#'
#' Intervals for weights and for the noise are symmetric on the logit scale, and those for variances
#' on the log scale, so they stay within their ranges. They use Student's t, with fewer degrees of
#' freedom where few rows decide a standard error.
#'
#' A parameter that rests on a floor, or that the data do not determine, gets `NA` and a warning
#' with the reason. One that the family or `fixed` holds constant has a standard error of 0.
#'
#' @param object A fit from [gmm_fit()] or [as_gmm()], with at most 2,000 parameters.
#' @param data The rows that were fitted. Others give a warning.
#' @param parm The parameters wanted, as names or positions in [coef()]. By default, all.
#' @param level The confidence level.
#' @param weights,weight_type The weights of the fit, as in [gmm_fit()].
#' @param fit What the model does not remember of its fit: a named list with any of `covariance`,
#'   `shared`, `factors`, `labels`, `prior`, `ridge`, `fixed` and `resolution`.
#' @inheritParams gmm_fit
#' @param ... Not used.
#' @return `vcov()` gives a matrix with a row and a column for each of `coef(object)`. It is
#'   singular, since the weights sum to 1 and a family may tie covariances together. `confint()`
#'   gives a matrix of lower and upper limits. If any are `NA`, its attribute `"reason"` says why.
#' @examples
#' fit <- gmm_fit(faithful, 2)
#' confint(fit, data = faithful)
#' sqrt(diag(vcov(fit, data = faithful)))
#' @export
vcov.gmmkl <- function(object, data, weights = NULL, weight_type = NULL, fit = list(),
                       threads = NULL, ...) {
  refuse_dots(...)
  result <- sandwich(object, data, weights = weights, weight_type = weight_type, fit = fit,
                     threads = threads, joint = TRUE)
  `dimnames<-`(result, rep(list(names(coef.gmmkl(object))), 2))
}

#' @rdname vcov.gmmkl
#' @export
confint.gmmkl <- function(object, parm, level = 0.95, data, weights = NULL, weight_type = NULL,
                          fit = list(), threads = NULL, ...) {
  refuse_dots(...)
  table <- sandwich(object, data, level = level, weights = weights, weight_type = weight_type,
                    fit = fit, threads = threads)
  table$term <- names(coef.gmmkl(object))
  if (!missing(parm)) table <- table[chosen_terms(parm, table$term), ]
  tails <- 50 + c(-50, 50) * c(level %||% 0.95)
  headings <- paste(format(tails, trim = TRUE, scientific = FALSE, digits = 3), "%")
  limits <- matrix(c(table$lower, table$upper), ncol = 2, dimnames = list(table$term, headings))
  reasons <- stats::setNames(table$note, table$term)[nzchar(table$note)]
  structure(limits, reason = if (length(reasons) > 0) reasons)
}

chosen_terms <- function(parm, terms) {
  every <- seq_along(terms)
  if (is.character(parm) && all(parm %in% terms)) return(match(parm, terms))
  if (is.numeric(parm) && (all(parm %in% every) || all(-parm %in% every))) return(every[c(parm)])
  if (is.character(parm)) parm <- setdiff(parm, terms)[1]
  refuse("parm", "names or positions in coef(object)", parm)
}

# A data frame with a row for each of coef(object) or, with joint = TRUE, their covariance matrix.
sandwich <- function(object, data, ...) {
  object <- checked_fit(object, "object")
  if (missing(data) || is.null(data)) {
    abort("argument", "a model keeps no rows, so standard errors need those of the fit as \"data\"")
  }
  .Call(C_intervals, fit_arguments(list(object, data, ...), object$means))
}

#' A fit's likelihood, criteria and coefficients
#'
#' Smaller values of `AIC()` and `BIC()` are better, as elsewhere in R. mclust's BIC has the other
#' sign.
#'
#' @param object A fit from [gmm_fit()]. `coef()` takes any model.
#' @param newdata Rows to score in place of those that were fitted, as [dgmm()] takes them. Any
#'   model will then do. Empty rows are not counted.
#' @param ... For `AIC()` and `BIC()`, more fits to compare. Otherwise, none is allowed.
#' @param k The penalty per parameter.
#' @return As for the generics. `coef()` gives a named vector: the weights, the means, and then the
#'   variances, or the covariances on and below the diagonal. The share of any noise comes last.
#' @examples
#' two <- gmm_fit(faithful, 2)
#' three <- gmm_fit(faithful, 3)
#' logLik(two)
#' logLik(gmm_fit(faithful[1:200, ], 2), newdata = faithful[-(1:200), ])
#' BIC(two, three)
#' coef(two)
#' @importFrom stats AIC BIC coef confint fitted formula logLik nobs predict residuals vcov
#' @export
logLik.gmmkl <- function(object, newdata = NULL, ...) {
  refuse_dots(...)
  if (!is.null(newdata)) {
    fit <- checked_fit(object, "object")
    terms <- .Call(C_density, list(fit, newdata = newdata, log = TRUE))
    return(likelihood_of(list(loglik = sum(terms, na.rm = TRUE), df = fit[["df"]],
                              n = sum(!is.na(terms)))))
  }
  likelihood_of(required_fit(object, "object", c("loglik", "df", "n")))
}

# A figure that the fit lacks is NA.
likelihood_of <- function(fit) {
  figure <- function(name) fit[[name]] %||% NA_real_
  structure(figure("loglik"), df = figure("df"), nobs = figure("n"), class = "logLik")
}

#' @rdname logLik.gmmkl
#' @export
nobs.gmmkl <- function(object, ...) {
  refuse_dots(...)
  required_fit(object, "object", "n")$n
}

# Another package's fit may stand beside ours, but rows or a setting may not.
check_other_fits <- function(...) {
  for (other in list(...)) {
    if (!is.object(other) || is.data.frame(other)) refuse("...", "more fits to compare", other)
  }
}

# Other packages have methods for the class "gmm". Emptying .Class takes NextMethod() past them.

#' @rdname logLik.gmmkl
#' @export
AIC.gmmkl <- function(object, ..., k = 2) {
  check_other_fits(...)
  .Class <- character() # nolint: object_name_linter, object_usage_linter.
  NextMethod()
}

#' @rdname logLik.gmmkl
#' @export
BIC.gmmkl <- function(object, ...) {
  check_other_fits(...)
  .Class <- character() # nolint: object_name_linter, object_usage_linter.
  NextMethod()
}

#' @rdname logLik.gmmkl
#' @export
coef.gmmkl <- function(object, ...) {
  refuse_dots(...)
  model <- parameters(object, "object")
  variables <- variable_names(model)
  named <- function(values, kind, parts) {
    components <- rep(seq_along(model$weights), each = length(parts))
    stats::setNames(c(values), paste0(kind, components, parts))
  }
  spread <- if (model$covariance_type == "diagonal") {
    named(t(model$covariances), "variance", paste0(".", variables))
  } else {
    lower <- lower.tri(diag(length(variables)), diag = TRUE)
    pairs <- paste0(".", variables[col(lower)[lower]], ".", variables[row(lower)[lower]])
    named(model$covariances[c(lower)], "covariance", pairs)
  }
  means <- named(t(model$means), "mean", paste0(".", variables))
  noise <- if (isTRUE(model[["noise"]] > 0)) model$noise
  c(named(model$weights, "weight", ""), means, spread, noise = noise)
}

# Without the methods below, those of CRAN's gmm package would answer for a mixture.

#' @export
fitted.gmmkl <- function(object, ...) {
  abort("argument", "a model keeps no rows; use predict(model, data) or augment(model, data)")
}

#' @export
residuals.gmmkl <- function(object, ...) fitted.gmmkl(object)

#' @export
formula.gmmkl <- function(x, ...) {
  abort("argument", "a mixture has no formula; its variables are the column names of $means")
}

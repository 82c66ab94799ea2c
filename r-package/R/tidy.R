#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom generics augment
#' @export
generics::augment

#' A mixture as data frames
#'
#' Methods for the generics that broom uses. They work with or without it.
#'
#' @param x A model.
#' @param data,newdata Rows, as [dgmm()] takes them. Give one of the two.
#' @param ... Not used.
#' @return `tidy()` gives a row per component and variable: `component`, `variable`, `weight`,
#'   `mean` and `sd`.
#'
#'   `glance()` gives one row: `k`, `d`, `covariance`, `shared`, `logLik`, `df`, `AIC`, `BIC`,
#'   `nobs`, `converged` and `collapsed`. A model that was not fitted has `NA` for a fit's figures.
#'
#'   `augment()` adds to the data each row's likeliest component `.class`, the probability
#'   `.uncertainty` that it belongs to another, and its `.log_density`.
#' @examples
#' fit <- gmm_fit(faithful, 2)
#' tidy(fit)
#' glance(fit)
#' head(augment(fit, faithful))
#' @export
tidy.gmmkl <- function(x, ...) {
  model <- parameters(x, "x")
  d <- ncol(model$means)
  data.frame(
    component = rep(seq_along(model$weights), each = d), variable = variable_names(model),
    weight = rep(model$weights, each = d), mean = c(t(model$means)), sd = c(t(component_sds(model)))
  )
}

#' @rdname tidy.gmmkl
#' @export
glance.gmmkl <- function(x, ...) {
  fit <- checked_fit(x, "x")
  figure <- function(name, absent = NA_real_) fit[[name]] %||% absent
  likelihood <- structure(figure("loglik"), df = figure("df"), nobs = figure("n"), class = "logLik")
  data.frame(
    k = nrow(fit$means), d = ncol(fit$means), covariance = figure("family", fit$covariance_type),
    shared = figure("shared", NA), logLik = figure("loglik"), df = figure("df"),
    AIC = AIC(likelihood), BIC = BIC(likelihood), nobs = figure("n"),
    converged = figure("converged", NA), collapsed = any(figure("collapsed", FALSE))
  )
}

#' @rdname tidy.gmmkl
#' @export
augment.gmmkl <- function(x, data = NULL, newdata = NULL, ...) {
  data <- newdata %||% data
  if (is.null(data)) abort("argument", "a model keeps no rows, so \"data\" is needed")
  model <- parameters(x, "x")
  posterior <- .Call(C_posterior, data, "data", model, list())
  classes <- max.col(posterior, "first")
  rows <- if (is.data.frame(data)) data else rows_as_frame(data, model, nrow(posterior))
  rows$.class <- factor(classes, seq_along(model$weights))
  rows$.uncertainty <- 1 - posterior[cbind(seq_along(classes), classes)]
  rows$.log_density <- dgmm(data, model, log = TRUE)
  rows
}

# A vector or matrix that the core has read as `count` rows for `model`.
rows_as_frame <- function(data, model, count) {
  if (is.matrix(data) && nrow(data) == count) {
    names <- colnames(data)
  } else {
    names <- if (ncol(model$means) > 1) names(data)
  }
  columns <- if (count > 0) length(data) / count else length(names %||% variable_names(model))
  rows <- as.data.frame(matrix(as.double(data), count, columns))
  stats::setNames(rows, names %||% variable_names(model))
}

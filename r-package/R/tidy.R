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
#' @param data,newdata Rows, as [dgmm()] takes them. For `tidy()`, those that were fitted.
#'   `augment()` takes either name.
#' @param conf.int Whether to add standard errors and intervals, which need `data`.
#' @param level,conf.level Their confidence level, 0.95 by default. The second is broom's name.
#' @param ... For intervals, `weights`, `weight_type`, `fit` and `threads`, as for
#'   [confint.gmmkl()]. Otherwise, none is allowed.
#' @return `tidy()` gives a row per component and variable: `component`, `variable`, `weight`,
#'   `mean` and `sd`. Intervals add `std.error`, `conf.low` and `conf.high` for the mean,
#'   `weight.low`, `weight.high`, `sd.low`, `sd.high`, and a `note` that says why any is `NA`.
#'
#'   `glance()` gives one row: `k`, `d`, `covariance`, `shared`, `logLik`, `df`, `AIC`, `BIC`,
#'   `nobs`, `converged`, `collapsed`, `code`, `entropy`, `smallest` and `noise`. `entropy` is the
#'   relative entropy of the classification: 1 if every row's component is certain, and 0 if the
#'   rows say nothing about it. `smallest` is the share of the whole that the smallest component
#'   has. A model that was not fitted has `NA` for a fit's figures.
#'
#'   `augment()` adds to the data each row's likeliest component `.class`, the probability
#'   `.uncertainty` that it belongs to another, and its `.log_density`. Noise is class 0.
#' @examples
#' fit <- gmm_fit(faithful, 2)
#' tidy(fit, data = faithful, conf.int = TRUE)
#' glance(fit)
#' head(augment(fit, faithful))
#' @export
tidy.gmmkl <- function(x, data = NULL,
                       conf.int = !is.null(data), # nolint: object_name_linter. broom's name.
                       level = NULL, ..., conf.level = level) { # nolint: object_name_linter.
  model <- parameters(x, "x")
  d <- ncol(model$means)
  table <- data.frame(
    component = rep(seq_along(model$weights), each = d), variable = variable_names(model),
    weight = rep(model$weights, each = d), mean = c(t(model$means)), sd = c(t(component_sds(model)))
  )
  if (!isTRUE(conf.int) && !isFALSE(conf.int)) refuse("conf.int", "TRUE or FALSE", conf.int)
  if (!conf.int) {
    refuse_dots(...)
    if (!is.null(data) || !is.null(level)) {
      abort("argument", "\"data\" and \"level\" have no use without conf.int = TRUE")
    }
    return(table)
  }
  if (!is.null(level) && !identical(level, conf.level)) {
    abort("argument", "give \"level\" or \"conf.level\", not both")
  }
  cbind(table, interval_columns(x, data, conf.level, table$component, ...))
}

interval_columns <- function(x, data, level, components, ..., weights = NULL, weight_type = NULL,
                             fit = list(), threads = NULL) {
  refuse_dots(...)
  all <- sandwich(x, data, level = level, weights = weights, weight_type = weight_type, fit = fit,
                  threads = threads)
  part <- split(all, all$parameter)
  notes <- cbind(part$mean$note, part$variance$note, part$weight$note[components])
  data.frame(std.error = part$mean$se, conf.low = part$mean$lower, conf.high = part$mean$upper,
             weight.low = part$weight$lower[components],
             weight.high = part$weight$upper[components],
             sd.low = sqrt(part$variance$lower), sd.high = sqrt(part$variance$upper),
             note = apply(notes, 1, function(row) paste(unique(row[nzchar(row)]), collapse = "; ")))
}

#' @rdname tidy.gmmkl
#' @export
glance.gmmkl <- function(x, ...) {
  refuse_dots(...)
  fit <- checked_fit(x, "x")
  figure <- function(name, absent = NA_real_) fit[[name]] %||% absent
  likelihood <- likelihood_of(fit)
  data.frame(
    k = nrow(fit$means), d = ncol(fit$means), covariance = figure("family", fit$covariance_type),
    shared = figure("shared", NA), logLik = figure("loglik"), df = figure("df"),
    AIC = AIC(likelihood), BIC = BIC(likelihood), nobs = figure("n"),
    converged = figure("converged", NA), collapsed = any(figure("collapsed", FALSE)),
    code = figure("code", NA_character_), entropy = figure("entropy"),
    smallest = min(fit$weights) * (1 - figure("noise", 0)), noise = figure("noise", 0)
  )
}

#' @rdname tidy.gmmkl
#' @export
augment.gmmkl <- function(x, data = NULL, newdata = NULL, ...) {
  refuse_dots(...)
  if (!is.null(data) && !is.null(newdata)) {
    abort("argument", "give \"data\" or \"newdata\", not both")
  }
  data <- newdata %||% data
  if (is.null(data)) abort("argument", "a model keeps no rows, so \"data\" is needed")
  model <- parameters(x, "x")
  posterior <- .Call(C_posterior, list(model, data = data))
  classes <- max.col(posterior, "first")
  levels <- c(seq_along(model$weights), 0)[seq_len(ncol(posterior))] # noise comes last
  rows <- if (is.data.frame(data)) data else rows_as_frame(data, model, nrow(posterior))
  rows$.class <- factor(levels[classes], sort(levels))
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
  rows <- as.data.frame(matrix(as.double(with_plain_na(data)), count, columns))
  stats::setNames(rows, names %||% variable_names(model))
}

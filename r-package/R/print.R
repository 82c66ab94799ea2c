#' Print and summarise a mixture
#'
#' `print()` shows how the fit went, and the first weights and means. `summary()` shows them all,
#' with the standard deviations, the rounding steps that were found and the candidates compared.
#'
#' @param x,object A model.
#' @param digits The number of significant digits.
#' @param ... Not used.
#' @return `print()` returns `x`, invisibly. `summary()` returns a list of the model's fields, with
#'   `sd`, the k x d standard deviations.
#' @examples
#' fit <- gmm_fit(faithful, 1:3)
#' fit
#' summary(fit)
#' @export
summary.gmmkl <- function(object, ...) {
  fit <- checked_fit(object, "object")
  structure(c(unclass(fit), list(sd = component_sds(fit))), class = "summary.gmmkl")
}

#' @rdname summary.gmmkl
#' @export
print.gmmkl <- function(x, digits = max(3, getOption("digits") - 3), ...) {
  fit <- checked_fit(x, "x")
  writeLines(c(header_lines(fit), "", "Weights and means:"))
  table <- means_table(fit)
  shown <- pmin(dim(table), c(20, 11))
  print(table[seq_len(shown[1]), seq_len(shown[2]), drop = FALSE], digits = digits)
  if (any(shown < dim(table))) writeLines("summary() shows the rest.")
  invisible(x)
}

#' @export
print.summary.gmmkl <- function(x, digits = max(3, getOption("digits") - 3), ...) {
  section <- function(title, value, ...) {
    writeLines(c("", title))
    print(value, ...)
  }
  writeLines(header_lines(x))
  section("Weights and means:", means_table(x), digits = digits)
  section("Standard deviations:", `rownames<-`(x$sd, seq_along(x$weights)), digits = digits)
  if (any(x[["resolution"]] > 0)) {
    steps <- stats::setNames(x$resolution, variable_names(x))
    section("Rounding steps:", steps[steps > 0], digits = digits)
  }
  if (NROW(x[["selection"]]) > 1) section("Candidates:", x$selection, row.names = FALSE)
  invisible(x)
}

means_table <- function(model) {
  table <- cbind(model$weights, model$means)
  dimnames(table) <- list(seq_along(model$weights), c("(weight)", variable_names(model)))
  table
}

header_lines <- function(fit) {
  has <- function(...) all(c(...) %in% names(fit))
  c(
    shape_line(fit),
    if (has("loglik", "df", "n")) likelihood_line(fit),
    if (has("converged", "iterations")) convergence_line(fit),
    if (has("criterion") && NROW(fit[["selection"]]) > 1) {
      paste("Chosen by", toupper(fit$criterion), "among", counted(nrow(fit$selection), "candidate"))
    },
    if (any(fit[["collapsed"]])) paste("Collapsed components:", toString(which(fit$collapsed)))
  )
}

shape_line <- function(fit) {
  d <- ncol(fit$means)
  spread <- c(if (isTRUE(fit[["shared"]])) "shared",
              if (d > 1) fit[["family"]] %||% fit$covariance_type)
  paste0("Gaussian mixture of ", counted(nrow(fit$means), "component"), " in ",
         counted(d, "variable"),
         if (length(spread) > 0) paste(", with", paste(spread, collapse = " "), "covariances"))
}

likelihood_line <- function(fit) {
  likelihood <- structure(fit$loglik, df = fit$df, nobs = fit$n, class = "logLik")
  gaps <- if (isTRUE(fit[["missing"]] > 0)) paste(" with", counted(fit$missing, "missing value"))
  sprintf("Fitted to %s%s: log-likelihood %.2f, df %s, BIC %.2f", counted(round(fit$n, 1), "row"),
          gaps %||% "", fit$loglik, format(fit$df), BIC(likelihood))
}

convergence_line <- function(fit) {
  paste0(
    if (fit$converged) "Converged in " else "Stopped without converging after ",
    counted(fit$iterations, "iteration"),
    if (isTRUE(fit[["starts"]] > 1) && !is.null(fit[["starts_at_best"]])) {
      paste0("; ", fit$starts_at_best, " of ", fit$starts, " starts reached the best value")
    }
  )
}

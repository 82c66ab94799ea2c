#' Print and summarise a mixture
#'
#' `print()` shows how the fit went, and the first weights and means. `summary()` shows them all,
#' with the standard deviations, the rounding steps that were found and the ten best candidates.
#' When the chosen candidate does not have the least criterion, both say why.
#'
#' @param x,object A model.
#' @param digits The number of significant digits.
#' @param ... None is allowed.
#' @return `print()` returns `x`, invisibly. `summary()` returns a list of the model's fields, with
#'   `sd`, the k x d standard deviations.
#' @examples
#' fit <- gmm_fit(faithful, 1:3)
#' fit
#' summary(fit)
#' @export
summary.gmmkl <- function(object, ...) {
  refuse_dots(...)
  fit <- checked_fit(object, "object")
  structure(c(unclass(fit), list(sd = component_sds(fit))), class = "summary.gmmkl")
}

#' @rdname summary.gmmkl
#' @export
print.gmmkl <- function(x, digits = max(3, getOption("digits") - 3), ...) {
  refuse_dots(...)
  check_digits(digits)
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
  refuse_dots(...)
  check_digits(digits)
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
  table <- candidates(x)
  if (NROW(table) > 1) print_candidates(table)
  invisible(x)
}

# The best ten and the chosen one. Notes go beneath, since they would make each row wrap.
print_candidates <- function(table) {
  ranked <- table[order(table$value, !table$chosen), ]
  best <- ranked[seq_len(nrow(ranked)) <= 10 & !is.na(ranked$value) | ranked$chosen, ]
  notes <- unique(ranked$note[nzchar(ranked$note)])
  figures <- Filter(is.numeric, best[intersect(c("loglik", "AIC", "BIC", "ICL"), names(best))])
  marks <- ifelse(nzchar(best$note), sprintf("[%d]", match(best$note, notes)), "")
  shown <- data.frame(k = best$k, covariance = best$family, df = best[["df"]] %||% NA,
                      lapply(figures, two_decimals),
                      note = trimws(paste(ifelse(best$chosen, "chosen", ""), marks)))
  part <- if (nrow(best) < nrow(table)) sprintf("; the best %d of %d in $selection", nrow(best),
                                                nrow(table))
  writeLines(c("", paste0("Candidates by ", attr(table, "criterion"), part, ":")))
  print(shown, row.names = FALSE)
  for (i in seq_along(notes)) {
    count <- counted(sum(table$note %in% notes[i]), "candidate")
    writeLines(strwrap(sprintf("[%d] %s (%s)", i, notes[i], count), exdent = 4))
  }
}

check_digits <- function(digits) {
  if (!is_number(digits) || !digits %in% 1:22) {
    refuse("digits", "a whole number from 1 to 22", digits)
  }
}

two_decimals <- function(x) ifelse(is.na(x), NA, sprintf("%.2f", x))

means_table <- function(model) {
  # A mean of 1e-31 is rounding error, and would put its whole column in scientific notation.
  table <- cbind(model$weights, model$means * (abs(model$means) > 1e-12 * component_sds(model)))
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
    strwrap(attr(candidates(fit), "remark"), exdent = 2),
    if (isTRUE(fit[["noise"]] > 0)) {
      sprintf("Noise: %.3g%% of the whole; the weights share out the rest", 100 * fit$noise)
    },
    if (any(fit[["collapsed"]])) paste("Collapsed components:", toString(which(fit$collapsed)))
  )
}

shape_line <- function(fit) {
  d <- ncol(fit$means)
  spread <- if (d > 1) covariance_words(fit) else if (isTRUE(fit[["shared"]])) "a shared variance"
  line <- paste("Gaussian mixture of", counted(nrow(fit$means), "component"), "in",
                counted(d, "variable"))
  paste(c(line, spread), collapse = ", with ")
}

covariance_words <- function(fit) {
  code <- fit[["code"]]
  if (!isTRUE(grepl("^[EV][EVIF]{2}$", code))) return(paste(fit_family(fit), "covariances"))
  if (code %in% names(plain_families)) {
    detail <- c(code, if (isTRUE(fit[["factors"]] > 0)) counted(fit$factors, "factor"))
    return(sprintf("%s covariances (%s)", plain_families[[code]], toString(detail)))
  }
  letters <- strsplit(code, "")[[1]]
  words <- paste(c(E = "equal", V = "varying")[letters], c("volume", "shape", "orientation"))
  sprintf("%s covariances\n  (%s)", code, toString(replace(words, letters == "I", "diagonal")))
}

likelihood_line <- function(fit) {
  gaps <- if (isTRUE(fit[["missing"]] > 0)) paste(" with", counted(fit$missing, "missing value"))
  row <- if (identical(fit[["weight_type"]], "sampling")) "effective row" else "row"
  sprintf("Fitted to %s%s: log-likelihood %.2f, df %s, BIC %.2f", counted(round(fit$n, 1), row),
          gaps %||% "", fit$loglik, format(fit$df), BIC(likelihood_of(fit)))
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

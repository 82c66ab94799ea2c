#' Compare two samples
#'
#' Estimates how far apart the populations behind two samples are, with confidence intervals, and
#' says which sub-populations and which variables differ.
#'
#' The divergence between two separate fits is far too high, because each fit follows its own
#' noise. Here both samples are refitted from one fit of their pooled rows. Permuting the labels
#' shows what fitting alone adds, and that is subtracted. Halving the samples gives the interval.
#' The method does not need the populations to be Gaussian mixtures.
#'
#' KL(x || y) is large when `x` has rows where `y` has few. If part of `x` lies where `y` has none,
#' the data cannot bound it: `conf.high` is then `Inf`, and the estimate is likely to be too low.
#' Jensen-Shannon is never above `log(2)`, so it can always be estimated.
#'
#' The rows must be independent. Two samples of cells from two patients compare those patients, and
#' not their conditions; for that, see `subject` in [gmm_test()]. Missing values are allowed, as
#' long as being missing does not depend on the value. Each sample needs at least 4 rows.
#'
#' @param x,y Numeric vectors, matrices or data frames with the same variables. For `print()`,
#'   `tidy()` and `glance()`, `x` is the result.
#' @param k The numbers of components for BIC to choose among. A single number fixes the model, and
#'   the intervals then assume that it is adequate.
#' @param level The confidence level. `print()` names what differs at `1 - level`.
#' @param ... Any of `seed`, `threads` and `progress`, or other options of [gmm_fit()].
#' @param B The number of permutations behind the p-values. The default is 999.
#' @inheritParams gmm_test
#' @return A list of class `"gmmkl_comparison"`. Divergences are in nats.
#'   \describe{
#'   \item{`estimates`}{A data frame with the rows `kl` (of `x` from `y`), `kl_reverse`, `jeffreys`
#'     (their sum) and `js`, and the columns `estimate`, `conf.low` and `conf.high`.}
#'   \item{`p.value`}{That of [gmm_test()], for the hypothesis of no difference.}
#'   \item{`fits`}{Models of `x` and `y` whose components correspond. They describe the samples; the
#'     divergence between them still has the bias of fitting.}
#'   \item{`components`}{For each component, `share_x`, `share_y`, the `log_ratio` of the two, and
#'     `p.adjusted`, for a difference in its share, mean or covariance.}
#'   \item{`variables`}{For each variable alone, the `estimate` of KL with its interval, and
#'     `p.adjusted`. Both tables' p-values allow for the number of their rows.}
#'   \item{`level`, `B`, `n`, `data.name`}{The level, the permutations, the two (effective) sample
#'     sizes and the samples' names.}
#'   \item{`points`}{Up to 1,000 rows of each sample, for `plot()`. Remove them before sharing a
#'     result whose data are private.}
#'   }
#'   `tidy()` gives one of the three tables, `summary()` a list of them all, `confint()` the limits
#'   as a matrix, and `glance()` a single row.
#' @seealso [gmm_kl()] for the divergence between two given models.
#' @examples
#' versicolor <- iris[51:100, 1:4]
#' virginica <- iris[101:150, 1:4]
#' result <- gmm_compare(versicolor, virginica)
#' result
#' tidy(result, "variables")
#' plot(result)
#'
#' # Two halves of one species do not differ.
#' gmm_compare(versicolor[c(TRUE, FALSE), ], versicolor[c(FALSE, TRUE), ])$estimates
#' @export
gmm_compare <- function(x, y, k = 1:9, level = 0.95, fit = list(), ...,
                        B = 999, weights = NULL, weight_type = NULL) { # nolint: object_name_linter.
  if (missing(y)) {
    abort("argument", paste("a comparison needs two samples, \"x\" and \"y\"; split() the rows by",
                            "their group, or see \"group\" in gmm_test() for a study"))
  }
  labels <- c(x = expression_text(substitute(x), "x"), y = expression_text(substitute(y), "y"))
  result <- .Call(C_compare, fit_arguments(list(
    x, y, k = if (!missing(k)) k, level = level, fit = fit, B = B, weights = weights,
    weight_type = weight_type, ...
  )))
  for (table in comparison_tables) {
    names(result[[table]]) <- sub("^(conf|p)_", "\\1.", names(result[[table]]))
  }
  result$estimates <- data.frame(result$estimates, row.names = "measure")
  result$components$component <- as.integer(result$components$component)
  result$fits <- as_fits(result$fits)
  names(result$n) <- names(labels)
  structure(c(result, list(data.name = labels)), class = "gmmkl_comparison")
}

comparison_tables <- c("estimates", "variables", "components")

#' @rdname gmm_compare
#' @param what `"estimates"`, `"variables"` or `"components"`.
#' @export
tidy.gmmkl_comparison <- function(x, what = "estimates", ...) {
  refuse_dots(...)
  check_comparison(x)
  if (!is_string(what) || !what %in% comparison_tables) {
    refuse("what", "\"estimates\", \"variables\" or \"components\"", what)
  }
  if (what != "estimates") return(x[[what]])
  data.frame(term = rownames(x$estimates), x$estimates, p.value = x$p.value, row.names = NULL)
}

#' @rdname gmm_compare
#' @export
glance.gmmkl_comparison <- function(x, ...) {
  refuse_dots(...)
  check_comparison(x)
  data.frame(t(x$estimates["estimate"]), p.value = x$p.value, k = nrow(x$components),
             n_x = x$n[["x"]], n_y = x$n[["y"]], row.names = NULL)
}

#' @rdname gmm_compare
#' @param object The result of `gmm_compare()`.
#' @export
summary.gmmkl_comparison <- function(object, ...) {
  refuse_dots(...)
  check_comparison(object)
  object[c(comparison_tables, "p.value")]
}

#' @rdname gmm_compare
#' @param parm Names or numbers of rows of `estimates`; all by default.
#' @export
confint.gmmkl_comparison <- function(object, parm = 1:4, level = object$level, ...) {
  refuse_dots(...)
  check_comparison(object)
  if (!identical(level, object$level)) {
    refuse("level", paste0(object$level, ", the level that gmm_compare() was given"), level)
  }
  limits <- as.matrix(object$estimates[c("conf.low", "conf.high")])
  known <- if (is.character(parm)) rownames(limits) else 1:4
  if (!(is.character(parm) || is.numeric(parm)) || !all(as.vector(parm) %in% known)) {
    refuse("parm", paste("among", toString(quoted(rownames(limits)))), parm)
  }
  colnames(limits) <- paste(50 + c(-50, 50) * level, "%")
  limits[as.vector(parm), , drop = FALSE]
}

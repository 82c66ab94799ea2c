#' Compare samples
#'
#' Estimates how far apart the populations behind samples are, with confidence intervals, and says
#' which variables, pairs of variables and sub-populations differ.
#'
#' A divergence depends only on the ratio of two densities. Its logarithm is the log odds that a row
#' belongs to `x`, and is fitted directly, by a logistic regression on features that a Gaussian
#' mixture of the pooled rows supplies. The populations need not be mixtures themselves.
#'
#' KL(x || y) is large when `x` has rows where `y` has few. If part of `x` lies where `y` has none,
#' the data cannot bound it: `conf.high` is then `Inf`, and the estimate is likely to be too low.
#' Jensen-Shannon is never above `log(2)`, so it can always be estimated.
#'
#' @inheritSection gmm_test Columns
#' @inheritSection gmm_test Studies
#' @param x,y Vectors, matrices or data frames with at least 4 rows. One may be a model. With
#'   `group`, leave out `y`. For `tidy()` and `glance()`, `x` is the result.
#' @param level The confidence level. `print()` names what differs at `1 - level`.
#' @param ... Any of `seed`, `threads` and `progress`, or other options of [gmm_fit()].
#' @param B The number of permutations behind the p-values.
#' @param group The name of a column, or a label for each row. Each group is compared, as `x`, with
#'   the reference.
#' @param reference One of the groups; by default the first level.
#' @inheritParams gmm_test
#' @return A list of class `"gmmkl_comparison"`. Divergences are in nats, and p-values that are
#'   called adjusted allow for the other rows of their table.
#'   \describe{
#'   \item{`estimates`}{`estimate`, `conf.low` and `conf.high` for `kl` (of `x` from `y`),
#'     `kl_reverse`, `jeffreys` (their sum), `js` and `tv`. One minus the total variation `tv` is
#'     the share of the two populations that overlaps.}
#'   \item{`p.value`, `aspects`}{Those of [gmm_test()].}
#'   \item{`variables`}{For each variable alone: the `estimate` of KL with its interval,
#'     `p.adjusted`, `js`, `jeffreys` (the population stability index), the shares `missing_x` and
#'     `missing_y` with their adjusted `p.missing`, the `shift` of the mean of `x` in standard
#'     deviations within the samples, and the `level` whose share changed most.}
#'   \item{`levels`}{The share of every level in each sample.}
#'   \item{`pairs`}{Up to 20 pairs of variables, those that go together most differently first, with
#'     `p.adjusted` and the correlations of their normal scores.}
#'   \item{`components`, `clusters`}{For each component, and for each cluster of them: `share_x`,
#'     `share_y`, their `log_ratio` with its interval and `p.share`, and `p.adjusted` for a
#'     difference in share, place or shape.}
#'   \item{`fits`}{Models of the measured columns of `x` and `y`, whose components correspond. They
#'     describe the samples; the divergence between them has the bias of fitting.}
#'   \item{`shares`}{With `subject`, a matrix of subjects by components.}
#'   \item{`log_ratios`}{For each row of `x` and of `y`, the log of how much likelier it is in the
#'     population of `x`.}
#'   \item{`level`, `B`, `n`, `data.name`, `design`}{The level, the permutations, the two effective
#'     sizes, the samples' names, and what was taken to be independent.}
#'   \item{`points`, `point_ratios`}{Up to 1,000 rows of each sample, for `plot()`. Remove them
#'     before sharing a result whose data are private.}
#'   }
#'   With more than two groups, a list of class `"gmmkl_comparisons"` holds the `comparisons` and
#'   the name of the `reference`, whose rows then get no `log_ratios`.
#'
#'   `tidy()` gives one of the tables, `summary()` a list of the main ones, `confint()` the limits
#'   as a matrix, and `glance()` a row for each comparison.
#' @seealso [gmm_kl()] for the divergence between two given models.
#' @examples
#' result <- gmm_compare(iris[51:100, 1:4], iris[101:150, 1:4])
#' result
#' tidy(result, "variables")
#' plot(result)
#'
#' # Each month against May, and then on days that are equally warm.
#' weather <- airquality[c("Ozone", "Wind", "Temp", "Month")]
#' gmm_compare(weather, group = "Month")
#' glance(gmm_compare(weather, group = "Month", given = "Temp"))
#' @export
gmm_compare <- function(x, y = NULL, k = NULL, level = 0.95, fit = list(), ...,
                        B = 999, group = NULL, reference = NULL, # nolint: object_name_linter.
                        subject = NULL, given = NULL, serial = NULL, weights = NULL,
                        weight_type = NULL, cl = NULL) {
  if (is.null(y) && is.null(group)) group <- grouping_columns(x)
  labels <- c(x = expression_text(substitute(x), "x"), y = expression_text(substitute(y), "y"))
  if (is.object(reference) || is.logical(reference)) reference <- as.character(reference)
  result <- share_out(cl, "compare", fit_arguments(list(
    sample_or_model(x, "x"), y = sample_or_model(y, "y"), group = group, subject = subject,
    reference = reference, given = given, serial = serial, k = k, level = level, fit = fit, B = B,
    weights = weights, weight_type = weight_type, ...
  )))
  if (is.null(result$comparisons)) return(as_comparison(result, if (is.null(group)) labels))
  result$comparisons <- lapply(result$comparisons, as_comparison, NULL)
  structure(result, class = "gmmkl_comparisons")
}

as_comparison <- function(result, labels) {
  for (table in comparison_tables) {
    names(result[[table]]) <- sub("^(conf|p)_", "\\1.", names(result[[table]]))
    for (part in intersect(c("component", "cluster"), names(result[[table]]))) {
      result[[table]][[part]] <- as.integer(result[[table]][[part]])
    }
  }
  result$estimates <- data.frame(result$estimates, row.names = "measure")
  if (!is.null(result$fits)) result$fits <- as_fits(result$fits)
  result$data.name <- labels %||% result$design$groups
  names(result$n) <- names(result$data.name) <- c("x", "y")
  structure(result, class = "gmmkl_comparison")
}

comparison_tables <- c("estimates", "variables", "components", "clusters", "levels", "pairs",
                       "aspects")

#' @rdname gmm_compare
#' @param what The name of one of the tables.
#' @export
tidy.gmmkl_comparison <- function(x, what = "estimates", ...) {
  refuse_dots(...)
  check_comparison(x)
  what <- choose_word(what, intersect(comparison_tables, names(x)), "what")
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
  object[c(comparison_tables[1:3], "p.value")]
}

#' @rdname gmm_compare
#' @param parm Names or numbers of rows of `estimates`; all by default.
#' @export
confint.gmmkl_comparison <- function(object, parm = rownames(object$estimates),
                                     level = object$level, ...) {
  refuse_dots(...)
  check_comparison(object)
  if (!identical(level, object$level)) {
    refuse("level", paste0(object$level, ", the level that gmm_compare() was given"), level)
  }
  limits <- as.matrix(object$estimates[c("conf.low", "conf.high")])
  known <- if (is.character(parm)) rownames(limits) else seq_len(nrow(limits))
  if (!(is.character(parm) || is.numeric(parm)) || !all(as.vector(parm) %in% known)) {
    refuse("parm", paste("among", toString(quoted(rownames(limits)))), parm)
  }
  colnames(limits) <- paste(50 + c(-50, 50) * level, "%")
  limits[as.vector(parm), , drop = FALSE]
}

#' @rdname gmm_compare
#' @export
tidy.gmmkl_comparisons <- function(x, what = "estimates", ...) {
  table <- stack_groups(lapply(x$comparisons, tidy.gmmkl_comparison, what, ...))
  stats::setNames(table, sub("^term$", "measure", names(table)))
}

#' @rdname gmm_compare
#' @export
glance.gmmkl_comparisons <- function(x, ...) {
  stack_groups(lapply(x$comparisons, glance.gmmkl_comparison, ...))
}

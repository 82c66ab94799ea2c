#' Test whether samples or conditions differ
#'
#' A permutation test of whether two samples, or the groups of a study, come from one distribution.
#'
#' By default one mixture is fitted to all the rows, without their labels. The test then asks
#' whether the groups pull its parameters in different directions. It looks at six aspects: the
#' overall mean and covariance, each variable's own distribution, and the components' weights, means
#' and covariances. Each is measured in standard deviations of its own permutations, and the
#' statistic is the 4-norm of those above 0, or else the largest. The test is exact however well the
#' mixture fits; with sampling weights it is approximate.
#'
#' If `measure` names a divergence, the statistic is that divergence between the groups' own fits
#' (with more than two groups, its mean over the pairs), and every permutation repeats the fits.
#' That is slower and has less power, but its null median says how large a divergence comes from
#' fitting alone.
#'
#' The p-value is (1 + count) / (B + 1), where the count is of permutations that reach the observed
#' value, ties included. Rows with missing values are exchanged with rows that lack the same
#' variables.
#'
#' @section Subjects:
#' Cells of one patient, or frames of one recording, are not independent. Without `subject` the
#' test compares the samples, and not the populations of subjects behind them. With it, whole
#' subjects are permuted. A subject who is in several groups is compared with itself, as in a paired
#' test. Equally many rows are drawn from every subject, so that size cannot pass for a condition. A
#' subject with under a tenth of the usual number of rows is left out, with a warning.
#'
#' @param x,y Numeric vectors, matrices or data frames with the same variables. With `group`, leave
#'   out `y`. Every column is a variable, but for those that `group`, `subject` and `weights` name.
#'   For `tidy()` and `glance()`, `x` is the result of the test.
#' @param k The number of components, or several for BIC to choose among.
#' @param B The number of permutations: 999 for the score test and 199 for a divergence, unless
#'   given.
#' @param measure `"score"`, or one of the measures of [gmm_divergence()].
#' @param fit A named list of options for [gmm_fit()], such as `list(covariance = "diagonal")`.
#'   Covariances are full unless it says otherwise, or there are at most two rows per variable. All
#'   but `tol` may also stand in the call itself, and then replace those in the list.
#' @param ... Any of `seed`, `threads` and `progress` and, for a divergence, `method`, `n` and
#'   `tol`, as for [gmm_kl()]. Those three make `"jeffreys"` the default measure.
#' @param group,subject The name of a column, or a label for each row (of `x` and then of `y`).
#'   There may be up to 100 groups.
#' @param weights The name of a column, a number for each row or, for two samples, a list of two
#'   such vectors, in which `NULL` stands for no weights.
#' @param weight_type `"counts"` or `"sampling"`, as for [gmm_fit()]. The scale of each group's
#'   sampling weights does not matter.
#' @param cl A cluster to share out the work, as for [gmm_fit()]. It does not change the result.
#' @return An `htest`, which also holds `null`, the statistic of each permutation, `null_median`,
#'   and `fits`, a model for each group (see [gmmkl_fits]). The score test adds `aspects`, a data
#'   frame with each aspect's statistic and its p-value, adjusted for the others. Its `fits` start
#'   from the pooled fit, under a prior worth two rows a component. That leaves each group a little
#'   of every component, so a divergence between these fits can be far too low. A group with fewer
#'   distinct rows than components has `NULL`, and `fits` is then a plain list.
#'
#'   `glance()` gives one row, and so does `tidy()` unless it is asked for the aspects.
#' @seealso [gmm_compare()] for the size of the difference, [plot.gmmkl_test()] for a picture.
#' @examples
#' result <- gmm_test(iris[51:100, 1:4], iris[101:150, 1:4])
#' result
#' tidy(result, "aspects")
#' plot(result)
#'
#' gmm_test(CO2[c("uptake", "Type", "Plant")], group = "Type", subject = "Plant")
#' @export
gmm_test <- function(x, y = NULL, k = 1:9, B = NULL, # nolint: object_name_linter.
                     measure = "score", fit = list(), ..., group = NULL, subject = NULL,
                     weights = NULL, weight_type = NULL, cl = NULL) {
  if ("by" %in% ...names()) abort("argument", "a test takes \"group\" and \"subject\", not \"by\"")
  if (is.null(y) && is.null(group)) group <- grouping_columns(x)
  data_name <- paste(c(
    expression_text(substitute(x), "x"),
    if (!is.null(y)) c("and", expression_text(substitute(y), "y")),
    if (!is.null(group)) c("by", label_text(group, substitute(group), "group"))
  ), collapse = " ")
  result <- share_out(cl, run_test, fit_arguments(list(
    x, y = y, group = group, subject = subject, k = if (!missing(k)) k, B = B,
    measure = if (!missing(measure)) measure, fit = fit, weights = weights,
    weight_type = weight_type, ...
  )))
  if (all(lengths(result$fits) > 0)) result$fits <- as_fits(result$fits)
  structure(class = c("gmmkl_test", "htest"), c(list(
    statistic = stats::setNames(result$statistic, result$measure),
    parameter = c(B = length(result$null)), p.value = result[["p"]],
    method = paste0(
      if (is.null(result$aspects)) "Permutation test of fitted" else "Permutation score test of",
      " Gaussian mixtures", if (!is.null(subject)) ", with subjects as units"
    ),
    data.name = data_name
  ), result[c("null", "null_median", "fits", if (!is.null(result$aspects)) "aspects")]))
}

run_test <- function(arguments) .Call(C_test, arguments)

label_text <- function(labels, expression, otherwise) {
  if (is_string(labels)) labels else expression_text(expression, otherwise)
}

#' @rdname gmm_test
#' @param what `"test"` or, for the score test, `"aspects"`.
#' @export
tidy.gmmkl_test <- function(x, what = "test", ...) {
  refuse_dots(...)
  what <- choose_word(what, c("test", intersect("aspects", names(x))), "what")
  if (what == "test") glance.gmmkl_test(x) else x$aspects
}

#' @rdname gmm_test
#' @export
glance.gmmkl_test <- function(x, ...) {
  refuse_dots(...)
  data.frame(statistic = unname(x$statistic), p.value = x$p.value, parameter = unname(x$parameter),
             measure = names(x$statistic), null.median = x$null_median, method = x$method)
}

#' Test whether samples or conditions differ
#'
#' A permutation test of whether two samples, or the groups of a study, come from one distribution,
#' or of whether a sample comes from a model.
#'
#' By default the test asks whether the groups differ in the features that [gmm_compare()] uses: in
#' averages, spreads, shapes, levels, dependence, sub-populations or local density. Each kind is
#' measured in standard deviations of its own permutations, and the statistic is the 4-norm of those
#' above 0. For independent, complete rows the test is exact, whatever their distribution.
#'
#' If `measure` names a divergence, the statistic is that divergence between the groups' own fits
#' (with more than two groups, its mean over the pairs), and every permutation repeats the fits.
#' That is slower, has less power and takes numbers only, but its null median says how large a
#' divergence comes from fitting alone. It draws equally many rows of every subject.
#'
#' The p-value is (1 + count) / (B + 1), where the count is of permutations that reach the observed
#' value, ties included. If there are no more assignments than `B`, each is taken once.
#'
#' @section Columns:
#' Columns may hold numbers, logicals, factors or text, and are matched by name. One that cannot
#' describe a population, such as a name or a time stamp, is left out with a message, and so is one
#' that a sample lacks. A column is compared at the coarser of the samples' precisions. Gaps may
#' depend on the other columns, but not on the missing value itself. The limits are 2,000 columns,
#' and 1,000 levels in one.
#'
#' @section Studies:
#' Cells of one patient, or frames of one recording, are not independent. With `subject`, subjects
#' are the units, and have equal weight. One who is in several groups is compared with itself. One
#' with under a tenth of the usual number of rows is left out, with a warning.
#'
#' With `given`, the question is whether the samples differ at equal values of those columns.
#'
#' If neighbouring rows are alike, and that dies out well within a sample, the rows are taken to be
#' in time order, and stretches of them are the units. Rows that are sorted or have a trend are
#' taken as independent, with a message.
#'
#' @param x,y Vectors, matrices or data frames. One may be a model. With `group`, leave out `y`.
#'   Every column is a variable, but for those that the other arguments name. For `tidy()` and
#'   `glance()`, `x` is the result of the test.
#' @param k The number of components behind the features, or several to choose among.
#' @param B The number of permutations: 999 for the score test and 199 for a divergence, unless
#'   given.
#' @param measure `"score"`, or one of the measures of [gmm_divergence()].
#' @param fit A named list of options for [gmm_fit()], such as `list(covariance = "diagonal")`. The
#'   sub-populations then come from such a fit of the pooled rows, instead of a rough one. All but
#'   `tol` may also stand in the call itself, and then replace those in the list.
#' @param ... Any of `seed`, `threads` and `progress` and, for a divergence, `method`, `n` and
#'   `tol`, as for [gmm_kl()]. Those three make `"jeffreys"` the default measure.
#' @param group The name of a column, or a label for each row. There may be up to 100 groups.
#' @param subject The name of a column, or a label for each row (of `x` and then of `y`).
#' @param given The names or numbers of columns that hold covariates or batches.
#' @param serial Whether the rows are in time order. By default the rows decide.
#' @param weights The name of a column, a number for each row or, for two samples, a list of two
#'   such vectors, in which `NULL` stands for no weights.
#' @param weight_type `"counts"` or `"sampling"`, as for [gmm_fit()]. The scale of each group's
#'   sampling weights does not matter.
#' @param cl A cluster to share out the work, as for [gmm_fit()]. It does not change the result.
#' @return An `htest`, which also holds `null`, the statistic of each permutation, `null_median`,
#'   `design`, which says what was taken to be independent, and `fits`, a model of each group's
#'   measured columns (see [gmmkl_fits]). The score test adds the data frames `aspects` and
#'   `variables`, with p-values that allow for their other rows. Its `fits` start from the pooled
#'   rows' mixture, under a prior worth two rows a component, so a divergence between them can be
#'   far too low. A group that cannot be fitted has `NULL`, and `fits` is then a plain list.
#'
#'   `glance()` gives one row, and so does `tidy()` unless it is asked for a table.
#' @seealso [gmm_compare()] for the size of the difference, [plot.gmmkl_test()] for a picture.
#' @examples
#' result <- gmm_test(iris[51:100, 1:4], iris[101:150, 1:4])
#' result
#' tidy(result, "aspects")
#' plot(result)
#'
#' gmm_test(CO2[c("uptake", "Type", "Plant")], group = "Type", subject = "Plant")
#' gmm_test(faithful, gmm_fit(faithful, 1))
#' @export
gmm_test <- function(x, y = NULL, k = NULL, B = NULL, # nolint: object_name_linter.
                     measure = "score", fit = list(), ..., group = NULL, subject = NULL,
                     given = NULL, serial = NULL, weights = NULL, weight_type = NULL, cl = NULL) {
  if ("by" %in% ...names()) abort("argument", "a test takes \"group\" and \"subject\", not \"by\"")
  if (is.null(y) && is.null(group)) group <- grouping_columns(x)
  data_name <- paste(c(
    expression_text(substitute(x), "x"),
    if (!is.null(y)) c("and", expression_text(substitute(y), "y")),
    if (!is.null(group)) c("by", label_text(group, substitute(group), "group"))
  ), collapse = " ")
  result <- share_out(cl, "test", fit_arguments(list(
    sample_or_model(x, "x"), y = sample_or_model(y, "y"), group = group, subject = subject,
    given = given, serial = serial, k = k, B = B, measure = if (!missing(measure)) measure,
    fit = fit, weights = weights, weight_type = weight_type, ...
  )))
  if (all(lengths(result$fits) > 0)) result$fits <- as_fits(result$fits)
  structure(class = c("gmmkl_test", "htest"), c(list(
    statistic = stats::setNames(result$statistic, result$measure),
    parameter = c(B = length(result$null)), p.value = result[["p"]],
    method = paste0(
      if (result$design$enumerated) "Exact permutation" else "Permutation",
      if (is.null(result$aspects)) " test of fitted" else " score test of", " Gaussian mixtures",
      if (result$design$units != "rows") paste(", with", result$design$units, "as units")
    ),
    data.name = data_name
  ), result[setdiff(names(result), c("measure", "statistic", "p"))]))
}

label_text <- function(labels, expression, otherwise) {
  if (is_string(labels)) labels else expression_text(expression, otherwise)
}

#' @rdname gmm_test
#' @param what `"test"` or, for the score test, `"aspects"` or `"variables"`.
#' @export
tidy.gmmkl_test <- function(x, what = "test", ...) {
  refuse_dots(...)
  what <- choose_word(what, c("test", intersect(c("aspects", "variables"), names(x))), "what")
  if (what == "test") glance.gmmkl_test(x) else x[[what]]
}

#' @rdname gmm_test
#' @export
glance.gmmkl_test <- function(x, ...) {
  refuse_dots(...)
  data.frame(statistic = unname(x$statistic), p.value = x$p.value, parameter = unname(x$parameter),
             measure = names(x$statistic), null.median = x$null_median, method = x$method)
}

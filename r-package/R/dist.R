#' Divergences between many mixtures, or many samples
#'
#' Compares all pairs of a list of models, or each model of one list with each of another. Every
#' model is prepared once, and its draws are reused. Given rows and `by`, it compares the
#' populations behind the samples instead.
#'
#' Two fits of one population are far apart if the samples are small, so a matrix of fitted models
#' can sort subjects by their size. With `by` there is no such bias: the distances come from log
#' ratios that are fitted directly, as in [gmm_compare()], and the same columns are taken. Small
#' samples are still noisier. The measure may be `"kl"`, `"jeffreys"`, `"js"`, `"sqrt_js"`,
#' `"hellinger"` or `"tv"`. There may be up to 5,000 samples, of at least 5 rows each.
#'
#' @param x A list of models or, with `by`, a numeric vector, matrix or data frame.
#' @param measure One of the measures of [gmm_divergence()]. There is a warning if a bounded one is
#'   at its ceiling, where it cannot tell far from farther.
#' @param method One of the methods of [gmm_kl()] that the measure takes.
#' @param y A second list of models, or one model.
#' @param ... Any of `n`, `seed`, `threads` and `progress`, as for [gmm_kl()].
#' @param by The names of columns, or a label for each row, which tell the samples apart. All
#'   other columns are variables, so drop any that describe a whole sample, such as its condition.
#' @param k,fit,weights,weight_type With `by`, as for [gmm_test()].
#' @param cl A cluster to share out the work, as for [gmm_fit()]. It does not change the result.
#' @inheritParams gmm_kl
#' @return For one list or for samples, and a symmetric measure, a labelled [dist] for [hclust()] or
#'   [cmdscale()]. Otherwise a matrix, with the row's model as f and the column's as g.
#' @examples
#' plot(hclust(gmm_dist(iris, by = "Species")))
#'
#' fits <- gmm_fit(iris[1:4], 1, by = iris$Species)
#' gmm_dist(fits)
#' gmm_dist(fits, "kl")
#' gmm_dist(fits[2:3], y = fits["setosa"])
#' @export
gmm_dist <- function(x, measure = "jeffreys", method = "auto", y = NULL, tol = 1e-2, ..., by = NULL,
                     k = NULL, fit = list(), weights = NULL, weight_type = NULL, cl = NULL) {
  by <- by %||% grouping_columns(x)
  if (is.null(by) && !is_plain_list(x)) {
    if (is.null(y)) refuse("x", "a list of models, or data with \"by\"", x)
    x <- list(convert_model(x, "x"))
  }
  if (!is.null(y) && !is_plain_list(y)) y <- list(convert_model(y, "y"))
  result <- share_out(cl, "dist", fit_arguments(list(
    if (is.null(by)) labelled_models(x, "x") else x, y = if (!is.null(y)) labelled_models(y, "y"),
    by = by, measure = measure, method = if (!missing(method)) method,
    tol = if (!missing(tol)) tol, k = k, fit = fit, weights = weights,
    weight_type = weight_type, ...
  )))
  as_distances(result, if (is.null(by)) names(x) else attr(result, "Labels"), y)
}

as_distances <- function(result, rows, y) {
  if (!is.matrix(result)) {
    return(structure(c(result), Size = attr(result, "Size"), Labels = rows, Diag = FALSE,
                     Upper = FALSE, method = attr(result, "method"), class = "dist"))
  }
  columns <- if (is.null(y)) rows else names(y)
  structure(result, Labels = NULL, dimnames = if (!is.null(c(rows, columns))) list(rows, columns))
}

is_plain_list <- function(x) is.list(x) && (!is.object(x) || inherits(x, c("by", "list", "AsIs")))

# This package's models, named as messages should call them.
labelled_models <- function(models, label) {
  if (length(models) == 0) refuse(label, "a list of models", found = "an empty list")
  names <- names(models) %||% character(length(models))
  labels <- ifelse(nzchar(names) & !is.na(names), paste0(label, "$", names),
                   sprintf("%s[[%d]]", label, seq_along(models)))
  models <- stats::setNames(lapply(seq_along(models), function(i) models[[i]]), labels)
  foreign <- !vapply(models, inherits, NA, "gmmkl")
  models[foreign] <- Map(convert_model, models[foreign], labels[foreign])
  models
}

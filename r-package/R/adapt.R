#' Adapt a model to a few rows
#'
#' Moves each component of `model` towards the rows that it holds, as speaker recognition adapts a
#' background model to one speaker. A component that holds `n` rows moves the share
#' `n / (n + relevance)` of the way, so it works with any number of rows. The components keep their
#' order, and any noise stays as it is.
#'
#' To follow a stream, give `memory` and call it again on each new row or batch. The model then
#' counts as that many rows, which are pooled with the new ones.
#'
#' @param model A model, or anything that [as_gmm()] takes.
#' @param x The rows, as for [dgmm()]. Values may be missing.
#' @param relevance How many rows the model is worth in each component.
#' @param update What moves: any of `"means"`, `"weights"` and `"covariances"`. Each covariance
#'   moves on its own, whatever family the model was fitted in.
#' @param by A group for each row, or the name of a column of `x`. Each group gets its own model.
#' @param memory How many rows the whole model is worth, in place of `relevance`. Everything then
#'   moves, the share of noise too, unless `update` is given.
#' @inheritParams gmm_fit
#' @return A model, with the sample size as `n`. With `by`, a list of them, which can be printed,
#'   plotted and used to classify rows as fits by group can.
#' @examples
#' background <- gmm_fit(iris[1:4], 3, "diagonal")
#' gmm_adapt(background, iris[1:20, ])
#' gmm_adapt(background, iris, by = "Species", update = c("means", "weights"))
#' for (i in 1:50) background <- gmm_adapt(background, iris[i, ], memory = 100)
#' @export
gmm_adapt <- function(model, x, relevance = 16, update = "means", by = NULL, weights = NULL,
                      weight_type = NULL, threads = NULL, memory = NULL) {
  by <- by %||% grouping_columns(x)
  result <- .Call(C_adapt, list(model, x, by = by, relevance = if (!missing(relevance)) relevance,
                                update = if (!missing(update)) update, memory = memory,
                                weights = weights, weight_type = weight_type, threads = threads))
  if (is.null(by)) result else as_fits(result)
}

#' Divergences between many mixtures
#'
#' Compares all pairs of a list, or each model of one list with each of another. Every model is
#' prepared once, and its draws are reused.
#'
#' @param x A list of models, such as [gmm_fit()] gives with `by`.
#' @param measure One of the measures of [gmm_divergence()]. There is a warning if a bounded one is
#'   at its ceiling, where it cannot tell far from farther.
#' @param method One of the methods of [gmm_kl()] that the measure takes.
#' @param y A second list of models, or one model.
#' @param ... Any of `n`, `seed`, `threads` and `progress`, as for [gmm_kl()].
#' @param cl A cluster to share out the work, as for [gmm_fit()]. It does not change the result.
#' @inheritParams gmm_kl
#' @return For one list and a symmetric measure, a labelled [dist] for [hclust()] or [cmdscale()].
#'   Otherwise a matrix, with the row's model as f and the column's as g.
#' @examples
#' fits <- gmm_fit(iris[1:4], 1, by = iris$Species)
#' gmm_dist(fits)
#' plot(hclust(gmm_dist(fits)))
#' gmm_dist(fits, "kl")
#' gmm_dist(fits[2:3], y = fits["setosa"])
#' @export
gmm_dist <- function(x, measure = "jeffreys", method = "auto", y = NULL, tol = 1e-2, ...,
                     cl = NULL) {
  check_cluster(cl)
  if (!is_plain_list(x) && is.null(y)) refuse("x", "a list of models", x)
  if (!is_plain_list(x)) x <- list(convert_model(x, "x"))
  if (!is.null(y) && !is_plain_list(y)) y <- list(convert_model(y, "y"))
  options <- list(measure = measure, method = method, tol = if (!missing(tol)) tol, ...)
  models <- list(labelled_models(x, "x"), if (!is.null(y)) labelled_models(y, "y"))
  result <- share_out(cl, run_dist, models, options)
  if (result$symmetric) {
    return(structure(result$values, Size = length(x), Labels = names(x), Diag = FALSE,
                     Upper = FALSE, method = result$measure, class = "dist"))
  }
  y <- y %||% x
  labels <- if (!is.null(c(names(x), names(y)))) list(names(x), names(y))
  dimnames(result$values) <- labels
  result$values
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

run_dist <- function(x, y, options, share) .Call(C_dist, x, y, options, share)

#' Fill in missing values
#'
#' Replaces each missing value by its mean under the model, given the rest of its row, or by random
#' draws from that distribution. A noise component counts.
#'
#' Conditional means are the best single guesses, but vary less than the real values do. For an
#' analysis of the completed data, use draws. A fit's draws are values that `x` holds in that
#' column, if it has at least 30 of them or is what was fitted. For the rows that were fitted, they
#' also carry the fit's uncertainty, as Rubin's rules need.
#'
#' This is also regression by a mixture: fit the predictors and the responses together, and pass new
#' rows whose responses are `NA`.
#'
#' @inheritParams gmm_marginal
#' @inheritParams gmm_kl
#' @param x Rows, as [dgmm()] takes them.
#' @param draws The number of random completions, up to 100,000, or 0 for conditional means.
#' @param covariances Whether to give each row's covariance about its conditional means.
#' @param weights,labels Those of the fit, as in [gmm_fit()], for draws in the rows that were
#'   fitted.
#' @return `x` with the gaps in the model's variables filled, and all else as it was. With `draws`,
#'   a list of that many. With `covariances`, the attribute of that name is a d x d x n array, in
#'   the order of the model's variables, with zeros for the values that were seen.
#' @examples
#' fit <- gmm_fit(airquality[1:4], 2)
#' head(gmm_impute(fit, airquality))
#' sapply(gmm_impute(fit, airquality, draws = 5), function(rows) mean(rows$Ozone))
#'
#' gmm_impute(gmm_fit(faithful, 2), data.frame(eruptions = 2:5, waiting = NA))
#' @export
gmm_impute <- function(model, x, draws = 0, seed = NULL, threads = NULL, covariances = FALSE,
                       weights = NULL, labels = NULL) {
  values <- .Call(C_impute, fit_options(x, list(
    model, x, draws = draws, seed = seed, threads = threads, covariances = covariances,
    weights = weights, labels = labels
  )))
  columns <- as.integer(attr(values, "columns"))
  complete <- function(copy) {
    own <- values[, (copy - 1) * length(columns) + seq_along(columns), drop = FALSE]
    if (!is.data.frame(x)) {
      return(fill_gaps(x, c(outer(seq_len(nrow(own)), (columns - 1L) * nrow(own), "+")), own))
    }
    for (j in seq_along(columns)) {
      x[[columns[j]]] <- fill_gaps(x[[columns[j]]], seq_len(nrow(own)), own[, j])
    }
    x
  }
  if (isTRUE(draws > 0)) return(lapply(seq_len(draws), complete))
  `attr<-`(complete(1), "covariances", attr(values, "covariances"))
}

# Puts `values` in those of `places` that are missing. A class stays if it stores plain doubles.
fill_gaps <- function(x, places, values) {
  if (is.double(x) && !is.object(x)) return(replace(x, places, values))
  if (is.character(x)) x <- suppressWarnings(as.double(x))
  gaps <- is_missing(x)[places] | inherits(x, "integer64") & is.na(x)[places]
  if (!any(gaps)) return(x)
  if (is.object(x) && (!is.double(x) || inherits(x, "integer64"))) {
    x <- structure(as.double(x), dim = dim(x), dimnames = dimnames(x), names = names(x))
  }
  structure(replace(unclass(x), places[gaps], values[gaps]), class = oldClass(x))
}

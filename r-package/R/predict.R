#' Classify rows, find outliers, or simulate new rows
#'
#' A fit keeps no rows, so that it can be shared without its data. `predict()` therefore needs
#' `newdata`, and `fitted()` and `residuals()` are errors. A row with missing values is judged by
#' those that it has.
#'
#' | `type` | Gives for each row |
#' |---|---|
#' | `"class"` | Its likeliest component, or 0 for the noise |
#' | `"posterior"` | Its probability under each component. The noise is a last column, `"0"` |
#' | `"density"` | Its density, as from [dgmm()] |
#' | `"p.value"` | The model's mass where the density is lower than at this row |
#' | `"mahalanobis"` | Its squared Mahalanobis distance from each component |
#'
#' The p-values are uniform for rows that come from the model, whichever values they lack, so one
#' threshold serves for all. They are exact for one Gaussian or for well separated ones. Otherwise
#' they come from a fixed numerical rule that is accurate to a few percent, in the far tail too.
#' They make no allowance for the model having been fitted. A noise component is part of the model,
#' so the rows that it explains get p-values up to about its share.
#'
#' @param object A model.
#' @param newdata Rows, as [dgmm()] takes them.
#' @param type One of the words in the table.
#' @param nsim The number of rows to draw.
#' @param ... Must be empty.
#' @inheritParams gmm_kl
#' @return `predict()` gives a vector, or a matrix with a column per component. `simulate()` gives a
#'   data frame, whose attribute `"seed"` repeats it: the given seed, or else the value of
#'   `.Random.seed` before the call.
#' @examples
#' fit <- gmm_fit(iris[1:4], 3)
#' table(predict(fit, iris), iris$Species)
#' predict(fit, c(6, 2.8, 4.9, NA), type = "posterior")
#' iris[predict(fit, iris, type = "p.value") < 0.02, ]
#' simulate(fit, 3)
#' @export
predict.gmmkl <- function(object, newdata, type = "class", threads = NULL, ...) {
  refuse_dots(...)
  if (missing(newdata)) abort("argument", "a model keeps no rows, so \"newdata\" is needed")
  arguments <- list(object, newdata = newdata, threads = threads)
  switch(choose_word(type, c("class", "posterior", "density", "p.value", "mahalanobis"), "type"),
    class = .Call(C_classify, arguments),
    posterior = name_noise(.Call(C_posterior, arguments), object),
    density = .Call(C_density, c(arguments, log = FALSE)),
    p.value = .Call(C_outlier_p, arguments),
    mahalanobis = .Call(C_distances, arguments)
  )
}

name_noise <- function(posterior, model) {
  k <- ncol(posterior) - 1
  if (k == length(model[["weights"]])) colnames(posterior) <- c(seq_len(k), 0)
  posterior
}

#' @rdname predict.gmmkl
#' @importFrom stats simulate
#' @export
simulate.gmmkl <- function(object, nsim = 1, seed = NULL, threads = NULL, ...) {
  refuse_dots(...)
  if (is.null(seed) && !exists(".Random.seed", globalenv())) stats::runif(1)
  state <- if (is.null(seed)) get(".Random.seed", globalenv())
  model <- parameters(object, "object")
  rows <- as.data.frame(rgmm(nsim, model, seed = seed, threads = threads))
  structure(stats::setNames(rows, variable_names(model)),
            seed = state %||% structure(seed, kind = as.list(RNGkind())))
}

# The choice that is `word`, or else the first that begins with it.
choose_word <- function(word, choices, label) {
  if (is_string(word) && any(choices == c(word))) return(word)
  at <- if (is_string(word) && nzchar(word)) match(TRUE, startsWith(choices, word)) else NA
  if (is.na(at)) refuse(label, paste("one of", toString(quoted(choices))), word)
  choices[at]
}

#' Cut points between components
#'
#' For a model of one variable, the values at which each component gives way to the next, in the
#' order of their means. There the two are equally probable.
#'
#' A wide component also beats a narrow neighbour on that neighbour's far side. That is not a cut.
#' A component that never beats its neighbours is passed over with a warning, so that the cuts
#' always ascend. Of two components with the same mean, the heavier counts.
#'
#' @inheritParams gmm_marginal
#' @return A vector, whose names such as `"1|2"` tell the components below and above each cut.
#' @examples
#' cuts <- gmm_cuts(gmm_fit(faithful$waiting, 2))
#' cuts
#' table(cut(faithful$waiting, c(-Inf, cuts, Inf)))
#' @export
gmm_cuts <- function(model) {
  cuts <- .Call(C_cuts, list(model))
  stats::setNames(c(cuts), paste(attr(cuts, "pairs")[1, ], attr(cuts, "pairs")[2, ], sep = "|"))
}

#' Classify rows, or simulate new ones
#'
#' A fit keeps no rows, so that it can be shared without its data. `predict()` therefore needs
#' `newdata`, and `fitted()` and `residuals()` are errors.
#'
#' @param object A model.
#' @param newdata Rows, as [dgmm()] takes them. They may be incomplete.
#' @param type `"class"`, `"posterior"` or `"density"`.
#' @param nsim The number of rows to draw.
#' @param ... Not used.
#' @inheritParams gmm_kl
#' @return `predict()` gives each row's likeliest component, the matrix of its probabilities of
#'   belonging to each, or its density. `simulate()` gives a data frame.
#' @examples
#' fit <- gmm_fit(iris[1:4], 3)
#' table(predict(fit, iris), iris$Species)
#' predict(fit, c(6, 2.8, 4.9, NA), type = "posterior")
#' simulate(fit, 3)
#' @export
predict.gmmkl <- function(object, newdata, type = "class", threads = NULL, ...) {
  refuse_dots(...)
  if (missing(newdata)) abort("argument", "a model keeps no rows, so \"newdata\" is needed")
  options <- list(threads = threads)
  switch(choose_word(type, c("class", "posterior", "density"), "type"),
    class = .Call(C_classify, newdata, "newdata", object, options),
    posterior = .Call(C_posterior, newdata, "newdata", object, options),
    density = .Call(C_density, newdata, "newdata", object, FALSE, options)
  )
}

#' @rdname predict.gmmkl
#' @importFrom stats simulate
#' @export
simulate.gmmkl <- function(object, nsim = 1, seed = NULL, threads = NULL, ...) {
  refuse_dots(...)
  rows <- as.data.frame(rgmm(nsim, object, seed = seed, threads = threads))
  stats::setNames(rows, variable_names(parameters(object, "object")))
}

choose_word <- function(word, choices, label) {
  at <- if (is_string(word)) pmatch(word, choices) else NA
  if (is.na(at)) refuse(label, paste("one of", toString(quoted(choices))), word)
  choices[at]
}

#' Plot a comparison or a test
#'
#' A comparison's summary shows the divergence of all variables and of each, with intervals; the two
#' samples along the fitted log ratio, which is the view that separates them best; and the few
#' variables that differ most. Its contours enclose 50% and 90% of each sample's fit, over the
#' samples' points. Many groups are shown by each one's divergence from the reference, in the
#' colour of the variable that moved most.
#'
#' A test is shown by a histogram of its statistic over the permutations, and the observed value.
#'
#' @param x,object The result of [gmm_compare()] or [gmm_test()].
#' @param variables The names or numbers of the variables to show, 12 at most. The default is the
#'   four that differ most.
#' @param what `"summary"` or `"contours"`. The default is the summary, unless `variables` are given
#'   and are all numeric, or `mass` or `xlim` is given.
#' @param labels What the legend calls the two samples.
#' @param mass The shares that the contours hold. The default is `c(0.5, 0.9)`.
#' @param ... Settings, as for [plot.gmmkl()].
#' @return `plot()` returns `x`, invisibly, and `autoplot()` a ggplot.
#' @examples
#' flowers <- split(iris[1:4], iris$Species)
#' result <- gmm_compare(flowers$versicolor, flowers$virginica)
#' plot(result)
#' plot(result, variables = 3:4, labels = c("I. versicolor", "I. virginica"))
#' plot(gmm_test(flowers$versicolor, flowers$virginica))
#' @export
plot.gmmkl_comparison <- function(x, variables = NULL, labels = NULL, ..., what = NULL,
                                  mass = NULL) {
  settings <- plot_settings(...)
  draw_picture(comparison_picture(x, what, variables, labels, mass, settings), settings)
  invisible(x)
}

#' @rdname plot.gmmkl_comparison
#' @exportS3Method ggplot2::autoplot
autoplot.gmmkl_comparison <- function(object, variables = NULL, # nolint: object_name_linter.
                                      labels = NULL, ..., what = NULL, mass = NULL) {
  settings <- plot_settings(..., .base = FALSE)
  as_ggplot(comparison_picture(object, what, variables, labels, mass, settings), settings)
}

#' @rdname plot.gmmkl_comparison
#' @export
plot.gmmkl_comparisons <- function(x, ...) {
  draw_picture(as_picture(.Call(C_draw_result, list(x))), plot_settings(...))
  invisible(x)
}

#' @rdname plot.gmmkl_comparison
#' @exportS3Method ggplot2::autoplot
autoplot.gmmkl_comparisons <- function(object, ...) { # nolint: object_name_linter.
  as_ggplot(as_picture(.Call(C_draw_result, list(object))), plot_settings(..., .base = FALSE))
}

#' @rdname plot.gmmkl_comparison
#' @export
plot.gmmkl_test <- function(x, ...) {
  draw_picture(test_picture(x), plot_settings(...))
  invisible(x)
}

#' @rdname plot.gmmkl_comparison
#' @exportS3Method ggplot2::autoplot
autoplot.gmmkl_test <- function(object, ...) { # nolint: object_name_linter.
  as_ggplot(test_picture(object), plot_settings(..., .base = FALSE))
}

comparison_picture <- function(x, what, variables, labels, mass, settings) {
  if (!is.null(what)) what <- choose_word(what, c("summary", "contours"), "what")
  as_picture(.Call(C_draw_result, list(x, what = what, labels = labels, variables = variables,
                                       mass = mass, xlim = unlist(settings$xlim))))
}

test_picture <- function(x) {
  if (is.list(x)) x$measure <- names(x[["statistic"]])
  as_picture(.Call(C_draw_result, list(x, what = "test")))
}

#' Plot mixtures
#'
#' One variable gives densities over a histogram of the data, two give outlines over the points, and
#' more give a panel for each pair. One model is shown by an ellipse for each component. Several are
#' shown by contours of highest density, which enclose the smallest regions that hold 50% and 90% of
#' each model. `autoplot()` gives the same pictures as ggplots, once ggplot2 is loaded.
#'
#' @section Settings:
#' Every plot in this package takes these in `...`:
#'
#' | Setting | Sets |
#' |---|---|
#' | `col`, `lty`, `pch` | The colour, line type and symbol of each model, component or family |
#' | `lwd`, `cex` | Factors on the widths of lines and on the sizes of points |
#' | `legend` | `FALSE` for none, or a corner such as `"topleft"` |
#' | `main`, `sub` | A title, and the line of results above the picture; `""` for none |
#' | `xlim`, `ylim` | The ends of an axis; also a list, with one for each variable or panel |
#' | `xlab`, `ylab` | Its label; or one for each variable or panel |
#'
#' `plot()` also takes `asp`, `log`, `axes`, `ann`, `frame.plot`, and parameters of [par()] such as
#' `las`, `cex.axis` and `family`. The default colours are safe for colour blindness.
#'
#' @param x,object A model, or fits by group.
#' @param y A second model to lay over the first.
#' @param data Rows to show, as [dgmm()] takes them, or a list with those of each model. Up to 5,000
#'   are drawn as points, or 2,000 in a panel for each pair, evenly spaced through the data. Under
#'   ellipses, they take the colour of their likeliest component.
#' @param what `"model"`; `"ellipses"` or `"contours"`, to choose the outlines; `"selection"`, for
#'   the criterion of each candidate that a fit compared; or `"profiles"`, for each component's
#'   means across the variables, with intervals if `data` holds the rows that were fitted.
#' @param variables The names or numbers of the variables to show, 12 at most. The default is the
#'   first six. Profiles show any number, and by default all.
#' @param labels What the legend calls the models or, in profiles, the components.
#' @param mass The shares that the outlines hold. The default is 0.95 for ellipses, and
#'   `c(0.5, 0.9)` for contours.
#' @param standardise Whether profiles are in standard deviations from the mixture's mean, which is
#'   the default, or in the variables' own units.
#' @param level The confidence level of the profiles' intervals, 0.95 by default.
#' @param weights The rows' weights, or the column of `data` that holds them. Histograms and the
#'   points' areas follow them, and so do the profiles' intervals.
#' @param weight_type,fit For those intervals, as for [confint.gmmkl()].
#' @param by Each row's group, or the columns of `data` that hold it, to colour the points by.
#' @param ... Settings, as below.
#' @return `plot()` returns `x`, invisibly, and `autoplot()` a ggplot.
#' @seealso [plot.gmmkl_comparison()] for comparisons and tests.
#' @examples
#' fit <- gmm_fit(faithful, 1:4)
#' plot(fit, data = faithful)
#' plot(fit, data = faithful, variables = "waiting")
#' plot(fit, what = "selection")
#' plot(gmm_fit(iris[1:4], 3), data = iris, what = "profiles")
#'
#' fits <- gmm_fit(iris, 1, by = "Species")
#' plot(fits, data = iris, by = "Species")
#' plot(fits$versicolor, fits$virginica, variables = 3:4, col = c("black", "red"))
#' @export
plot.gmmkl <- function(x, y = NULL, data = NULL, what = "model", variables = NULL, labels = NULL,
                       ..., mass = NULL, standardise = NULL, level = NULL, weights = NULL,
                       weight_type = NULL, fit = list()) {
  typed <- c(expression_text(substitute(x), "x"), expression_text(substitute(y), "y"))
  settings <- plot_settings(...)
  asked <- mget(fit_picture_arguments)
  draw_picture(fit_picture(x, what, asked, typed, settings), settings)
  invisible(x)
}

#' @rdname plot.gmmkl
#' @exportS3Method ggplot2::autoplot
autoplot.gmmkl <- function(object, y = NULL, data = NULL, # nolint: object_name_linter.
                           what = "model", variables = NULL, labels = NULL, ..., mass = NULL,
                           standardise = NULL, level = NULL, weights = NULL, weight_type = NULL,
                           fit = list()) {
  typed <- c(expression_text(substitute(object), "x"), expression_text(substitute(y), "y"))
  settings <- plot_settings(..., .base = FALSE)
  asked <- mget(fit_picture_arguments)
  as_ggplot(fit_picture(object, what, asked, typed, settings), settings)
}

#' @rdname plot.gmmkl
#' @export
plot.gmmkl_fits <- function(x, data = NULL, by = NULL, what = "model", variables = NULL,
                            labels = NULL, ..., mass = NULL, weights = NULL) {
  settings <- plot_settings(...)
  picture <- fits_picture(x, data, by, what, variables, labels, mass, settings, weights)
  draw_picture(picture, settings)
  invisible(x)
}

#' @rdname plot.gmmkl
#' @exportS3Method ggplot2::autoplot
autoplot.gmmkl_fits <- function(object, data = NULL, by = NULL, # nolint: object_name_linter.
                                what = "model", variables = NULL, labels = NULL, ..., mass = NULL,
                                weights = NULL) {
  settings <- plot_settings(..., .base = FALSE)
  picture <- fits_picture(object, data, by, what, variables, labels, mass, settings, weights)
  as_ggplot(picture, settings)
}

outline_words <- c("model", "ellipses", "contours")

interval_arguments <- c("level", "weights", "weight_type", "fit")

fit_picture_arguments <- c("y", "data", "variables", "labels", "mass", "standardise",
                           interval_arguments)

fit_picture <- function(x, what, asked, typed, settings) {
  what <- choose_word(what, c(outline_words, "selection", "profiles"), "what")
  if (is.null(asked$data) && (is.data.frame(asked$y) || is.numeric(asked$y))) {
    asked[c("data", "y")] <- list(asked$y, NULL)
  }
  asked <- Filter(function(value) !is.null(value) && !identical(value, list()), asked)
  refuse_unused(names(asked), what)
  if (what == "selection") return(selection_picture(x))
  if (what == "profiles") return(profile_picture(x, asked))
  models <- c(list(x = x), if (!is.null(asked$y)) list(y = asked$y))
  sets <- if (is_plain_list(asked$data)) asked$data else if (!is.null(asked$data)) list(asked$data)
  labels <- if (is.null(asked$y)) asked$labels else asked$labels %||% typed
  model_picture(models, sets, what, asked$variables, labels, asked$mass, settings, asked$weights)
}

refuse_unused <- function(given, what) {
  bare <- what == "profiles" && !"data" %in% given
  used <- switch(what,
    selection = NULL,
    profiles = c("data", "variables", "labels", "standardise", if (!bare) interval_arguments),
    c("y", "data", "variables", "labels", "mass", "weights")
  )
  unused <- setdiff(given, used)
  if (length(unused) > 0) {
    abort("argument", paste0(quoted(unused[1]), " has no use with what = ", quoted(what),
                             if (bare) " and no \"data\""))
  }
}

fits_picture <- function(x, data, by, what, variables, labels, mass, settings, weights) {
  fits <- checked_fits(x, "x")
  if (is.numeric(weights)) refuse("weights", "the name of a column of \"data\"", weights)
  what <- choose_word(what, outline_words, "what")
  model_picture(labelled_models(fits, "x"), group_rows(data, by, names(fits)), what, variables,
                labels %||% names(fits), mass, settings, weights)
}

model_picture <- function(models, sets, what, variables, labels, mass, settings, weights = NULL) {
  sets <- unname(as.list(sets))
  names(sets) <- if (length(sets) == 1) "data" else sprintf("data[[%d]]", seq_along(sets))
  drawn <- .Call(C_draw, list(models, data = sets, what = what, labels = labels, mass = mass,
                              variables = variables, xlim = unlist(settings$xlim),
                              weights = weights, called = names(models)))
  d <- ncol(parameters(models[[1]])$means)
  if (is.null(variables) && d > max(drawn$panels[c("across", "up")])) {
    message("Showing the first ", max(drawn$panels$across), " of ", d,
            " variables; choose others with `variables`.")
  }
  as_picture(drawn)
}

selection_picture <- function(x) {
  fit <- required_fit(x, "x", c("selection", "criterion"))
  as_picture(.Call(C_draw_selection, list(fit$selection, fit$criterion)))
}

profile_picture <- function(x, asked) {
  means <- if (!is.null(asked$data)) {
    given <- asked[names(asked) %in% c("data", interval_arguments)]
    do.call(tidy.gmmkl, c(list(x), given), quote = TRUE)
  }
  shown <- asked[names(asked) %in% c("variables", "labels", "standardise", "level")]
  limits <- list(lower = means$conf.low, upper = means$conf.high)
  as_picture(.Call(C_draw_profiles, c(list(x), shown, limits)))
}

#' Plot a mixture
#'
#' One variable gives the density over a histogram of the data, two give ellipses over the points,
#' and more give a panel for each pair. An ellipse holds 95% of its component, and is thicker the
#' greater the weight. The colours are Okabe and Ito's, which are safe for colour blindness.
#'
#' @param x A model.
#' @param y A second model to lay over the first.
#' @param data Rows to show, as [dgmm()] takes them. Up to 5,000 are drawn as points, evenly spaced
#'   through the data. With one model they take the colour of their likeliest component.
#' @param what `"model"`, or `"selection"` for the criterion of each candidate that a fit compared.
#' @param variables The names or numbers of the variables to show. The default is the first six.
#' @param labels What the legend calls the two models.
#' @param ... Graphical parameters, such as `main`, `xlab` or `xlim`.
#' @return `x`, invisibly.
#' @examples
#' fit <- gmm_fit(faithful, 1:4)
#' plot(fit, data = faithful)
#' plot(fit, data = faithful, variables = "waiting")
#' plot(fit, what = "selection")
#'
#' fits <- gmm_fit(iris[1:4], 1, by = iris$Species)
#' plot(fits$versicolor, fits$virginica)
#' @export
plot.gmmkl <- function(x, y = NULL, data = NULL, what = "model", variables = NULL, labels = NULL,
                       ...) {
  if (choose_word(what, c("model", "selection"), "what") == "selection") {
    plot_selection(required_fit(x, "x", c("selection", "criterion")), ...)
    return(invisible(x))
  }
  labels <- labels %||% c(expression_text(substitute(x), "x"), expression_text(substitute(y), "y"))
  if (!is.character(labels) || length(labels) != 2) refuse("labels", "two names", labels)
  if (is.null(data) && (is.data.frame(y) || is.numeric(y))) {
    data <- y
    y <- NULL
  }
  scene <- make_scene(x, y, data, variables, labels)
  if (length(scene$names) > 2) plot_pairs(scene, ...) else plot_panel(scene, ...)
  invisible(x)
}

# Everything that a picture needs, cut down to the variables shown.
make_scene <- function(x, y, data, variables, labels) {
  model <- parameters(x, "x")
  models <- c(list(model), if (!is.null(y)) list(match_variables(parameters(y, "y"), model)))
  shown <- shown_variables(model, variables)
  scene <- list(models = lapply(models, gmm_marginal, shown), names = variable_names(model)[shown])
  if (!is.null(data)) {
    rows <- model_columns(data, model)
    drawn <- rows[round(seq(1, nrow(rows), length.out = min(nrow(rows), 5000))), , drop = FALSE]
    scene$rows <- rows[, shown, drop = FALSE]
    scene$points <- drawn[, shown, drop = FALSE]
    scene$classes <- predict(model, drawn)
  }
  k <- length(model$weights)
  if (is.null(y)) {
    scene$key <- list(legend = sprintf("%d (%g%%)", seq_len(k), signif(100 * model$weights, 2)),
                      col = plot_colours(k), lty = (seq_len(k) - 1) %/% 7 %% 6 + 1,
                      title = "Component")
  } else {
    scene$key <- list(legend = labels, col = plot_colours(2), lty = 1:2)
  }
  scene
}

# Okabe and Ito's palette without its yellow, which is faint on white.
plot_colours <- function(count) {
  rep_len(c("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"), count)
}

shown_variables <- function(model, variables) {
  d <- ncol(model$means)
  if (is.null(variables)) {
    if (d > 6) message("Showing the first 6 of ", d, " variables; choose others with `variables`.")
    return(seq_len(min(d, 6)))
  }
  gmm_marginal(model, variables)
  if (length(variables) > 10) refuse("variables", "at most 10 variables", found = "more")
  if (is.character(variables)) match(variables, colnames(model$means)) else as.integer(variables)
}

# The second model, with its variables in the order of the first's.
match_variables <- function(other, model) {
  variables <- colnames(model$means)
  named <- !is.null(variables) && !is.null(colnames(other$means))
  renamed <- named && !setequal(variables, colnames(other$means))
  if (renamed || ncol(other$means) != ncol(model$means)) {
    refuse("y", paste("a model of", toString(quoted(variable_names(model)), 200)),
           kind = "mismatch", found = paste("of", toString(quoted(variable_names(other)), 200)))
  }
  if (is_reordering(colnames(other$means), variables)) gmm_marginal(other, variables) else other
}

# The data as a matrix with the model's variables, in its order. The core checks them first.
model_columns <- function(data, model) {
  count <- length(.Call(C_classify, data, "data", model, list()))
  rows <- if (is.data.frame(data)) as.data.frame(data) else rows_as_frame(data, model, count)
  at <- match(colnames(model$means), names(rows))
  if (length(at) > 0 && !anyNA(at) && !anyDuplicated(at)) rows <- rows[at]
  matrix(unlist(lapply(rows, as.double), use.names = FALSE), count, ncol(model$means))
}

# Opens a panel. What the user gave in `...` overrides `defaults`.
open_panel <- function(defaults, ...) {
  arguments <- utils::modifyList(defaults, list(...))
  do.call(graphics::plot.default, c(list(NA, NA, type = "n"), arguments), quote = TRUE)
}

plot_panel <- function(scene, ...) {
  names <- scene$names
  if (length(names) == 1) {
    layers <- density_layers(scene, 1, list(...)[["xlim"]])
    panel <- list(xlim = layers$limits, ylim = c(0, layers$top), xlab = names, ylab = "Density")
    open_panel(panel, ...)
    ink <- draw_densities(scene, layers)
  } else {
    limits <- lapply(1:2, axis_limits, scene = scene)
    open_panel(list(xlim = limits[[1]], ylim = limits[[2]], xlab = names[1], ylab = names[2]), ...)
    ink <- draw_ellipses(scene, 1:2, 0.6)
  }
  draw_key(scene$key, ink)
}

plot_pairs <- function(scene, main = NULL, ...) {
  d <- length(scene$names)
  previous <- graphics::par(c("mfrow", "cex", "mex", "mar", "oma", "mgp"))
  on.exit(graphics::par(previous))
  graphics::par(mfrow = c(d, d), mar = rep(0.3, 4), oma = c(4, 4, if (is.null(main)) 1 else 3, 1))
  limits <- lapply(seq_len(d), axis_limits, scene = scene)
  for (row in seq_len(d)) {
    for (column in seq_len(d)) {
      if (column > row) graphics::plot.new() else plot_cell(scene, row, column, limits, ...)
      if (row == 1 && column == d) {
        do.call(graphics::legend, c("topright", key_arguments(scene$key), xpd = NA, cex = 1.2))
      }
    }
  }
  graphics::title(main, outer = TRUE)
}

plot_cell <- function(scene, row, column, limits, ...) {
  panel <- list(xlim = limits[[column]], ylim = limits[[row]], xaxt = "n", yaxt = "n", ann = FALSE)
  if (row == column) {
    layers <- density_layers(scene, row)
    open_panel(replace(panel, "ylim", list(c(0, layers$top))), ...)
    draw_densities(scene, layers)
  } else {
    open_panel(panel, ...)
    draw_ellipses(scene, c(column, row), 0.4)
  }
  label <- function(side, text) graphics::mtext(text, side, line = 2.5, cex = 0.8)
  if (row == length(limits)) {
    graphics::axis(1)
    label(1, scene$names[column])
  }
  if (column == 1) {
    graphics::axis(2)
    label(2, if (row == 1) "Density" else scene$names[row])
  }
}

#' Plot a comparison or a test
#'
#' A comparison is shown by the contours that enclose 50% and 90% of each sample's fit, over the
#' samples' points. A star marks each variable that differs, and a numbered ring each of up to five
#' components that differ in share, mean or covariance. A ring has the colour of the sample that has
#' more of the component, and the legend gives both shares. "Differs" means an adjusted p-value of
#' at most 1 - `level`.
#'
#' A test is shown by a histogram of its statistic over the permutations, and the observed value.
#'
#' @param x,object The result of [gmm_compare()] or [gmm_test()].
#' @param variables The names or numbers of the variables to show, 12 at most. The default is the
#'   four with the largest divergence.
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
plot.gmmkl_comparison <- function(x, variables = NULL, labels = NULL, ..., mass = NULL) {
  settings <- plot_settings(...)
  draw_picture(comparison_picture(x, variables, labels, mass, settings), settings)
  invisible(x)
}

#' @rdname plot.gmmkl_comparison
#' @exportS3Method ggplot2::autoplot
autoplot.gmmkl_comparison <- function(object, variables = NULL, # nolint: object_name_linter.
                                      labels = NULL, ..., mass = NULL) {
  settings <- plot_settings(..., .base = FALSE)
  as_ggplot(comparison_picture(object, variables, labels, mass, settings), settings)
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

comparison_picture <- function(x, variables, labels, mass, settings) {
  check_comparison(x)
  table <- x$variables
  variables <- variables %||% sort(utils::head(order(-table$estimate), 4))
  picture <- model_picture(x$fits[c("x", "y")], x[["points"]], "contours", variables,
                           labels %||% unname(x$data.name), mass, settings)
  differs <- function(p) (p <= 1 - x$level + 1e-12) %in% TRUE
  panels <- picture$panels
  starred <- c(FALSE, differs(table$p.adjusted) & nrow(table) > 1)
  panels$xlab <- paste0(panels$xlab, ifelse(starred[panels$across + 1], "*", ""))
  panels$ylab <- paste0(panels$ylab, ifelse(starred[panels$up + 1], "*", ""))
  if (nrow(panels) > 1) {
    alone <- table[panels$across, ]
    panels$note <- ifelse(panels$up == 0, sprintf("KL %s (%s)", figure_text(alone$estimate),
                                                  interval_text(alone)), "")
    panels$ymax <- panels$ymax * ifelse(panels$up == 0, 1.2, 1)
  }
  kl <- x$estimates["kl", ]
  sub <- sprintf("KL %s (%g%% CI %s), p = %.2g", figure_text(kl$estimate), 100 * x$level,
                 interval_text(kl), x$p.value)
  if (any(starred[c(panels$across, panels$up) + 1])) sub <- paste0(sub, "; * variable differs")
  marks <- component_marks(x, x$components[differs(x$components$p.adjusted), ], panels)
  list(panels = panels, layers = c(picture$layers, marks), sub = sub)
}

check_comparison <- function(x) {
  whole <- is.list(x) &&
    all(is_plain_list(x[["fits"]]), is_plain_list(x[["points"]] %||% list()),
        is_number(x[["level"]]), is_number(x[["p.value"]]))
  if (whole) {
    shapes <- lapply(x$fits[c("x", "y")], function(fit) dim(parameters(fit, "x$fits")$means))
    interval <- c("estimate", "conf.low", "conf.high")
    whole <- all(
      identical(shapes[[1]], shapes[[2]]), has_columns(x[["estimates"]], interval, 4),
      has_columns(x[["variables"]], c(interval, "p.adjusted"), shapes[[1]][2]),
      has_columns(x[["components"]], c("component", "share_x", "share_y", "p.adjusted"),
                  shapes[[1]][1])
    )
  }
  if (!whole) refuse("x", "the whole result of gmm_compare()", x)
}

has_columns <- function(table, columns, rows) {
  is.data.frame(table) && nrow(table) == rows && all(columns %in% names(Filter(is.numeric, table)))
}

figure_text <- function(x) sprintf(ifelse(x >= 9.95 | x < 5e-4, "%.0f", "%#.2g"), x)

percent_text <- function(share) sprintf(ifelse(share < 0.0995, "%#.2g%%", "%.0f%%"), 100 * share)

interval_text <- function(row) paste(figure_text(row$conf.low), "to", figure_text(row$conf.high))

# A numbered ring for each of five components, at its centre in the sample that has more of it.
# Among equal p-values, those come first that add most to the divergence of the shares.
component_marks <- function(x, changed, panels) {
  change <- (changed$share_x - changed$share_y) * log(changed$share_x / changed$share_y)
  changed <- utils::head(changed[order(changed$p.adjusted, -change), ], 5)
  if (nrow(changed) == 0 || nrow(x$components) == 1) return(NULL)
  sides <- ifelse(changed$share_x > changed$share_y, 1, 2)
  centres <- do.call(rbind, Map(function(fit, i) fit$means[i, ], x$fits[c("x", "y")][sides],
                                changed$component))
  ring <- function(i, ...) picture_layer("points", ..., colour = sides[i], size = 2.3, pch = 21)
  labels <- sprintf("%d: %s against %s", changed$component, percent_text(changed$share_x),
                    percent_text(changed$share_y))
  layers <- lapply(order(changed$component), function(i) ring(i, label = labels[i]))
  for (at in which(panels$up > 0 | nrow(panels) == 1)) {
    panel <- panels[at, ]
    across <- unname(centres[, panel$across])
    up <- if (panel$up > 0) unname(centres[, panel$up]) else 0.07 * panel$ymax * seq_along(sides)
    # A ring is about a twentieth of the picture wide, and is left out where it would cover another.
    apart <- as.matrix(stats::dist(cbind(across / (panel$xmax - panel$xmin),
                                         up / (panel$ymax - panel$ymin))))
    for (i in which(rowSums(apart < 0.03 * (1 + max(panels$row) / 2) & lower.tri(apart)) == 0)) {
      number <- picture_layer("text", across[i], up[i], size = 0.8, panel = at,
                              label = format(changed$component[i]))
      layers <- c(layers, list(ring(i, across[i], up[i], panel = at), number))
    }
  }
  layers
}

test_picture <- function(x) {
  null <- if (is.list(x) && is.numeric(x[["null"]])) x$null[is.finite(x$null)]
  if (length(null) == 0 || !all(is_number(x[["statistic"]]), is_number(x[["p.value"]]))) {
    refuse("x", "the result of gmm_test()", x)
  }
  bars <- graphics::hist(null, breaks = min(2 * length(null)^0.4, 60), plot = FALSE)
  top <- max(bars$counts)
  observed <- sprintf("Observed, %.3g (p = %.2g)", x$statistic, x$p.value)
  layers <- list(
    picture_layer("area", rep(bars$breaks, each = 2), c(0, rep(bars$counts, each = 2), 0), 1, 0.55,
                  label = counted(length(x$null), "permutation")),
    picture_layer("line", rep(unname(x$statistic), 2), c(0, top), 2, size = 2, label = observed)
  )
  measure <- names(x$statistic) %||% "score"
  xlab <- switch(measure, score = "Score statistic", paste0("Divergence (", measure, ")"))
  single_picture(layers, xlab, "Permutations", y = c(0, 1.06 * top))
}

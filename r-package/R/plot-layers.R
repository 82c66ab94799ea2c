# What is drawn inside a panel. Each drawing returns its ink: the points that a legend should avoid.

axis_limits <- function(scene, variable) {
  reaches <- lapply(scene$models, function(model) {
    centres <- model$means[model$weights > 0, variable]
    sds <- component_sds(model)[model$weights > 0, variable]
    c(centres - 3 * sds, centres + 3 * sds)
  })
  range(unlist(reaches), scene$rows[, variable], finite = TRUE)
}

density_layers <- function(scene, variable, limits = NULL) {
  limits <- limits %||% axis_limits(scene, variable)
  marginals <- lapply(scene$models, gmm_marginal, variable)
  # Points about each mean keep a narrow component from falling between those of the even grid.
  near <- lapply(marginals, function(m) c(m$means) + outer(c(component_sds(m)), seq(-4, 4, 0.2)))
  grid <- sort(c(seq(limits[1], limits[2], length.out = 400), unlist(near)))
  curves <- lapply(marginals, dgmm, x = grid)
  values <- scene$rows[, variable]
  bars <- if (sum(!is.na(values)) > 1) {
    graphics::hist(values, breaks = min(60, ceiling(2 * length(values)^(1 / 3)) + 5), plot = FALSE)
  }
  list(limits = limits, marginals = marginals, grid = grid, curves = curves, bars = bars,
       top = 1.1 * max(unlist(Map(visible_peak, marginals, curves)), bars$density))
}

# A point mass has no height worth showing, and would flatten everything else.
visible_peak <- function(model, curve) {
  broad <- !(model[["collapsed"]] %||% FALSE) & model$weights > 0
  if (all(broad) || !any(broad)) return(max(curve))
  1.5 * max((model$weights * stats::dnorm(0) / c(component_sds(model)))[broad])
}

draw_densities <- function(scene, layers) {
  bars <- layers$bars
  key <- scene$key
  if (!is.null(bars)) {
    graphics::rect(utils::head(bars$breaks, -1), 0, bars$breaks[-1], bars$density,
                   col = "grey85", border = "grey85")
  }
  if (length(scene$models) == 2) {
    graphics::matlines(layers$grid, do.call(cbind, layers$curves), col = key$col, lty = key$lty,
                       lwd = 2)
  } else {
    model <- layers$marginals[[1]]
    sds <- component_sds(model)
    graphics::lines(layers$grid, layers$curves[[1]], col = "grey40", lwd = 3)
    for (i in seq_along(model$weights)) {
      grid <- model$means[i] + sds[i] * seq(-4, 4, 0.1)
      graphics::lines(grid, model$weights[i] * stats::dnorm(grid, model$means[i], sds[i]),
                      col = key$col[i], lty = key$lty[i], lwd = 1.5)
    }
  }
  heights <- do.call(pmax, layers$curves)
  cbind(c(layers$grid, layers$grid, bars$mids), c(heights, heights / 2, bars$density))
}

draw_ellipses <- function(scene, pair, size) {
  key <- scene$key
  alone <- length(scene$models) == 1
  ink <- scene$points[, pair, drop = FALSE]
  if (!is.null(ink)) {
    colours <- if (alone) pale(key$col)[scene$classes] else "grey75"
    graphics::points(ink, pch = 16, cex = size, col = colours)
  }
  for (m in seq_along(scene$models)) {
    model <- gmm_marginal(scene$models[[m]], pair)
    for (i in which(model$weights > 0)) {
      style <- if (alone) i else m
      outline <- ellipse(model$means[i, ], component_covariance(model, i))
      graphics::lines(outline, col = key$col[style], lty = key$lty[style],
                      lwd = 0.75 + 1.75 * model$weights[i] / max(model$weights))
      graphics::points(t(model$means[i, ]), pch = c(3, 4)[m], col = key$col[style], lwd = 2)
      ink <- rbind(ink, outline)
    }
  }
  ink
}

# Mixed with white, since not every device can draw transparent colours.
pale <- function(colours) grDevices::rgb(t(grDevices::col2rgb(colours) + 255) / 510)

# The contour that holds 95% of a Gaussian. This form holds for a singular one too.
ellipse <- function(centre, covariance) {
  sds <- sqrt(diag(covariance))
  lag <- acos(max(-1, min(1, covariance[1, 2] / sds[1] / sds[2])))
  angles <- seq(0, 2 * pi, length.out = 101)
  reach <- sqrt(stats::qchisq(0.95, 2)) * sds
  cbind(centre[1] + reach[1] * cos(angles), centre[2] + reach[2] * cos(angles - lag))
}

key_arguments <- function(key) {
  count <- length(key$legend)
  if (count > 20) {
    listed <- intersect(names(key), c("legend", "col", "lty", "pch"))
    key[listed] <- lapply(key[listed], utils::head, 20)
    key$title <- paste("First 20 of", count)
  }
  c(key, list(lwd = 2, bty = "n", ncol = if (count > 10) 2 else 1))
}

# Draws the legend in the corner where it hides least.
draw_key <- function(key, ink) {
  arguments <- c(key_arguments(key), cex = 0.85)
  corners <- c("topright", "topleft", "bottomright", "bottomleft", "top")
  hidden <- vapply(corners, function(corner) {
    box <- do.call(graphics::legend, c(corner, arguments, plot = FALSE))$rect
    across <- (ink[, 1] - box$left) / box$w
    down <- (box$top - ink[, 2]) / box$h
    sum(across >= 0 & across <= 1 & down >= 0 & down <= 1, na.rm = TRUE)
  }, 0)
  do.call(graphics::legend, c(corners[which.min(hidden)], arguments))
}

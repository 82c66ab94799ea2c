# Pictures of a fit's candidates and of a test.

plot_selection <- function(fit, ...) {
  table <- fit$selection
  criterion <- toupper(fit$criterion)
  columns <- c("k", "covariance", "shared", "collapsed", "chosen", criterion)
  if (!all(columns %in% names(table)) || !any(is.finite(table[[criterion]]))) {
    refuse("x", "a fit with its table of candidates", kind = "model", found = "one with part of it")
  }
  table$value <- table[[criterion]]
  table <- table[is.finite(table$value), ]
  table <- table[order(table$k), ]
  family <- paste0(table$covariance, ifelse(table$shared, ", shared", ""))
  families <- unique(family)
  key <- list(legend = families, col = plot_colours(length(families)),
              lty = rep(1, length(families)), pch = c(16, 17, 15, 1, 2, 0)[seq_along(families)])
  open_panel(list(xlim = range(table$k), ylim = range(table$value), xaxt = "n",
                  xlab = "Components", ylab = paste(criterion, "(smaller is better)")), ...)
  graphics::axis(1, unique(table$k))
  for (i in seq_along(families)) {
    rows <- table[family == families[i], ]
    graphics::lines(rows$k, rows$value, type = "o", col = key$col[i], pch = key$pch[i], lwd = 2)
  }
  marks <- c(chosen = 1, collapsed = 4)
  for (mark in names(marks)) {
    rows <- table[table[[mark]], ]
    if (nrow(rows) == 0) next
    graphics::points(rows$k, rows$value, pch = marks[[mark]], cex = 2.2, lwd = 2)
    key <- Map(c, key, list(mark, "black", NA, marks[[mark]]))
  }
  draw_key(key, cbind(table$k, table$value))
}

#' @rdname gmm_test
#' @export
plot.gmmkl_test <- function(x, ...) {
  if (!is.list(x) || !is.numeric(x[["null"]]) || !is_number(x[["statistic"]])) {
    refuse("x", "the result of gmm_test()", x)
  }
  bars <- graphics::hist(x$null, breaks = 20, plot = FALSE)
  colours <- plot_colours(2)
  open_panel(list(xlim = range(bars$breaks, x$statistic, finite = TRUE),
                  ylim = c(0, 1.3 * max(bars$counts)), ylab = "Permutations",
                  xlab = paste0("Divergence (", names(x$statistic), ")")), ...)
  graphics::rect(utils::head(bars$breaks, -1), 0, bars$breaks[-1], bars$counts, col = "grey70",
                 border = "grey55")
  marks <- c(x$null_median, x$statistic)
  graphics::segments(marks, 0, marks, 1.05 * max(bars$counts), col = colours, lty = 2:1, lwd = 2)
  graphics::legend("top", col = colours, lty = 2:1, lwd = 2, bty = "n", cex = 0.85, legend = c(
    sprintf("Null median, %.3g", x$null_median),
    sprintf("Observed, %.3g (p = %.2g)", x$statistic, x$p.value)
  ))
  invisible(x)
}

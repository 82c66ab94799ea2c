# Draws a picture with base graphics.

par_settings <- c("adj", "bty", "family", "fg", "lab", "las", "lend", "ljoin", "mgp", "tck", "tcl",
                  "xaxp", "xaxt", "yaxp", "yaxt", "xpd",
                  outer(c("cex", "col", "font"), c("axis", "lab", "main", "sub"), paste, sep = "."))

window_settings <- c("asp", "log", "xaxs", "yaxs")

base_settings <- c(par_settings, window_settings, "axes", "ann", "frame.plot")

draw_picture <- function(picture, settings) {
  picture <- styled(picture, settings)
  previous <- graphics::par(settings[intersect(names(settings), par_settings)])
  on.exit(graphics::par(previous))
  grDevices::dev.hold()
  on.exit(grDevices::dev.flush(), add = TRUE)
  several <- nrow(picture$panels) > 1
  (if (picture$own_axes) draw_grid else if (several) draw_pairs else draw_single)(picture, settings)
}

draw_single <- function(picture, settings) {
  graphics::plot.new()
  panel <- picture$panels
  corner <- NULL
  if (length(picture$key) > 0) {
    key <- key_arguments(picture$key, 0.85, graphics::par("pin")[2] * 0.5)
    graphics::plot.window(0:1, 0:1, xaxs = "i", yaxs = "i")
    box <- do.call(graphics::legend, c("top", key, plot = FALSE))$rect
    room <- room_for_key(picture, c(box$w, box$h) + 0.015, settings)
    panel <- room$panel
    corner <- room$corner
  }
  draw_panel(picture, 1, panel, settings)
  if (!isFALSE(settings[["axes"]])) {
    draw_named_axis(ticks_of(picture, 1, 1))
    graphics::axis(2)
  }
  if (!isFALSE(settings[["ann"]])) {
    graphics::title(xlab = picture$xlab[[1]], ylab = picture$ylab[[1]])
  }
  draw_titles(picture$sub, settings, graphics::par("pin")[1], outer = FALSE)
  if (!is.null(corner)) do.call(graphics::legend, c(corner, key, inset = 0.015))
}

draw_pairs <- function(picture, settings) {
  panels <- picture$panels
  size <- max(panels$row)
  previous <- graphics::par(c("mfrow", "cex", "mex", "mar", "oma"))
  on.exit(graphics::par(previous))
  top <- 0.5 + 2 * length(settings[["main"]][1]) + 1.2 * length(picture$sub[1])
  graphics::par(mfrow = c(size, size), mar = rep(0.3, 4), oma = c(3.6, 3.6, top, 0.5))
  graphics::par(cex = previous$cex * min(0.85, 3.3 / size + 0.05, grDevices::dev.size() / 6))
  for (row in seq_len(size)) {
    for (column in seq_len(size)) {
      graphics::plot.new()
      at <- which(panels$row == row & panels$column == column)
      if (length(at) == 0) next
      draw_panel(picture, at, panels[at, ], settings)
      if (row == size) draw_outer_axis(1, picture$xlab[[column]], TRUE, settings)
      if (column == 1) draw_outer_axis(2, picture$ylab[[row]], row > 1, settings)
    }
  }
  if (length(picture$key) > 0) {
    key <- key_arguments(picture$key, 1.05, graphics::par("fin")[2] * (size %/% 2))
    corner <- list(graphics::grconvertX(1, "nic"), graphics::grconvertY(1, "nic"))
    do.call(graphics::legend, c(corner, key, xjust = 1, xpd = NA))
  }
  draw_titles(picture$sub, settings, size * graphics::par("fin")[1], outer = TRUE)
}

draw_grid <- function(picture, settings) {
  panels <- picture$panels
  previous <- graphics::par(c("mfrow", "cex", "mex", "mar", "oma", "mgp", "tcl"))
  on.exit(graphics::par(previous))
  top <- 0.3 + 2 * length(settings[["main"]][1]) + 1.2 * length(picture$sub[1])
  graphics::par(mfrow = c(max(panels$row), max(panels$column)),
                oma = c(1.6 * (length(picture$key) > 0), 0, top, 0),
                mgp = settings[["mgp"]] %||% c(1.8, 0.55, 0), tcl = settings[["tcl"]] %||% -0.3)
  graphics::par(cex = previous$cex * min(0.85, graphics::par("fin") / c(3.2, 2)))
  for (at in seq_len(nrow(panels))) draw_own_panel(picture, at, settings)
  if (length(picture$key) > 0) {
    key <- utils::modifyList(key_arguments(picture$key, 1, Inf), list(ncol = length(picture$key)))
    width <- function(key) do.call(graphics::legend, c("top", key, plot = FALSE))$rect$w
    key$cex <- min(1, abs(diff(graphics::grconvertX(c(0.02, 0.98), "ndc")) / width(key)))
    place <- list(graphics::grconvertX(0.5, "ndc"), graphics::grconvertY(0, "ndc"))
    do.call(graphics::legend, c(place, key, xjust = 0.5, yjust = 0, xpd = NA))
  }
  draw_titles(picture$sub, settings, 0.96 * grDevices::dev.size()[1], outer = TRUE)
}

# The names beside a panel get up to 40% of its width.
draw_own_panel <- function(picture, at, settings) {
  up <- ticks_of(picture, at, 2)
  inches <- graphics::par("fin")
  line <- graphics::par("csi")
  cex <- if (!is.null(up)) fitting(names(up), 1, 0.4 * inches[1])
  left <- if (is.null(up)) 3.2 else 1.2 + max(widths(names(up)) * cex) / line
  graphics::par(mar = c(3.2, left, 0.6, 1))
  graphics::plot.new()
  draw_panel(picture, at, picture$panels[at, ], c(settings, frame.plot = FALSE))
  if (!isFALSE(settings[["axes"]])) {
    graphics::box(bty = "l")
    draw_named_axis(ticks_of(picture, at, 1))
    cex <- min(cex, 1.15 * graphics::par("pin")[2] / length(up) / line)
    if (is.null(up)) graphics::axis(2) else
      graphics::axis(2, up, names(up), las = 1, cex.axis = cex, gap.axis = -1)
  }
  if (isFALSE(settings[["ann"]])) return()
  cex <- fitting(picture$xlab[[at]], graphics::par("cex.lab"), graphics::par("pin")[1] + 1.5 * line)
  graphics::title(xlab = picture$xlab[[at]], cex.lab = cex)
  graphics::title(ylab = picture$ylab[[at]])
}

draw_panel <- function(picture, at, panel, settings) {
  window <- list(xlim = c(panel$xmin, panel$xmax), ylim = c(panel$ymin, panel$ymax), xaxs = "i",
                 yaxs = "i")
  given <- intersect(names(settings), window_settings)
  do.call(graphics::plot.window, replace(window, given, settings[given]))
  for (layer in Filter(function(layer) layer$panel == at, picture$layers)) {
    switch(layer$kind,
      area = graphics::polygon(layer$x, layer$y, col = layer$col, border = NA),
      text = graphics::text(layer$x, layer$y, layer$label, col = layer$col, cex = layer$cex,
                            font = 2),
      graphics::lines(layer$x, layer$y, if (layer$kind == "line") "o" else "p", col = layer$col,
                      bg = "white", lty = layer$lty, lwd = layer$lwd, pch = layer$pch,
                      cex = layer$cex)
    )
  }
  if (!isFALSE(settings[["frame.plot"]] %||% settings[["axes"]])) graphics::box()
}

# `cex`, or less if the text would then be wider than `inches`.
fitting <- function(text, cex, inches = 0.95 * graphics::par("pin")[1]) {
  min(cex, inches / max(widths(text)))
}

widths <- function(text) graphics::strwidth(text, "inches")

draw_outer_axis <- function(side, label, ticked, settings) {
  if (ticked && !isFALSE(settings[["axes"]])) {
    ends <- graphics::par("usr")[2 * side - 1:0]
    logged <- graphics::par(c("xlog", "ylog")[side])
    graphics::axis(side, if (!logged) inner_ticks(ends), gap.axis = 0.5,
                   mgp = settings[["mgp"]] %||% c(3, 0.6, 0), tcl = settings[["tcl"]] %||% -0.3)
  }
  if (isFALSE(settings[["ann"]])) return()
  cex <- fitting(label, 1.1 * graphics::par("cex.lab"), graphics::par("pin")[side])
  graphics::mtext(label, side, 2.2, cex = graphics::par("cex") * cex, las = 0,
                  col = graphics::par("col.lab"), font = graphics::par("font.lab"))
}

# Names that do not fit side by side are slanted, in the margin that there is.
draw_named_axis <- function(ticks) {
  names <- names(ticks) %||% return(graphics::axis(1))
  gap <- graphics::par("pin")[1] / abs(diff(graphics::par("usr")[1:2]))
  cex <- fitting(names, graphics::par("cex.axis"), 0.9 * gap)
  if (cex >= 0.75) return(graphics::axis(1, ticks, names, cex.axis = cex, gap.axis = 0))
  line <- graphics::par("csi")
  slope <- 1.4 * (graphics::par("mai")[1] - 1.3 * line)
  cex <- min(fitting(names, graphics::par("cex.axis"), slope), 0.9 * gap / line)
  below <- graphics::grconvertY(-0.8 * line / graphics::par("pin")[2], "npc")
  graphics::axis(1, ticks, FALSE)
  graphics::text(ticks, below, names, srt = 45, adj = 1, cex = cex, xpd = NA)
}

draw_titles <- function(sub, settings, inches, outer) {
  if (isFALSE(settings[["ann"]])) return()
  cex <- 0.85 * graphics::par("cex.sub") * if (outer) 1.2 else 1
  if (is.character(sub)) {
    wide <- graphics::strwidth(sub[1], "inches", cex = cex) / inches
    if (wide > 1) sub <- strwrap(sub, nchar(sub[1]) / min(wide, 2) * 1.15)
    cex <- fitting(sub, cex, inches)
  }
  lines <- if (is.character(sub)) sum(nzchar(sub)) else length(sub[1])
  if (lines > 0) {
    graphics::mtext(sub, 3, 0.3 + 0.9 * (lines:1 - 1), outer, cex = graphics::par("cex") * cex,
                    las = 0, col = graphics::par("col.sub"), font = graphics::par("font.sub"))
  }
  line <- if (lines > 0) 0.8 + 0.9 * lines else NA
  graphics::title(settings[["main"]], line = line, outer = outer)
}

# In as many columns as keep it within a height in inches.
key_arguments <- function(key, cex, height) {
  field <- function(name) unlist(lapply(key, `[[`, name))
  area <- field("kind") == "area"
  rows <- max(floor(height / (cex * graphics::par("cin")[2] * graphics::par("cex"))) - 1, 4)
  list(legend = field("label"), col = field("col"), lty = field("lty"), lwd = field("lwd"),
       pch = ifelse(area, 15, field("pch")), pt.cex = ifelse(area, 1.8, pmin(field("cex"), 1.6)),
       bty = "n", cex = cex, seg.len = 2.4, ncol = min(ceiling(length(key) / rows), 3))
}

# The corner for a legend of `size`, in shares of the panel, and the panel with room made for it.
room_for_key <- function(picture, size, settings) {
  ink <- function(axis) {
    as.double(unlist(lapply(picture$layers, function(layer) {
      if (layer$kind == "points") rbind(layer[[axis]], NA) else c(layer[[axis]], NA)
    })))
  }
  panel <- picture$panels
  ends <- c("xmin", "xmax", "ymin", "ymax")
  fixed <- !is.null(settings[["log"]]) | c("xlim", "ylim") %in% names(settings)
  asked <- match(c(settings[["legend"]], NA)[1], legend_corners, 0)
  room <- .Call(C_place_legend, list(c(ink("x"), ink("y")),
                                     c(unlist(panel[ends]), fixed, size, asked)))
  panel[ends] <- as.list(room$limits)
  list(corner = legend_corners[room$corner], panel = panel)
}

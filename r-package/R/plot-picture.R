# A picture is a list that plot() and autoplot() both draw: the core's `panels`, `ticks` and
# `layers` (see gmmkl/picture.h), each layer with its own points, and `sub`, a line of results.
as_picture <- function(drawn) {
  table <- drawn$layers
  ends <- cumsum(table$count)
  layers <- lapply(seq_along(ends), function(i) {
    at <- ends[i] - table$count[i] + seq_len(table$count[i])
    c(lapply(table, `[[`, i), lapply(drawn$points, `[`, at))
  })
  list(panels = drawn$panels, ticks = drawn$ticks, layers = layers, own_axes = drawn$own_axes,
       sub = if (nzchar(drawn$subtitle)) drawn$subtitle)
}

# The core's labelled places on one axis of a panel, or NULL.
ticks_of <- function(picture, panel, axis) {
  ticks <- picture$ticks[picture$ticks$panel == panel & picture$ticks$axis == axis, ]
  if (nrow(ticks) > 0) stats::setNames(ticks$at, ticks$label)
}

# Six of Okabe and Ito's colours and three of Paul Tol's, all made to survive colour blindness.
plot_colours <- c("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#882255",
                  "#999933", "#332288")

plot_symbols <- c(16, 17, 15, 18, 1, 2, 0, 5, 6)

marker_symbols <- c(dot = 16, circle = 1, cross = 4, square = 0, ring = 21)

legend_corners <- c("topright", "topleft", "bottomright", "bottomleft") # in the core's order

corner_place <- function(corner) 0 + c(endsWith(corner, "right"), startsWith(corner, "top"))

cycled <- function(values, index) values[(index - 1) %% length(values) + 1]

plot_settings <- function(..., .base = TRUE) {
  settings <- Filter(Negate(is.null), list(...))
  names <- names(settings) %||% character(length(settings))
  known <- names %in% c(names(setting_rules), if (.base) base_settings)
  do.call(refuse_dots, settings[!known], quote = TRUE)
  for (name in intersect(names, names(setting_rules))) {
    rule <- setting_rules[[name]]
    if (!isTRUE(rule$test(settings[[name]]))) refuse(name, rule$wanted, settings[[name]])
  }
  if (is.character(settings[["pch"]])) settings$pch <- vapply(settings$pch, utf8ToInt, 0L)
  lapply(settings, function(value) if (is.language(value)) as.expression(value) else value)
}

is_filled <- function(x) (is.character(x) || is.numeric(x)) && length(x) > 0 && !anyNA(x)

is_range <- function(x) is.numeric(x) && length(x) == 2 && all(is.finite(x)) && x[1] != x[2]

factor_rule <- list(wanted = "one number from 0 to 100", test = function(x) {
  is_number(x) && x >= 0 && x <= 100
})

text_rule <- list(wanted = "text", test = function(x) {
  (is.character(x) || is.language(x) || identical(x, NA)) && length(x) > 0
})

range_rule <- list(wanted = "two different numbers, or a list of such pairs", test = function(x) {
  if (is_plain_list(x)) length(x) > 0 && all(vapply(x, is_range, NA)) else is_range(x)
})

setting_rules <- list(
  col = list(wanted = "colours", test = function(x) {
    is_filled(x) && is.matrix(tryCatch(grDevices::col2rgb(x), condition = identity))
  }),
  lty = list(wanted = "line types", test = function(x) {
    is_filled(x) && all(x %in% line_types | grepl("^([1-9A-F]{2}){1,4}$", x) & is.character(x) |
                          x %in% 0:6 & is.numeric(x))
  }),
  pch = list(wanted = "symbols", test = function(x) {
    is_filled(x) && all(if (is.numeric(x)) x %in% c(0:25, 32:126) else nchar(x, "bytes") == 1)
  }),
  legend = list(wanted = "TRUE, FALSE or a corner such as \"topleft\"", test = function(x) {
    any(vapply(c(list(TRUE, FALSE), legend_corners), identical, NA, x))
  }),
  lwd = factor_rule, cex = factor_rule, main = text_rule, sub = text_rule, xlab = text_rule,
  ylab = text_rule, xlim = range_rule, ylim = range_rule
)

line_types <- c("blank", "solid", "dashed", "dotted", "dotdash", "longdash", "twodash")

# Applies the settings: each layer gains `col`, `lty`, `pch`, `lwd` and `cex`, and `key` lists those
# in the legend. `xlab` and `ylab` become lists, with a label for each column and row, or for
# each panel that has its own axes.
styled <- function(picture, settings) {
  layers <- lapply(picture$layers, styled_layer, settings)
  listed <- vapply(layers, `[[`, 0, "panel") == 0
  picture$key <- if (!isFALSE(settings[["legend"]])) layers[listed]
  picture$layers <- layers[!listed]
  picture$sub <- settings[["sub"]] %||% picture[["sub"]]
  panels <- picture$panels
  own <- picture$own_axes
  size <- if (own) nrow(panels) else max(panels$row)
  pairs <- size > 1 && !own
  each <- function(name, values) {
    if (is.numeric(values)) values <- list(values)
    if (!length(values) %in% c(0, 1, size)) {
      refuse(name, paste0("one setting", if (size > 1) paste(", or", size)),
             found = format(length(values)))
    }
    if (length(values) > 0) rep_len(as.list(values), size)
  }
  xlim <- each("xlim", settings[["xlim"]])
  ylim <- each("ylim", settings[["ylim"]]) %||% if (pairs) xlim
  planes <- !pairs | panels$up > 0
  column <- if (own) seq_len(size) else panels$column
  row <- if (own) seq_len(size) else panels$row
  if (!is.null(xlim)) panels[c("xmin", "xmax")] <- do.call(rbind, xlim[column])
  if (!is.null(ylim)) panels[planes, c("ymin", "ymax")] <- do.call(rbind, ylim[row[planes]])
  picture$xlab <- each("xlab", settings[["xlab"]]) %||% as.list(panels$xlab[own | row == size])
  picture$ylab <- each("ylab", settings[["ylab"]]) %||%
    if (pairs) c(panels$ylab[1], picture$xlab[-1]) else as.list(panels$ylab)
  picture$panels <- panels
  picture
}

styled_layer <- function(layer, settings) {
  own <- function(name) if (layer$colour > 0) cycled(settings[[name]], layer$colour)
  layer$ink <- if (layer$colour > 0) own("col") %||% cycled(plot_colours, layer$colour) else "black"
  shade <- c(grDevices::col2rgb(layer$ink, alpha = TRUE)) / 255
  layer$ink <- grDevices::rgb(shade[1], shade[2], shade[3], shade[4])
  # Mixed with white, since not every device can draw transparent colours.
  pale <- shade + layer$tint * (1 - shade)
  layer$col <- grDevices::rgb(pale[1], pale[2], pale[3], shade[4])
  lty <- if (layer$kind == "line") own("lty") %||% layer$dash else 0
  layer$lty <- if (is.numeric(lty)) line_types[lty + 1] else lty
  symbols <- c(marker_symbols, series = cycled(plot_symbols, layer$colour))
  layer$pch <- unname(symbols[layer$marker])
  if (!layer$marker %in% c("", "ring")) {
    layer$pch <- own("pch") %||% (if (layer$pch == 16) settings[["pch"]][1]) %||% layer$pch
  }
  layer$lwd <- (settings[["lwd"]] %||% 1) * if (layer$kind == "line") layer$size else 1.5
  layer$cex <- (settings[["cex"]] %||% 1) *
    if (layer$kind != "line") layer$size else if (layer$marker == "dot") 2 / 3 else 1
  layer
}

# A few round numbers, none so near an end that it would meet the next panel's.
inner_ticks <- function(ends, most = 4) {
  inner <- sort(ends + c(1, -1) * 0.035 * diff(ends))
  for (count in (most + 1):2) {
    ticks <- pretty(inner, count)
    ticks <- ticks[ticks >= inner[1] & ticks <= inner[2]]
    if (length(ticks) <= most) break
  }
  ticks
}

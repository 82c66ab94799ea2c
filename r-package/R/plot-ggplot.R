# Turns a picture into a ggplot. Colour is mapped to `series`, the entry of the legend that a layer
# belongs to, so that users can add a colour scale of their own.

as_ggplot <- function(picture, settings) {
  if (utils::packageVersion("ggplot2") < "3.4.0") abort("argument", "autoplot() needs ggplot2 3.4")
  picture <- styled(picture, settings)
  key <- picture$key
  pairs <- nrow(picture$panels) > 1 && !picture$own_axes
  names <- make.unique(vapply(key, `[[`, "", "label"))
  layers <- lapply(picture$layers, function(layer) {
    same <- function(entry) entry$colour == layer$colour && layer$colour > 0
    at <- which(vapply(key, same, NA))
    c(layer, series = if (length(at) > 0) names[at[1]] else layer$ink)
  })
  inks <- stats::setNames(vapply(c(key, layers), `[[`, "", "ink"),
                          c(names, vapply(layers, `[[`, "", "series")))
  ggplot2::ggplot() + gg_layers(picture, layers) + gg_key(picture, names, inks) +
    ggplot2::scale_alpha_identity() + ggplot2::scale_linetype_identity() +
    ggplot2::scale_linewidth_identity() + ggplot2::scale_shape_identity() +
    ggplot2::scale_size_identity() + ggplot2::scale_fill_identity() + ggplot2::theme_classic() +
    (if (picture$own_axes) gg_grid else if (pairs) gg_pairs else gg_single)(picture) +
    ggplot2::labs(title = settings[["main"]], subtitle = gg_subtitle(picture$sub), colour = NULL) +
    gg_key_place(settings[["legend"]], pairs) +
    ggplot2::theme(legend.key.width = ggplot2::unit(2, "lines"),
                   plot.subtitle = ggplot2::element_text(size = ggplot2::rel(0.85)))
}

gg_mapping <- function(...) do.call(ggplot2::aes, lapply(list(...), as.name))

# ggplot2's units, in which R's usual line is 0.35 wide and its usual point 1.9.
gg_width <- function(lwd) 0.35 * lwd
gg_size <- function(cex) 1.9 * cex

gg_subtitle <- function(sub) {
  if (!is.character(sub)) sub else if (any(nzchar(sub))) paste(strwrap(sub, 80), collapse = "\n")
}

# A row for each point. Facets in a row share an axis, so densities are scaled to fill it.
gg_rows <- function(picture, layers) {
  panels <- picture$panels
  do.call(rbind, Map(layers, seq_along(layers), f = function(layer, id) {
    panel <- panels[layer$panel, ]
    x <- layer$x
    y <- layer$y
    if (picture$own_axes) {
      x <- gg_own_place(x, panel$xmin, panel$xmax, layer$panel)
      y <- gg_own_place(y, panel$ymin, panel$ymax, layer$panel)
    } else if (nrow(panels) > 1) {
      across <- sort(c(panel$xmin, panel$xmax))
      up <- sort(gg_row_range(panels, panel$row))
      if (layer$kind == "area") x <- pmin(pmax(x, across[1]), across[2])
      x[x < across[1] | x > across[2] | panel$up > 0 & (y < up[1] | y > up[2])] <- NA
      if (panel$up == 0) y <- up[1] + diff(up) * pmin(y / panel$ymax, 1)
    }
    data.frame(x, y, at = layer$panel, row = panel$row, column = panel$column, kind = layer$kind,
               piece = paste(sprintf("%06d", id), cumsum(is.na(x + y))), series = layer$series,
               alpha = 1 - layer$tint, lty = layer$lty, width = gg_width(layer$lwd),
               pch = layer$pch, size = gg_size(layer$cex), label = layer$label,
               fill = layer$col)[!is.na(x + y), ]
  }))
}

gg_row_range <- function(panels, row) {
  if (row == 1) return(0:1)
  unlist(panels[panels$row == row & panels$column == 1, c("ymin", "ymax")], use.names = FALSE)
}

gg_layers <- function(picture, layers) {
  rows <- gg_rows(picture, layers)
  add <- function(geom, chosen, mapping, ...) {
    mapping <- do.call(gg_mapping, c(x = "x", y = "y", as.list(mapping)))
    if (any(chosen)) geom(mapping, rows[chosen, ], show.legend = FALSE, ...)
  }
  stroke <- c(colour = "series", alpha = "alpha")
  symbol <- c(stroke, shape = "pch", size = "size")
  dots <- rows$kind == "points" & rows$alpha < 1 & !rows$pch %in% marker_symbols[["ring"]]
  line <- rows$kind == "line" & (duplicated(rows$piece) | duplicated(rows$piece, fromLast = TRUE))
  rows$alpha[dots] <- 0.6 * rows$alpha[dots] # or dense points would be as dark as the lines
  rows$text_size <- 1.7 * rows$size
  list(
    add(ggplot2::geom_polygon, rows$kind == "area", c(group = "piece", fill = "fill")),
    add(ggplot2::geom_point, dots, symbol, stroke = 0.3),
    add(ggplot2::geom_path, line,
        c(stroke, group = "piece", linetype = "lty", linewidth = "width")),
    add(ggplot2::geom_point, !dots & !is.na(rows$pch), symbol, fill = "white"),
    add(ggplot2::geom_text, rows$kind == "text",
        c(colour = "series", label = "label", size = "text_size"), fontface = "bold")
  )
}

# The legend comes from layers that draw nothing, and takes each entry's look from the picture.
gg_key <- function(picture, names, inks) {
  scale <- function(guide) {
    ggplot2::scale_colour_manual(values = inks[!duplicated(names(inks))], breaks = names,
                                 guide = guide)
  }
  if (length(names) == 0) return(scale("none"))
  field <- function(name) unlist(lapply(picture$key, `[[`, name))
  area <- field("kind") == "area"
  look <- list(linetype = field("lty"), linewidth = gg_width(field("lwd")),
               shape = ifelse(area, 15, field("pch")), alpha = 1 - field("tint"),
               size = gg_size(ifelse(area, 2.5, pmin(field("cex"), 1.8))))
  entries <- data.frame(x = NA_real_, y = NA_real_, at = 1, row = 1, column = 1, series = names)
  mapping <- gg_mapping(x = "x", y = "y", colour = "series")
  columns <- if (picture$own_axes) length(names) else ceiling(length(names) / 12)
  list(scale(ggplot2::guide_legend(override.aes = look, ncol = columns)),
       ggplot2::geom_point(mapping, entries, na.rm = TRUE),
       ggplot2::geom_path(mapping, rbind(entries, entries), na.rm = TRUE))
}

gg_key_place <- function(corner, pairs) {
  if (!is.character(corner) && !pairs) return(NULL)
  if (!is.character(corner)) corner <- "topright"
  place <- corner_place(corner)
  inside <- if (utils::packageVersion("ggplot2") < "3.5.0") {
    list(legend.position = place)
  } else {
    list(legend.position = "inside", legend.position.inside = place)
  }
  do.call(ggplot2::theme, c(inside, list(legend.justification = place,
                                         legend.background = ggplot2::element_blank())))
}

gg_single <- function(picture) {
  panel <- picture$panels
  ticks <- ticks_of(picture, 1, 1)
  crowded <- length(ticks) * max(nchar(names(ticks)), 0) > 60
  list(
    ggplot2::coord_cartesian(c(panel$xmin, panel$xmax), c(panel$ymin, panel$ymax), expand = FALSE),
    ggplot2::labs(x = picture$xlab[[1]], y = picture$ylab[[1]]),
    if (!is.null(ticks)) {
      ggplot2::scale_x_continuous(breaks = unname(ticks), labels = names(ticks),
                                  guide = ggplot2::guide_axis(angle = if (crowded) 45))
    }
  )
}

gg_pairs <- function(picture) {
  frames <- picture$panels
  frames[c("ymin", "ymax")] <- t(vapply(frames$row, gg_row_range, c(0, 0), panels = frames))
  labeller <- structure(class = c("function", "labeller"), function(values) {
    list(picture[[if (names(values) == "row") "ylab" else "xlab"]][as.integer(values[[1]])])
  })
  ticks <- function(ends) if (!identical(as.numeric(ends), c(0, 1))) inner_ticks(ends)
  list(
    ggplot2::geom_rect(gg_mapping(xmin = "xmin", xmax = "xmax", ymin = "ymin", ymax = "ymax"),
                       frames, fill = NA, colour = "grey30", linewidth = 0.4),
    ggplot2::facet_grid(row ~ column, scales = "free", switch = "both", labeller = labeller),
    ggplot2::scale_x_continuous(NULL, breaks = inner_ticks, expand = c(0, 0)),
    ggplot2::scale_y_continuous(NULL, breaks = ticks, expand = c(0, 0)),
    gg_outer_strips(), ggplot2::theme(axis.line = ggplot2::element_blank())
  )
}

# Facets share their breaks. So each panel's axes are moved to a stretch of numbers of their own.
gg_own_place <- function(values, from, to, panel) {
  2 * panel + pmin(pmax((values - from) / (to - from), 0), 1)
}

gg_own_scale <- function(scale, picture, axis) {
  ticks <- unlist(lapply(seq_len(nrow(picture$panels)), function(at) {
    ends <- unlist(picture$panels[at, paste0(c("x", "y")[axis], c("min", "max"))])
    ticks <- ticks_of(picture, at, axis)
    if (is.null(ticks)) {
      ticks <- inner_ticks(ends, 6)
      names(ticks) <- format(ticks, trim = TRUE)
    }
    stats::setNames(gg_own_place(ticks, ends[1], ends[2], at), names(ticks))
  }))
  scale(NULL, breaks = unname(ticks), labels = names(ticks), expand = c(0, 0))
}

# A facet has one label, which stands beneath it.
gg_grid <- function(picture) {
  labels <- Map(picture$xlab, picture$ylab, f = function(across, up) {
    if (identical(up, "")) across else paste(up, "by", across)
  })
  labeller <- structure(class = c("function", "labeller"), function(values) {
    list(labels[as.integer(values[[1]])])
  })
  at <- seq_along(labels)
  corners <- data.frame(at, place = c(2 * at, 2 * at + 1))
  list(
    ggplot2::geom_blank(gg_mapping(x = "place", y = "place"), corners),
    ggplot2::facet_wrap(~at, ncol = max(picture$panels$column), scales = "free",
                        labeller = labeller, strip.position = "bottom"),
    gg_own_scale(ggplot2::scale_x_continuous, picture, 1),
    gg_own_scale(ggplot2::scale_y_continuous, picture, 2),
    gg_outer_strips(),
    ggplot2::theme(legend.position = "bottom", plot.title.position = "plot",
                   panel.spacing.x = ggplot2::unit(1, "lines"))
  )
}

gg_outer_strips <- function() {
  ggplot2::theme(strip.placement = "outside", strip.background = ggplot2::element_blank(),
                 strip.text = ggplot2::element_text(size = ggplot2::rel(0.95)))
}

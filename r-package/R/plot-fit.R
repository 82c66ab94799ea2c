# Pictures of a fit's candidates, and of its components' profiles.

# Only the families that come nearest to winning get a colour and a place in the legend.
selection_picture <- function(x, most_named = 6) {
  table <- candidates(required_fit(x, "x", c("selection", "criterion")))
  if (is.null(table)) {
    refuse("x", "a fit with its table of candidates", kind = "model", found = "one with part of it")
  }
  families <- unique(table$family[order(!table$chosen, table$value, na.last = NA)])
  named <- utils::head(families, most_named)
  ks <- sort(unique(table$k))
  shown <- criterion_range(table[!is.na(table$value), ])
  labels <- paste0(named, ifelse(named %in% table$family[which(table$value < shown[2])], "",
                                 ", off the scale"))
  curve <- function(family, ...) {
    rows <- table[table$family == family, ]
    picture_layer("line", sort(rows$k), rows$value[order(rows$k)], ...)
  }
  mark <- function(rows, pch, label) {
    if (!any(rows)) return(NULL)
    list(picture_layer("points", table$k[rows], table$value[rows], size = 2.2, pch = pch,
                       label = label))
  }
  layers <- c(
    lapply(setdiff(families, named), curve, tint = 0.75, pch = 20),
    lapply(seq_along(named), function(i) {
      curve(named[i], colour = i, size = 1.6, pch = plot_symbols[i], label = labels[i])
    }),
    if (length(families) > most_named) list(picture_layer("line", tint = 0.75, label = "Others")),
    mark(table$chosen, 1, "Chosen"), mark(table$passed_over, 4, "Passed over"),
    mark(table$collapsed %in% TRUE & !table$passed_over & table$family %in% named, 0, "Collapsed")
  )
  single_picture(layers, "Components", paste(attr(table, "criterion"), "(smaller is better)"),
                 x = range(ks) + c(-0.4, 0.4), y = shown, ticks = ks,
                 sub = passed_over_text(table) %||% skipped_text(table))
}

# The worst candidates would squeeze those that matter into a strip. So among several k, the axis
# holds only the chosen family and the best candidate of each k.
criterion_range <- function(table) {
  kept <- table$family == table$family[table$chosen] | length(unique(table$k)) <= 2
  ends <- range(table$value[kept], tapply(table$value, table$k, min))
  ends + c(-1, 1) * max(0.06 * diff(ends), 1)
}

skipped_text <- function(table) {
  skipped <- sum(is.na(table$value))
  if (skipped > 0) sprintf("Skipped: %d of %d candidates", skipped, nrow(table))
}

profile_picture <- function(x, asked) {
  model <- parameters(x, "x")
  k <- length(model$weights)
  shown <- variable_positions(model, asked$variables)
  labels <- asked$labels %||% sprintf("%d (%s)", seq_len(k), percent_text(gaussian_shares(model)))
  if (!is.character(labels) || length(labels) != k) {
    refuse("labels", "a name for each component", labels)
  }
  standardise <- asked$standardise %||% TRUE
  if (!isTRUE(standardise) && !isFALSE(standardise)) {
    refuse("standardise", "TRUE or FALSE", standardise)
  }
  centre <- model$weights %*% model$means
  spread <- sqrt(model$weights %*% (component_sds(model)^2 + sweep(model$means, 2, centre)^2))
  rescale <- function(values) (if (standardise) (values - centre) / spread else values)[shown]
  table <- do.call(tidy.gmmkl, c(list(x), asked[names(asked) %in% c("data", interval_arguments)]),
                   quote = TRUE)
  bars <- !is.null(asked$data)
  layers <- lapply(seq_len(k), function(i) {
    rows <- table[table$component == i, ]
    at <- seq_along(shown) + (i - (k + 1) / 2) * min(0.06, 0.4 / k)
    list(picture_layer("line", at, rescale(rows$mean), i, dash = (i - 1) %/% 9 %% 3 + 1, size = 1.6,
                       pch = cycled(plot_symbols, i), label = if (k <= 18) labels[i] else ""),
         if (bars) error_bars(at, rescale(rows$conf.low), rescale(rows$conf.high), i))
  })
  ylab <- paste0(if (standardise) "Standardised mean" else "Mean",
                 if (bars) sprintf(", with %g%% interval", 100 * c(asked$level, 0.95)[[1]]))
  single_picture(Filter(length, unlist(layers, FALSE)), "", ylab, x = c(0.6, length(shown) + 0.4),
                 ticks = stats::setNames(seq_along(shown), variable_names(model)[shown]))
}

# The marginal of a model whose means count its variables tells which were chosen.
variable_positions <- function(model, variables) {
  positions <- seq_len(ncol(model$means))
  if (is.null(variables)) return(positions)
  numbered <- gmm(1, `colnames<-`(t(positions), colnames(model$means)), sd = t(positions))
  c(gmm_marginal(numbered, variables)$means)
}

error_bars <- function(at, low, high, colour) {
  cap <- 0.025
  picture_layer("line", c(rbind(at, at, NA, at - cap, at + cap, NA, at - cap, at + cap, NA)),
                c(rbind(low, high, NA, low, low, NA, high, high, NA)), colour, size = 1.2)
}

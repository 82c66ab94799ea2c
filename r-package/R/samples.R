# What the functions that take samples, groups or subjects share.

# Parts a call's options into those of its fits and its own, which include any that `own` names.
part_options <- function(options, own = "tol") {
  own <- c(own, "x", "by", "cl", "seed", "threads", "progress")
  fitting <- setdiff(names(formals(gmm_fit)), own)
  for_fit <- seq_along(options) %in% which(names(options) %in% fitting)
  list(fit = options[for_fit], own = options[!for_fit])
}

# The options of the fits that a test, a comparison or a matrix makes. Those in `...` and `more`
# that are not NULL join `fit`. `y` is the second sample, or NULL.
pooled_options <- function(x, y, fit, ..., more = list()) {
  named <- length(fit) == 0 || !is.null(names(fit)) && all(nzchar(names(fit)))
  if (!is.list(fit) || is.object(fit) || !named) refuse("fit", "a named list of options", fit)
  lifted <- Filter(Negate(is.null), c(list(...), more))
  fit[names(lifted)] <- lifted
  if (!is.null(y)) fit$weights <- joined_weights(fit[["weights"]], x, y)
  fit_options(x, fit)
}

joined_weights <- function(weights, x, y) {
  if (!is.list(weights) || length(weights) != 2) return(weights)
  if (identical(names(weights), c("y", "x"))) weights <- rev(weights)
  c(sample_weights(weights[[1]], x, "x"), sample_weights(weights[[2]], y, "y"))
}

sample_weights <- function(weights, sample, label) {
  if (is.null(weights)) return(rep(1, NROW(sample)))
  if (!is.numeric(weights) || length(weights) != NROW(sample)) {
    wanted <- paste("a number for each of the", counted(NROW(sample), "row"), "of", quoted(label))
    refuse("weights", wanted, weights)
  }
  as.vector(weights)
}

# Reads `labels`, a named list of arguments that each name columns or give a label for each row of
# the samples in turn. Gives the samples without those columns, and the labels as the core takes
# them.
take_labels <- function(samples, labels) {
  column_names <- function(x) if (length(dim(x)) == 2) colnames(x)
  taken <- NULL
  for (label in names(Filter(Negate(is.null), labels))) {
    by <- labels[[label]]
    columns <- is.character(by) && length(by) < NCOL(samples[[1]])
    parts <- lapply(if (columns) samples else samples[1], split_off, by, label)
    taken <- c(taken, setdiff(column_names(samples[[1]]), column_names(parts[[1]]$x)))
    groups <- unlist(lapply(parts, `[[`, "groups"), use.names = FALSE)
    labels[[label]] <- list(membership = as.integer(groups), names = levels(groups))
  }
  without <- function(x) {
    kept <- !column_names(x) %in% taken
    if (all(kept)) x else if (is.data.frame(x)) as.data.frame(x)[kept] else x[, kept, drop = FALSE]
  }
  c(lapply(samples, without), labels)
}

# What the user typed for an argument, unless do.call() put a whole value there.
expression_text <- function(expression, otherwise) {
  if (is.language(expression)) deparse(expression, width.cutoff = 200, nlines = 1) else otherwise
}

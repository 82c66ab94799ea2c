# What the functions that take samples, groups or subjects share.

# The arguments of a call that makes fits of the rows `x`, as the core takes them.
fit_arguments <- function(arguments, x = arguments[[1]]) {
  labels <- arguments[names(arguments) %in% c("by", "group", "subject", "weights")]
  if (is.list(arguments[["fit"]])) arguments$fit <- fit_options(x, arguments$fit, labels)
  fit_options(x, arguments, labels)
}

# For the core: each row's group, and the groups' names. `parts` has a column for each sample, of
# the columns that hold its labels or of the one argument that gives them.
joined_groups <- function(parts, label) {
  own <- function(s) as_groups(if (nrow(parts) == 1) parts[[1, s]] else parts[, s], label)
  groups <- unlist(lapply(seq_len(ncol(parts)), own), use.names = FALSE)
  list(as.integer(groups), levels(groups))
}

as_groups <- function(by, label) {
  factors <- if (is.data.frame(by) || is.list(by) && !is.object(by)) as.list(by) else list(by)
  usable <- vapply(factors, function(one) is.atomic(one) && !is.raw(one) && NCOL(one) == 1, NA)
  if (!all(usable) || length(unique(lengths(factors))) != 1) {
    refuse(label, "a group for each row, or a list of such vectors", by)
  }
  factors <- lapply(unname(factors), as_labels)
  if (length(factors) == 1) return(factors[[1]])
  # Not interaction(), which lists every possible pair and merges those whose names look alike.
  codes <- lapply(factors, as.integer)
  keys <- replace(do.call(paste, codes), !do.call(stats::complete.cases, codes), NA)
  rows <- do.call(order, c(rev(codes), na.last = NA))
  firsts <- rows[!duplicated(keys[rows])]
  names <- do.call(paste, c(lapply(factors, `[`, firsts), sep = "."))
  factor(keys, keys[firsts], make.unique(names))
}

# As factor(), but without blanks around text, with empty text missing, and long numbers distinct.
as_labels <- function(x) {
  x <- with_plain_na(x)
  if (inherits(x, "haven_labelled")) x <- c(unclass(x))
  if (is.double(x) && !is.object(x) && any(abs(x) >= 1e15, na.rm = TRUE)) {
    values <- sort(unique(c(x)))
    return(factor(match(x, values), labels = sprintf("%.17g", values)))
  }
  labels <- factor(replace(x, is.na(x), NA))
  words <- gsub("^[ \t\r\n]+|[ \t\r\n]+$", "", levels(labels), useBytes = TRUE)
  Encoding(words) <- c(Encoding(levels(labels)), "unknown")
  `levels<-`(labels, replace(words, !nzchar(words), NA))
}

# For the core: the codes and levels of a factor, or of text.
coded_text <- function(x) {
  if (is.factor(x)) return(list(as.double(unclass(x)), levels(x)))
  x <- replace(c(unclass(x)), is_missing(x), NA)
  levels <- unique(x)
  list(as.double(match(x, levels)), levels)
}

# For the core: coda's list of chains, or posterior's array or list, as a data frame.
stacked_chains <- function(x) {
  chains <- if (is.list(x)) unname(unclass(x)) else unname(asplit(unclass(x), 2))
  frames <- lapply(chains, function(chain) as.data.frame(unclass(chain), optional = TRUE))
  rows <- do.call(rbind, c(frames, make.row.names = FALSE))
  cbind(rows, .chain = rep(seq_along(frames), vapply(frames, nrow, 0L)))
}

# What the user typed for an argument, unless do.call() put a whole value there.
expression_text <- function(expression, otherwise) {
  if (is.language(expression)) deparse(expression, width.cutoff = 200, nlines = 1) else otherwise
}

# A fit of any package stands for its population. Chains are rows, though they may be lists.
sample_or_model <- function(x, label) {
  rows <- inherits(x, c("data.frame", "mcmc.list", "draws", "POSIXlt", "AsIs"))
  if (is.object(x) && (is.list(x) || isS4(x)) && !rows) convert_model(x, label) else x
}

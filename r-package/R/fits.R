#' Fits by group
#'
#' With `by`, [gmm_fit()] and [gmm_adapt()] give a named list of fits, of class `"gmmkl_fits"`, and
#' so does [gmm_clusters()]. It works as any list does, and these methods treat it as one object.
#' For its picture, see [plot.gmmkl_fits()].
#'
#' `predict()` is discriminant analysis. It gives a row to the group for which the prior times the
#' density is largest. With one component a group, that is quadratic discriminant analysis.
#'
#' @param x,object Fits by group.
#' @param newdata Rows, as [dgmm()] takes them. They may be incomplete.
#' @param type `"class"` or `"posterior"`.
#' @param priors A number for each group, in their order or named after them. Only the ratios
#'   matter. The default is the groups' sizes, `n`, or equal priors for models that have none.
#' @param data For intervals, the rows that were fitted: a list with each group's, or all of them.
#' @param by A label for each row, or the columns that hold it, as for [gmm_fit()]. For `tidy()` it
#'   is the group of each row of `data`. For `predict()` it is each row's recording, and the result
#'   is then for whole recordings. Their rows are taken as independent, so the probabilities are too
#'   sure where they are not.
#' @param digits The number of significant digits.
#' @param ... For `tidy()`, the other arguments of [tidy.gmmkl()]. Otherwise, none is allowed.
#' @inheritParams gmm_kl
#' @return `predict()` gives a factor of groups, or a matrix of probabilities with a column for
#'   each. `tidy()` and `glance()` stack the tables of the single fits, after a column `group`.
#'   `summary()` gives a list of their summaries.
#' @examples
#' fits <- gmm_fit(iris, 1, by = "Species")
#' fits
#' table(predict(fits, iris), iris$Species)
#' glance(fits)
#' gmm_kl(fits$versicolor, fits$virginica)
#' @name gmmkl_fits
#' @export
predict.gmmkl_fits <- function(object, newdata, type = "class", priors = NULL, threads = NULL,
                               by = NULL, ...) {
  refuse_dots(...)
  fits <- checked_fits(object, "object")
  if (missing(newdata)) abort("argument", "a model keeps no rows, so \"newdata\" is needed")
  posterior <- choose_word(type, c("class", "posterior"), "type") == "posterior"
  result <- .Call(C_discriminate, list(
    labelled_models(fits, "object"), newdata, posterior = posterior, threads = threads, by = by,
    priors = in_group_order(priors, names(fits), "priors")
  ))
  recordings <- attr(result, "recordings")
  if (posterior) return(array(result, dim(result), list(recordings, names(fits))))
  stats::setNames(factor(c(result), seq_along(fits), names(fits)), recordings)
}

#' @rdname gmmkl_fits
#' @export
tidy.gmmkl_fits <- function(x, data = NULL, by = NULL, ...) {
  fits <- checked_fits(x, "x")
  sets <- group_rows(data, by, names(fits))
  if (!is.null(data) && length(sets) != length(fits)) {
    abort("argument", "\"data\" must be a list with each group's rows, unless \"by\" divides it")
  }
  if (!is.null(by) && length(list(...)[["weights"]]) > 1) {
    abort("argument", "with \"by\", \"weights\" must be the name of a column of \"data\"")
  }
  stack_groups(Map(function(fit, rows) tidy.gmmkl(fit, rows, ...), fits, sets %||% list(NULL)))
}

#' @rdname gmmkl_fits
#' @export
glance.gmmkl_fits <- function(x, ...) {
  refuse_dots(...)
  stack_groups(lapply(checked_fits(x, "x"), glance.gmmkl))
}

#' @rdname gmmkl_fits
#' @export
print.gmmkl_fits <- function(x, digits = max(3, getOption("digits") - 3), ...) {
  refuse_dots(...)
  check_digits(digits)
  if (length(x) == 0) return(print(list()))
  fits <- checked_fits(x, "x")
  shown <- utils::head(fits, 20)
  table <- stack_groups(lapply(shown, glance.gmmkl))
  table$covariance <- vapply(shown, fit_family, "")
  figures <- c("logLik", "BIC")
  table[figures] <- lapply(table[figures], two_decimals)
  table <- table[c("group", "nobs", "k", "covariance", figures, "entropy", "smallest")]
  writeLines(c(paste("Gaussian mixtures for", counted(length(fits), "group"), "in",
                     counted(ncol(fits[[1]]$means), "variable")), ""))
  print(Filter(function(column) !all(is.na(column)), table), digits = digits, row.names = FALSE)
  if (length(fits) > length(shown)) writeLines("glance() shows the rest.")
  concern <- function(what, test) {
    groups <- names(Filter(test, fits))
    if (length(groups) > 0) writeLines(strwrap(paste(what, toString(groups, 200)), exdent = 2))
  }
  concern("Not converged:", function(fit) isFALSE(fit[["converged"]]))
  concern("Collapsed components in:", function(fit) any(fit[["collapsed"]]))
  invisible(x)
}

#' @rdname gmmkl_fits
#' @export
summary.gmmkl_fits <- function(object, ...) {
  refuse_dots(...)
  lapply(checked_fits(object, "object"), summary.gmmkl)
}

#' @export
`[.gmmkl_fits` <- function(x, ...) {
  part <- unclass(x)[...]
  if (all(vapply(part, inherits, NA, "gmmkl"))) as_fits(part) else part
}

as_fits <- function(fits) structure(fits, class = c("gmmkl_fits", "list"))

# A plain list of checked fits, with a distinct name for each.
checked_fits <- function(fits, label) {
  if (!is.list(fits)) refuse(label, "a list of fits", fits)
  models <- labelled_models(unclass(fits), label)
  groups <- names(fits) %||% character(length(fits))
  groups <- ifelse(is.na(groups) | !nzchar(groups), seq_along(fits), groups)
  stats::setNames(Map(checked_fit, models, names(models)), make.unique(as.character(groups)))
}

stack_groups <- function(tables) {
  group <- factor(rep(names(tables), vapply(tables, nrow, 0L)), names(tables))
  cbind(group = group, do.call(rbind, unname(tables)))
}

# Where `values` have names, they decide.
in_group_order <- function(values, groups, label) {
  if (!is.atomic(values) && !is.list(values) || is.null(names(values))) return(values)
  if (length(values) != length(groups) || !setequal(names(values), groups)) {
    refuse(label, paste("unnamed, or named", toString(quoted(groups), 200)),
           found = paste("named", toString(quoted(names(values)), 200)))
  }
  values[groups]
}

# A list of data sets: one for each group, or `data` alone if nothing divides it.
group_rows <- function(data, by, groups) {
  by <- by %||% grouping_columns(data)
  if (!is.null(by)) return(divide_rows(data, by, groups))
  if (is_plain_list(data)) in_group_order(data, groups, "data") else if (!is.null(data)) list(data)
}

divide_rows <- function(data, by, groups) {
  if (length(data) == 0 || !is.data.frame(data) && !(is.numeric(data) && length(dim(data)) <= 2)) {
    refuse("data", "the rows that \"by\" divides", data)
  }
  data <- with_plain_na(data)
  codes <- .Call(C_groups, list(data, by))
  membership <- factor(c(codes), seq_along(levels(codes)), levels(codes))
  if (is.data.frame(data)) data <- structure(data, class = "data.frame", groups = NULL)
  kept <- colnames(data) %in% attr(codes, "kept")
  if (!all(kept)) data <- data[, kept, drop = FALSE]
  if (length(membership) != NROW(data) || !any(groups %in% levels(membership))) {
    refuse("by", paste("a group for each row, among", toString(quoted(groups), 200)), by)
  }
  lapply(split(seq_along(membership), factor(membership, groups)), function(rows) {
    if (length(dim(data)) == 2) data[rows, , drop = FALSE] else data[rows]
  })
}

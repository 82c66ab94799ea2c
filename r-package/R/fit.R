#' Fit a Gaussian mixture
#'
#' Finds the maximum likelihood by accelerated EM, from several kinds of start. Given only the data,
#' it chooses the number of components and the family of covariances by BIC. With full or diagonal
#' covariances the result does not depend on the units, offsets or order of the columns. Six
#' families do depend on the units: EII, VII, EVE, VVE, EEV and VEV. So may the default choice,
#' which includes them.
#'
#' Missing values are fitted by exact EM on the observed entries, so no row is dropped. The ties
#' that come from rounding or counting do not earn a component, and no component is narrower than
#' the rounding. A real point mass, a constant column or a collinear column gives a usable fit
#' and a warning, and `collapsed` marks the components concerned. A first column of row numbers,
#' as [utils::write.csv()] leaves it, is left out with a message.
#'
#' @param x A numeric vector, matrix or data frame with a row per observation, or [gmm_chunks()]. A
#'   grouped tibble is fitted by its groups.
#' @param k The number of components, or several to choose from. The default is 1 to 9, and more
#'   while the new components are clusters of their own. With a `start` it is the start's.
#' @param covariance `"full"`, `"diagonal"`, `"spherical"`, `"factor"`, one of mclust's 14 codes
#'   such as `"VEV"`, or several of these to choose from. `"auto"` stands for all. The default is
#'   `"full"` for one `k`, `"auto"` for several or with `labels`, and a fitted `start`'s own family.
#' @param factors The number of factors in a `"factor"` covariance, which is a few loadings and a
#'   variance for each variable. By default the criterion chooses it.
#' @param labels A label or `NA` for each row, or the name of the column that holds them. Labelled
#'   rows stay in their components, which follow the sorted labels, or a factor's levels. A larger
#'   `k` adds components for unlabelled rows alone.
#' @param shared Whether all components have the same covariance. `c(FALSE, TRUE)` tries both.
#' @param start A model, a label for each row, or a k x d matrix of means. Labels may be missing.
#'   The start's order of components is kept. Without one, components are sorted by the mean of the
#'   first variable.
#' @param nstart The number of starts. The default depends on the problem.
#' @param max_iter The most iterations for a run. The default is 2000.
#' @param tol The gain in log-likelihood per row below which a run has converged. The default is
#'   1e-10. With a `start` and `tol = 0`, exactly `max_iter` plain EM steps are taken.
#' @param ridge A number to add to each variance.
#' @param weights A weight for each row, or the name of the column that holds them.
#' @param weight_type `"counts"` if a row of weight 3 was observed three times, or `"sampling"` if
#'   only the ratios of the weights matter. Weights that sum to 1 or to the number of rows are
#'   sampling weights by default. For any others, a choice among candidates, a test, an interval
#'   and a standard error need to be told.
#' @param noise Whether to add a uniform component over the columns' ranges, which takes outliers.
#'   [predict.gmmkl()] gives its rows class 0.
#' @param prior The worth, in rows, of a prior that keeps each covariance regular.
#' @param fixed Any of `"weights"`, `"means"` and `"covariances"`, to keep as they are in `start`.
#' @param resolution The rounding step of each variable, or one for all, in place of the widths that
#'   are found for tied values. 0 is no rounding.
#' @param criterion `"bic"`, `"aic"` or `"icl"`: what chooses among several candidates.
#' @param by A group for each row, a list of such vectors to cross, or the names of the columns that
#'   hold them. Rows without a group are left out, with a message.
#'   One mixture is fitted per group, with the floors of the pooled rows.
#' @param seed A whole number that fixes the result, and leaves R's generator alone.
#' @param threads The most threads to use. The default is every core, or `OMP_NUM_THREADS`. With
#'   `cl` it is per worker, and by default the workers of a machine share its cores.
#' @param progress Whether to show a progress line. By default, long work shows one in interactive
#'   use.
#' @param cl A cluster from [parallel::makeCluster()] or the like, whose workers have this package
#'   installed. It shares out chunks or groups. One fit of data in memory stays in this process.
#' @return A model as from [gmm()] or, with `by`, a named list of them (see [gmmkl_fits]). A fit
#'   keeps no rows, and has these further fields:
#'
#' | Field | Holds |
#' |---|---|
#' | `loglik`, `df`, `n` | The log-likelihood, the number of free parameters, and that of rows |
#' | `iterations`, `converged`, `trace` | How the best run went, with its log-likelihoods |
#' | `starts`, `starts_at_best` | The starts tried, and how many of them reached the best value |
#' | `passes` | The work of the whole fit, in passes over the rows |
#' | `family`, `shared`, `code` | The covariance family that was fitted, and mclust's code for it |
#' | `factors` | Their number in a factor covariance, and otherwise 0 |
#' | `entropy` | How sure the rows are of their components, from 0 to 1 |
#' | `noise`, `noise_box` | With `noise`, its share of the rows and its limits |
#' | `weight_type`, `prior`, `ridge`, `fixed` | What was maximised |
#' | `collapsed` | For each component, whether it is a point mass or has a singular direction |
#' | `missing`, `resolution` | The number of missing values, and each variable's rounding step |
#' | `selection`, `criterion` | A data frame with a row per candidate, and what chose among them |
#' @seealso [predict.gmmkl()], [plot.gmmkl()], [summary.gmmkl()], [logLik.gmmkl()], [gmm_kl()].
#' @examples
#' fit <- gmm_fit(faithful, 2)
#' fit
#'
#' # Choose the number of components and the family of covariances, by BIC.
#' gmm_fit(iris[1:4])
#'
#' # Missing values, counts, and groups.
#' gmm_fit(airquality[1:4], 2)
#' counts <- table(faithful$waiting)
#' gmm_fit(as.numeric(names(counts)), weights = counts, weight_type = "counts")
#' names(gmm_fit(iris, 1, by = "Species"))
#' @export
gmm_fit <- function(x, k = NULL, covariance = NULL, shared = FALSE, start = NULL, nstart = NULL,
                    max_iter = NULL, tol = NULL, ridge = 0, weights = NULL, fixed = NULL,
                    resolution = NULL, criterion = "bic", by = NULL, seed = NULL, threads = NULL,
                    progress = NULL, cl = NULL, weight_type = NULL, noise = FALSE, prior = 0,
                    factors = NULL, labels = NULL) {
  by <- by %||% grouping_columns(x)
  options <- fit_options(x, list(
    k = k, covariance = covariance,
    shared = if (!missing(shared)) shared, start = start, nstart = nstart, max_iter = max_iter,
    tol = tol, ridge = if (!missing(ridge)) ridge, weights = weights, fixed = fixed,
    resolution = resolution, criterion = if (!missing(criterion)) criterion, seed = seed,
    threads = threads, progress = progress, weight_type = weight_type,
    noise = if (!missing(noise)) noise, prior = if (!missing(prior)) prior, factors = factors,
    labels = labels
  ), list(by))
  check_cluster(cl)
  if (inherits(x, "gmmkl_chunks")) {
    if (!is.null(by)) abort("argument", "\"by\" needs data in memory; fit each group apart")
    return(fit_chunks(x, options, cl))
  }
  arguments <- c(list(x, by = by), options)
  if (is.null(by)) .Call(C_fit, arguments) else as_fits(share_out(cl, "fit", arguments))
}

# Brings R's other ways to give a start, labels or a resolution to the forms that the core takes.
fit_options <- function(x, options, labels = NULL) {
  options$labels <- label_codes(options[["labels"]])
  if (is.null(options[["start"]]) && is.null(options[["resolution"]])) return(options)
  start <- label_codes(frame_to_matrix(options[["start"]]))
  if (is.list(start) || isS4(start)) start <- convert_model(start, "start")
  not_variables <- unlist(Filter(is.character, c(options[c("weights", "labels")], labels)))
  variables <- setdiff(if (is.data.frame(x) || is.matrix(x)) colnames(x), not_variables)
  options$start <- if (is.matrix(start)) align_columns(start, variables) else start
  options$resolution <- align_resolution(options[["resolution"]], variables)
  options
}

label_codes <- function(labels) {
  if (is.character(labels) && anyNA(labels)) {
    labels <- factor(labels, sort(unique(labels), method = "radix"))
  }
  if (is.factor(labels)) as.integer(droplevels(labels)) else labels
}

align_resolution <- function(resolution, variables) {
  named <- is.numeric(resolution) && !is.null(names(resolution)) && length(variables) > 1
  if (named && !is_reordering(names(resolution), variables)) {
    refuse("resolution", "unnamed, or named after each variable once",
           found = paste("named", toString(quoted(names(resolution)), 200)))
  }
  align_columns(resolution, variables)
}

# The columns by which dplyr has grouped a table, or NULL.
grouping_columns <- function(x) {
  if (inherits(x, "grouped_df")) setdiff(names(attr(x, "groups")), ".rows")
}

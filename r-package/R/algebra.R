#' Marginals and conditionals
#'
#' `gmm_marginal()` keeps some variables, and `gmm_conditional()` gives the distribution of the
#' others when some are known. Both are exact, and both keep a noise component.
#'
#' @param model A model, or anything that [as_gmm()] takes.
#' @param variables The names or numbers of the variables to keep, in the order wanted.
#'   Negative numbers and a logical mask work as they do in `[`.
#' @param given The known values: a named vector, a named list or a row of a data frame. Without
#'   names, a value for each variable. `NA` means that a variable is not known. A row that has all
#'   of the model's variables may have other columns too.
#' @return A model, as from [gmm()].
#' @seealso [gmm_impute()] for conditional means and draws of many rows, [gmm_affine()] for other
#'   exact operations.
#' @examples
#' fit <- gmm_fit(faithful, 3)
#' gmm_marginal(fit, "waiting")
#' gmm_conditional(fit, c(eruptions = 4.5))
#' @export
gmm_marginal <- function(model, variables) {
  if (is.logical(variables) || is.numeric(variables) && isTRUE(all(variables < 0))) {
    every <- seq_len(ncol(parameters(model)$means))
    if (is.logical(variables) && length(variables) != length(every)) {
      refuse("variables", paste("names, numbers, or", counted(length(every), "logical value")),
             found = counted(length(variables), "logical value"))
    }
    if (is.logical(variables) || all(-variables %in% every)) variables <- every[variables]
  }
  .Call(C_marginal, list(model, variables))
}

#' @rdname gmm_marginal
#' @export
gmm_conditional <- function(model, given) {
  if (length(dim(given)) == 2 && nrow(given) != 1) {
    refuse("given", "one row; gmm_impute() takes many", found = counted(nrow(given), "row"))
  }
  if (is.matrix(given)) given <- stats::setNames(c(given), colnames(given))
  if (is.data.frame(given)) {
    variables <- colnames(parameters(model)$means) %||% NA
    if (all(variables %in% names(given))) given <- as.list(given)[names(given) %in% variables]
  }
  if (is.list(given)) given <- single_values(given, "given")
  .Call(C_conditional, list(model, names(given), given = given))
}

# A list of single values as a vector. Whatever is.na() calls missing becomes NA.
single_values <- function(values, label) {
  one <- function(i) {
    value <- values[[i]]
    single <- is.atomic(value) && length(value) == 1
    if (single && is.na(value)) return(NA_real_)
    if (single && (is.numeric(value) || is.logical(value))) return(as.double(value))
    name <- c(names(values)[i], "")[1]
    refuse(if (nzchar(name)) paste0(label, "$", name) else sprintf("%s[[%d]]", label, i),
           "one number or NA", value)
  }
  values <- as.list(unclass(values))
  stats::setNames(vapply(seq_along(values), one, 0), names(values))
}

#' Exact operations on mixtures
#'
#' With [gmm_reduce()], these are the steps of a Gaussian-sum filter. They concern the Gaussians
#' alone, so their results have no noise component.
#'
#' | Function | Gives |
#' |---|---|
#' | `gmm_moments()` | The Gaussian with the model's mean and covariance |
#' | `gmm_affine()` | The law of `A x + b + e`, where `e` is Gaussian with covariance `noise` |
#' | `gmm_mix()` | A mixture of all components of the models, in order |
#' | `gmm_product()` | The product of two densities, scaled to integrate to 1 |
#' | `gmm_update()` | The law of `x` given that `H x + e` was measured as `z`: a Kalman update |
#'
#' Weights are computed as logarithms and covariances from their Cholesky factors, so that distant
#' measurements do not underflow and covariances stay symmetric and positive definite.
#'
#' @inheritParams gmm_marginal
#' @param A,H A matrix with a column per variable. A vector is one row, and a number is that
#'   multiple of the identity. Column names are matched to the model's variables. The row names of
#'   `A` name the new variables; a diagonal `A` keeps the old names.
#' @param b A number for each row of `A`, or one for all.
#' @param noise A covariance matrix, a variance for each row of `A` or `H`, or one for all. In
#'   `gmm_affine()` it may be singular, as long as the result is not.
#' @param models A list of models of the same variables.
#' @param weights A weight for each model. Only their ratios matter, and by default they are equal.
#' @param f,g Models of the same variables.
#' @param z A value for each row of `H`, with `NA` for any that was not measured.
#' @return A model, as from [gmm()]. Its covariances are full, except that mixing or multiplying
#'   diagonal models gives a diagonal one.
#'
#'   A product has a component for each pair, with those of `f` varying fastest, and its attribute
#'   `"log_evidence"` is the logarithm of the integral of `f` times `g`. An update keeps the order
#'   of the components, and its `"log_evidence"` is the log density that the model gave to `z`.
#' @examples
#' # Position and speed, with two guesses at the direction.
#' state <- gmm(c(0.5, 0.5), rbind(c(0, -1), c(0, 1)), diag(c(1, 0.1)))
#' state <- gmm_affine(state, rbind(c(1, 1), c(0, 1)), noise = c(0, 0.01))
#' state <- gmm_update(state, 1.4, H = c(1, 0), noise = 0.25)
#' attr(state, "log_evidence")
#' gmm_moments(state)
#'
#' both <- gmm_mix(list(gmm(1, 0, 1), gmm(1, 4, 1)), c(3, 1))
#' gmm_product(both, gmm(1, 3, 4))
#' @export
gmm_affine <- function(model, A, b = 0, noise = 0) { # nolint: object_name_linter.
  shift <- align_columns(b, output_names(model, A))
  .Call(C_affine, c(list(model), linear_map(model, A, noise), list(b = shift)))
}

#' @rdname gmm_affine
#' @export
gmm_update <- function(model, z, H, noise) { # nolint: object_name_linter.
  if (is.data.frame(z)) z <- single_values(z, "z")
  z <- align_columns(z, output_names(model, H))
  .Call(C_observe, c(list(model, z), linear_map(model, H, noise)))
}

#' @rdname gmm_affine
#' @export
gmm_product <- function(f, g) .Call(C_product, list(f, g))

#' @rdname gmm_affine
#' @export
gmm_mix <- function(models, weights = NULL) {
  if (!is_plain_list(models)) refuse("models", "a list of models", models)
  weights <- align_columns(weights, names(models))
  .Call(C_mix, list(labelled_models(models, "models"), weights = weights))
}

#' @rdname gmm_affine
#' @export
gmm_moments <- function(model) .Call(C_moments, list(model))

# The names by which values for the rows of a map are put in order.
output_names <- function(model, map) {
  if (length(map) == 1) colnames(parameters(model)$means) else rownames(map)
}

linear_map <- function(model, map, noise) {
  align <- if (is.matrix(noise)) align_square else align_columns
  list(map, noise = align(noise, output_names(model, map)),
       rows = if (is.matrix(map)) rownames(map),
       columns = if (is.matrix(map)) colnames(map) else names(map))
}

#' A mixture of fewer components
#'
#' The method `"merge"` joins the pair of components whose merging loses least, by Runnalls' bound
#' on the divergence, until `k` are left. `"kl"` starts from there and moves all the components to a
#' local minimum of the true KL divergence from the model. It takes longer, and gains most where
#' components overlap. Neither uses random numbers.
#'
#' Both keep the mixture's mean and covariance, or its variances if it is diagonal. A noise
#' component stays as it is.
#'
#' @inheritParams gmm_marginal
#' @inheritParams gmm_kl
#' @param k The most components to keep. A model that has no more comes back with the same ones.
#' @param method `"merge"` or `"kl"`.
#' @param prune Components that weigh less than this are dropped first, but never the heaviest. The
#'   other weights are scaled to sum to 1.
#' @param within A Mahalanobis distance, for merging as trackers do. After pruning, the heaviest
#'   component takes in all that have its mean within this distance, each by its own covariance,
#'   and so on with those that are left. `k` may then be left out.
#' @return A model, as from [gmm()]. Its attribute `"map"` has, for each original component, the
#'   number of the one that it went into, or `NA` if it was pruned. The method `"kl"` may share a
#'   component among several, and then the map has the one that took most of it.
#' @examples
#' big <- gmm(dbinom(0:12, 12, 0.3), 0:12, rep(0.5, 13))
#' small <- gmm_reduce(big, 3, prune = 1e-4)
#' attr(small, "map")
#' gmm_reduce(big, within = 2)
#' c(gmm_kl(big, small), gmm_kl(big, gmm_reduce(big, 3, method = "kl")))
#' @export
gmm_reduce <- function(model, k = NULL, method = "merge", prune = 0, threads = NULL,
                       within = NULL) {
  .Call(C_reduce, list(model, k = k, method = method, prune = prune, within = within,
                       threads = threads))
}

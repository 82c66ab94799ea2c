#' Build a Gaussian mixture from its parameters
#'
#' @param weights The weights of the k components. They must sum to 1, allowing for typed figures
#'   such as 0.333, and may be 0.
#' @param means A k x d matrix or data frame, whose column names are the variables. A vector is k
#'   means in one dimension or, if k is 1, one point.
#' @param covariances A d x d x k array, a list of k matrices, one d x d matrix that all components
#'   share or, in one dimension, a vector of variances.
#' @param variances,sd A k x d matrix, for diagonal covariances. Give exactly one of `covariances`,
#'   `variances` and `sd`.
#' @param normalize Whether to divide the weights by their sum, which may then be anything.
#' @param noise,noise_box The share of a uniform component, and a 2 x d matrix with the lower and
#'   upper limits of its box. The weights share out the rest.
#' @return A list of class `c("gmmkl", "gmm")`:
#'
#' | Field | Holds |
#' |---|---|
#' | `weights` | k weights |
#' | `means` | A k x d matrix |
#' | `covariance_type` | `"full"` or `"diagonal"`: how `covariances` is stored |
#' | `covariances` | A d x d x k array if full, or a k x d matrix of variances if diagonal |
#' | `noise`, `noise_box` | Only in a model with a uniform component |
#'
#' You may edit the fields, since every function checks the models that it is given.
#' @seealso [gmm_fit()] to estimate the parameters, [as_gmm()] for other packages' fits.
#' @examples
#' gmm(c(0.7, 0.3), c(100, 10000), c(3, 500))
#' gmm(c(0.5, 0.5), cbind(x = c(0, 3), y = c(0, 1)), list(diag(2), matrix(c(2, 1, 1, 2), 2)))
#' gmm(1, c(height = 170, weight = 70), sd = c(10, 12))
#' @export
gmm <- function(weights, means, covariances = NULL, variances = NULL, sd = NULL,
                normalize = FALSE, noise = NULL, noise_box = NULL) {
  spreads <- list(covariances = covariances, variances = variances, sd = sd)
  means <- frame_to_matrix(means)
  is_point <- length(weights) == 1 && is.null(dim(means)) && length(means) > 1
  variables <- if (is_point) names(means) else if (is.matrix(means)) colnames(means)
  .Call(C_new_model, c(
    list(weights, means, names = variables, normalize = normalize, noise = noise,
         noise_box = align_columns(frame_to_matrix(noise_box), variables)),
    Map(align_spread, spreads[!vapply(spreads, is.null, NA)], is.null(covariances), list(variables))
  ))
}

# A data frame that does not hold plain numbers is left for the core to refuse.
frame_to_matrix <- function(x) {
  plain <- function(column) is.numeric(column) && length(column) == nrow(x)
  if (is.data.frame(x) && all(vapply(x, plain, NA))) as.matrix(x) else x
}

# A spread as one array, with its variables in the order of the means'.
align_spread <- function(spread, diagonal, variables) {
  spread <- frame_to_matrix(spread)
  if (diagonal) return(align_columns(spread, variables))
  if (!is.list(spread) || is.object(spread)) return(align_square(spread, variables))
  stack_matrices(lapply(spread, align_square, variables))
}

is_reordering <- function(names, variables) {
  length(names) > 1 && length(names) == length(variables) && !anyDuplicated(names) &&
    all(nzchar(names)) && setequal(names, variables)
}

# Where a matrix or vector names the same variables in another order, the names decide.
align_columns <- function(x, variables) {
  if (!is.numeric(x) || length(x) < 2) return(x)
  if (is.matrix(x) && is_reordering(colnames(x), variables)) return(x[, variables, drop = FALSE])
  if (is.null(dim(x)) && is_reordering(names(x), variables)) x[variables] else x
}

align_square <- function(x, variables) {
  square <- is.numeric(x) && length(dim(x)) %in% 2:3 && nrow(x) == ncol(x)
  if (!square || !is_reordering(colnames(x), variables)) return(x)
  at <- match(variables, colnames(x))
  if (is.matrix(x)) x[at, at] else x[at, at, , drop = FALSE]
}

stack_matrices <- function(matrices) {
  if (length(matrices) == 0) return(numeric())
  d <- NROW(matrices[[1]])
  for (i in seq_along(matrices)) {
    one <- matrices[[i]]
    if (!is.numeric(one) || NROW(one) != d || length(one) != d^2) {
      refuse(sprintf("covariances[[%d]]", i), sprintf("a %d x %d matrix", d, d), one, "model")
    }
  }
  array(unlist(matrices, use.names = FALSE), c(d, d, length(matrices)))
}

# A checked model in its standard shapes, without a fit's figures.
parameters <- function(model, label = "model") .Call(C_check_model, list(model, label))

# The same, followed by whichever of a fit's figures it has.
checked_fit <- function(model, label) .Call(C_check_fit, list(convert_model(model, label), label))

# A fit that has the figures `needed`.
required_fit <- function(model, label, needed) {
  fit <- checked_fit(model, label)
  absent <- setdiff(needed, names(fit))
  if (length(absent) > 0) {
    refuse(label, "a fit from gmm_fit()", kind = "model",
           found = paste("a model without", quoted(absent[1])))
  }
  fit
}

# Names to show, for a model that may have none.
variable_names <- function(model) {
  d <- ncol(model$means)
  names <- colnames(model$means) %||% character(d)
  ifelse(nzchar(names), names, if (d == 1) "x" else paste0("x", seq_len(d)))
}

# The k x d standard deviations of a checked model.
component_sds <- function(model) {
  variances <- model$covariances
  if (model$covariance_type == "full") variances <- t(apply(variances, 3, diag))
  sqrt(matrix(variances, nrow(model$means), dimnames = list(NULL, variable_names(model))))
}

#' Use another package's mixture
#'
#' Every function that takes a model calls `as_gmm()` on it, so you seldom need to. Write a method
#' that calls [gmm()] to add a class of your own.
#'
#' | Package | Fits taken |
#' |---|---|
#' | mclust | `Mclust()` and `densityMclust()`, without a noise component |
#' | mixtools | `normalmixEM()`, `normalmixEM2comp()`, `normalmixMMlc()` and `mvnormalmixEM()` |
#' | ClusterR | `GMM()` |
#' | flexmix | `flexmix()` with `FLXMCmvnorm()` or `FLXMCnorm1()`, and no concomitant variables |
#'
#' @param x A fitted mixture, or a plain list with the fields that [gmm()] returns.
#' @param ... For methods.
#' @return A model, as from [gmm()]. One of this package's is checked, and returned as it is.
#' @examplesIf requireNamespace("mclust", quietly = TRUE)
#' library(mclust)
#' theirs <- Mclust(faithful, 2, verbose = FALSE)
#' as_gmm(theirs)
#' gmm_kl(theirs, gmm_fit(faithful, 2))
#' @export
as_gmm <- function(x, ...) UseMethod("as_gmm")

#' @export
as_gmm.gmmkl <- function(x, ...) {
  if (!is.list(x)) refuse_model(x)
  parameters(x, "x")
  x
}

#' @export
as_gmm.default <- function(x, ...) {
  fields <- c("weights", "means", "covariance_type", "covariances")
  if (!is.list(x) || is.object(x) || !all(fields %in% names(x))) refuse_model(x)
  as_gmm(structure(x, class = c("gmmkl", "gmm")))
}

#' @export
as_gmm.gmm <- function(x, ...) refuse_model(x, "an object of another package's class \"gmm\"")

#' @export
as_gmm.Mclust <- function(x, ...) {
  fitted <- required_fields(x, "parameters")$parameters
  required_fields(fitted, c("pro", "mean", "variance"))
  if (!is.null(fitted[["Vinv"]])) refuse_model(x, "an mclust fit with a noise component")
  k <- length(fitted$pro)
  variance <- required_fields(fitted$variance, "d")
  variables <- colnames(x[["data"]]) %||% rownames(fitted$mean)
  if (variance$d == 1) {
    # For a plain vector, mclust makes up a name from the call.
    return(gmm(fitted$pro, unname(fitted$mean), variances = rep_len(variance[["sigmasq"]], k)))
  }
  means <- matrix(fitted$mean, k, byrow = TRUE, dimnames = list(NULL, variables))
  if (!isTRUE(grepl("I$", variance$modelName))) return(gmm(fitted$pro, means, variance[["sigma"]]))
  gmm(fitted$pro, means, variances = unname(t(apply(variance[["sigma"]], 3, diag))))
}

#' @export
as_gmm.mixEM <- function(x, ...) {
  maker <- required_fields(x, "ft")$ft
  if (!isTRUE(maker %in% c("normalmixEM", "normalmixMMlc", "mvnormalmixEM"))) {
    refuse_model(x, paste0("a fit by mixtools' ", maker[1], "()"))
  }
  k <- length(required_fields(x, c("lambda", "mu", "sigma"))$lambda)
  if (maker != "mvnormalmixEM") {
    return(gmm(x$lambda, rep_len(x$mu, k), sd = rep_len(x$sigma * (x[["scale"]] %||% 1), k)))
  }
  means <- do.call(rbind, lapply(if (is.list(x$mu)) x$mu else rep(list(x$mu), k), as.vector))
  colnames(means) <- colnames(x[["x"]])
  gmm(x$lambda, means, x$sigma)
}

#' @export
as_gmm.GMMCluster <- function(x, ...) {
  spread <- required_fields(x, c("weights", "centroids", "covariance_matrices"))$covariance_matrices
  weights <- as.vector(x$weights)
  if (is.matrix(spread)) return(gmm(weights, x$centroids, variances = spread))
  gmm(weights, x$centroids, spread)
}

#' @export
as_gmm.flexmix <- function(x, ...) {
  if (!isS4(x)) refuse_model(x)
  if (x@concomitant@name != "FLXPconstant") {
    refuse_model(x, "a flexmix fit with concomitant variables")
  }
  gaussian <- paste("model-based", c("Gaussian clustering", "univariate Gaussian clustering"))
  if (length(x@model) != 1 || !x@model[[1]]@name %in% gaussian) {
    refuse_model(x, "a flexmix fit of another model than FLXMCmvnorm() or FLXMCnorm1()")
  }
  parts <- lapply(x@components, function(component) component[[1]]@parameters)
  means <- do.call(rbind, lapply(parts, function(part) part[["center"]] %||% part[["mean"]]))
  gmm(x@prior, means, lapply(parts, function(part) part[["cov"]] %||% part[["sd"]]^2))
}

refuse_model <- function(x, found = describe(x)) {
  refuse("x", "a Gaussian mixture", x, "model", found)
}

required_fields <- function(x, fields) {
  absent <- if (is.list(x)) setdiff(fields, names(x)) else fields
  if (length(absent) > 0) refuse_model(x, paste("a fit that lacks", quoted(absent[1])))
  x
}

# as_gmm(), with errors that name the user's argument. The C code calls this for a foreign model.
convert_model <- function(x, label) {
  model <- withCallingHandlers(as_gmm(x), error = function(e) {
    said <- conditionMessage(e)
    if (!inherits(e, "gmmkl_error") || !grepl("\"x\"", said, fixed = TRUE)) {
      abort("model", paste0(quoted(label), " cannot be used as a Gaussian mixture: ", said))
    }
    around <- regmatches(said, regexpr("\"x\"", said, fixed = TRUE), invert = TRUE)[[1]]
    stop(replace(e, "message", paste(around, collapse = quoted(label))))
  })
  if (!is.list(model) || !inherits(model, "gmmkl")) {
    refuse(label, "an object whose as_gmm() method returns a model", model, "model")
  }
  model
}

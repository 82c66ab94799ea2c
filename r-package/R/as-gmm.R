#' Use another package's mixture
#'
#' Every function that takes a model calls `as_gmm()` on it, so you seldom need to. Write a method
#' that calls [gmm()] to add a class of your own.
#'
#' | Package | Fits taken |
#' |---|---|
#' | mclust | `Mclust()`, `densityMclust()`, `me()`, `summary(mclustBIC())` and `MclustDA()` |
#' | mixtools | `normalmixEM()`, `normalmixEM2comp()`, `normalmixMMlc()` and `mvnormalmixEM()` |
#' | ClusterR | `GMM()` |
#' | flexmix | `flexmix(y ~ 1)`, also with `FLXMCmvnorm()` or `FLXMCnorm1()` |
#'
#' mclust keeps only the volume of its noise component, so the model's box is the range of the data,
#' scaled to that volume. mclust makes up names such as `x1` and `x2` for unnamed columns, so such
#' names count only where the other model, or the data, has them too.
#'
#' @param x A fitted mixture, or a plain list with the fields that [gmm()] returns.
#' @param ... For methods.
#' @return A model, as from [gmm()]. One of this package's is checked, and returned as it is. A
#'   `MclustDA()` fit gives a named list, with a model for each class.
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
  if (!is.list(x) || is.object(x)) refuse_model(x)
  if (all(c("modelName", "parameters") %in% names(x))) return(as_gmm.Mclust(x))
  if (!all(fields %in% names(x))) refuse_model(x)
  as_gmm(structure(x, class = c("gmmkl", "gmm")))
}

#' @export
as_gmm.gmm <- function(x, ...) refuse_model(x, "an object of another package's class \"gmm\"")

#' @export
as_gmm.Mclust <- function(x, ...) {
  fitted <- required_fields(x, "parameters")$parameters
  required_fields(fitted, c("pro", "mean", "variance"))
  variance <- required_fields(fitted$variance, "d")
  k <- length(fitted$mean) / variance$d
  names <- colnames(x[["data"]]) %||% rownames(fitted$mean)
  # mclust names unnamed columns after the argument that held them: x1 and x2, or x if there is one.
  argument <- deparse(x[["call"]][["data"]], nlines = 1)
  if (identical(names, argument)) names <- NULL
  means <- matrix(fitted$mean, k, byrow = TRUE, dimnames = list(NULL, names))
  noise <- fitted[["Vinv"]]
  weights <- if (is.null(noise)) fitted$pro else proportions(fitted$pro[seq_len(k)])
  model <- if (variance$d == 1) {
    gmm(weights, means, variances = rep_len(variance[["sigmasq"]], k))
  } else if (isTRUE(grepl("I$", variance$modelName))) {
    gmm(weights, means, variances = unname(t(apply(variance[["sigma"]], 3, diag))))
  } else {
    gmm(weights, means, unname(variance[["sigma"]]))
  }
  # With one component, mclust writes X for a letter that makes no difference.
  model$family <- chartr("X", "V", variance$modelName)
  if (identical(names, paste0(argument, seq_len(variance$d)))) model$tentative_names <- TRUE
  if (is.null(noise)) return(model)
  model$noise <- fitted$pro[k + 1]
  sds <- component_sds(model)
  model$noise_box <- box_of_volume(rbind(x[["data"]], means - sds, means + sds), 1 / noise)
  utils::modifyList(checked_fit(model, "x"), list(tentative_names = model[["tentative_names"]]))
}

#' @export
as_gmm.summary.mclustBIC <- as_gmm.Mclust

#' @export
as_gmm.MclustDA <- function(x, ...) {
  lapply(required_fields(x, "models")$models, function(class) as_gmm.Mclust(c(class, x["call"])))
}

# The range of the rows, stretched about its centre.
box_of_volume <- function(rows, volume) {
  box <- unname(apply(rows, 2, range))
  sides <- box[2, ] - box[1, ]
  sides <- sides * exp((log(volume) - sum(log(sides))) / length(sides))
  rbind(colMeans(box) - sides / 2, colMeans(box) + sides / 2)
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
  parts <- lapply(x@components, function(component) component[[1]]@parameters)
  kind <- if (length(x@model) == 1) x@model[[1]]@name else ""
  constant <- kind == "FLXMRglm:gaussian" && all(x@model[[1]]@offset == 0) &&
    all(vapply(parts, function(part) identical(names(part[["coef"]]), "(Intercept)"), NA))
  if (constant) {
    return(gmm(x@prior, vapply(parts, `[[`, 0, "coef"), sd = vapply(parts, `[[`, 0, "sigma")))
  }
  if (!kind %in% paste("model-based", c("Gaussian clustering", "univariate Gaussian clustering"))) {
    refuse_model(x, "a flexmix fit of a regression, or of another distribution")
  }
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
  if (inherits(x, "MclustDA")) {
    refuse(label, "one model, such as an element of as_gmm() of it", x, "model")
  }
  if (!is.list(model) || !inherits(model, "gmmkl")) {
    refuse(label, "an object whose as_gmm() method returns a model", model, "model")
  }
  model
}

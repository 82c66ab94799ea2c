#' Entropy and mutual information of a mixture
#'
#' `gmm_entropy()` gives the differential entropy, the mean of -log f(x) over f. `gmm_mi()` gives
#' the mutual information between two sets of the model's variables. Both are in nats.
#'
#' Both are exact for one Gaussian, and the entropy also for components that lie far apart. The
#' entropy of one variable comes from quadrature. Otherwise they sample, as [gmm_kl()] does.
#'
#' An entropy's size depends on the units, so its `tol` is a standard error in nats. For mutual
#' information `tol` is a share of the estimate; with more than 32 components, of at least 0.1 nats.
#'
#' @param model A model, or anything that [as_gmm()] takes.
#' @param a,b Two sets of variables with none in common, by name or number. By default `b` is all
#'   the variables that are not in `a`.
#' @param ... Any of `n`, `tol`, `details`, `seed`, `threads` and `progress`, as for [gmm_kl()].
#' @return A number or, with `details = TRUE`, a data frame with the standard error and guaranteed
#'   bounds, as from [gmm_kl()]. These concern the model only, not the error of fitting it.
#' @examples
#' fit <- gmm_fit(faithful, 2)
#' gmm_entropy(fit)
#' gmm_mi(fit, "eruptions", "waiting", details = TRUE)
#' @export
gmm_entropy <- function(model, ...) .Call(C_entropy, list(model, ...))

#' @rdname gmm_entropy
#' @export
gmm_mi <- function(model, a, b = NULL, ...) .Call(C_mi, list(model, a, b = b, ...))

#' Gradient of the KL divergence
#'
#' The gradient of the true KL(f || g) in the weights, means and covariances of either model.
#'
#' A small change in the model changes KL by the sum of gradient times change, over all its numbers.
#' Covariances must stay symmetric, and weights count as divided by their sum.
#'
#' For two Gaussians the result is exact. Otherwise it rests on a fixed number of draws. With a
#' `seed`, the attribute `"kl"` is then a smooth function of the parameters, and the result is its
#' exact gradient, which is what [optim()] needs. That function is never negative, and is 0 where
#' the two densities are equal.
#'
#' @inheritParams gmm_kl
#' @param wrt The model whose parameters change: `"g"` or `"f"`.
#' @param ... Any of `seed`, `threads` and `progress`, as for [gmm_kl()], and these two. `n` is the
#'   most draws, by default 100,000, though each component gets at least 384. With `tol`, draws are
#'   added until the KL has that relative standard error, and `n` is by default 100 million. The
#'   result then jumps where their number changes, so leave `tol` out when optimising.
#' @return A list of `weights`, `means` and `covariances`, shaped like the model's. The attribute
#'   `"kl"` is the divergence, and `"se"` is a like list of the gradient's standard errors.
#' @seealso [gmm_reduce()], to find a smaller mixture that is close to a given one.
#' @examples
#' # Where should two unit normals sit, and with what weights, to be closest to f?
#' f <- gmm(c(0.5, 0.3, 0.2), c(-2, 1, 3), sd = c(1, 0.7, 1))
#' model <- function(p) gmm(c(plogis(p[1]), plogis(-p[1])), p[2:3], sd = c(1, 1))
#' at <- function(p) gmm_kl_gradient(f, model(p), seed = 1)
#' slope <- function(p) with(at(p), c(-diff(weights) * dlogis(p[1]), means))
#' best <- optim(c(0, -1, 1), function(p) attr(at(p), "kl"), slope, method = "BFGS")
#' model(best$par)
#' @export
gmm_kl_gradient <- function(f, g, wrt = "g", ...) .Call(C_kl_gradient, list(f, g, wrt = wrt, ...))

#' Entropy of a mixture
#'
#' The differential entropy, the mean of -log f(x) over f, in nats.
#'
#' It is exact for one Gaussian and for components that lie far apart, and comes from quadrature in
#' one variable. Otherwise it samples, as [gmm_kl()] does. An entropy's size depends on the units,
#' so `tol` is a standard error in nats.
#'
#' @param model A model, or anything that [as_gmm()] takes.
#' @param ... Any of `n`, `tol`, `details`, `seed`, `threads` and `progress`, as for [gmm_kl()].
#' @return A number or, with `details = TRUE`, a data frame with the standard error and guaranteed
#'   bounds, as from [gmm_kl()]. These concern the model only, not the error of fitting it.
#' @seealso [gmm_mi()]
#' @examples
#' gmm_entropy(gmm_fit(faithful, 2))
#' @export
gmm_entropy <- function(model, ...) .Call(C_entropy, list(model, ...))

#' Mutual information
#'
#' How much two sets of variables tell of each other, in nats: in the population behind some rows,
#' or in a model.
#'
#' **Rows** may have numbers, logicals, factors, text and gaps. Mixtures of
#' many sizes are fitted to random halves of them, and judged on the other halves. Dependence that
#' no fit finds is not counted, so the lower limit is surer than the upper. The p-value is that of a
#' permutation test of independence, and is at least 0.001. A row that lacks all of one set takes no
#' part, and of more than 100,000 rows a random sample is used. Rows that are in time order in
#' both sets are fitted and permuted in stretches, with a message.
#'
#' **For a model** the result is exact for one Gaussian, and otherwise sampled as in [gmm_kl()]. Its
#' error concerns the model only. A fit can be far from its data's information, so give the rows if
#' you have them.
#'
#' @param model Rows, as a data frame or a matrix; or a model, or anything that [as_gmm()] takes.
#' @param a,b Two sets of variables with none in common, by name or number. By default `b` is all
#'   the variables that are not in `a`.
#' @param ... Any of `seed`, `threads` and `progress`. For rows, also `weights` and `weight_type`,
#'   as for [gmm_fit()], `serial`, as for [gmm_test()], and the interval's `level`, by default 0.95.
#'   For a model, also `n`, `tol` and `details`, as for [gmm_kl()]; `tol` is a share of the
#'   estimate, and with more than 32 components, of at least 0.1 nats.
#' @return For rows, a data frame of one row: `estimate`, `conf.low`, `conf.high` and `p.value`. For
#'   a model, a number or, with `details = TRUE`, a data frame as from [gmm_kl()].
#' @examples
#' gmm_mi(iris, "Species", c("Sepal.Length", "Sepal.Width"))
#' gmm_mi(as.data.frame(Titanic), "Survived", "Sex", weights = "Freq", weight_type = "counts")
#' gmm_mi(gmm(c(0.7, 0.3), rbind(c(0, 0), c(3, 2)), diag(2)), 1, 2)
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

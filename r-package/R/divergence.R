#' Kullback-Leibler divergence between two mixtures
#'
#' `gmm_kl()` gives KL(f || g), the mean of log f(x) - log g(x) over f, in nats. `gmm_similarity()`
#' gives 1 / (1 + KL), a negative estimate counting as 0.
#'
#' The default method, `"auto"`, is exact where a closed form exists, and uses adaptive quadrature
#' in one dimension. Otherwise it samples until its standard error is at most `tol` times the
#' estimate. It is never negative, and never outside the guaranteed bounds.
#'
#' | Method | Gives |
#' |---|---|
#' | `"auto"` | The true value, to within `tol` |
#' | `"mc"` | Plain Monte Carlo, floored at 0 |
#' | `"va"` | The variational approximation: fast, but often far off, and can be negative |
#' | `"unscented"` | The mean of log(f/g) at 2d points of each component of f |
#' | `"gaussian"` | The KL between the two Gaussians with the mixtures' moments |
#' | `"min"` | The least KL between a component of f and one of g |
#' | `"product"` | The product-of-Gaussians approximation |
#' | `"matched"` | The matched-components approximation |
#' | `"vub"` | The variational upper bound |
#' | `"durrieu"` | The mean of Durrieu, Thiran and Kelly's two bounds |
#' | `"lower"`, `"upper"` | The tightest guaranteed bounds |
#'
#' The standard error and the bounds concern the two models only. They leave out the error of
#' fitting them, which is usually far larger: two fits of one population have a KL well above 0. To
#' compare two samples, use [gmm_compare()], whose interval counts that error.
#'
#' Do not minimise `"va"` or another approximation: its minimum can be far from that of the true KL.
#' [gmm_kl_gradient()] is made for that.
#'
#' Where both models have a collapsed component at the same place, such as a mass of zeros, both get
#' the same width there, so that the mass is compared by its shares. Any other collapsed component
#' gives a warning, since its floor decides the value.
#'
#' `gmm_kl_components()` gives the exact KL from each component of `f` to each component of `g`.
#'
#' @param f,g Models, or anything that [as_gmm()] takes. If both name their variables, these are
#'   matched by name.
#' @param method One or more of the methods below.
#' @param n The number of draws for `"mc"` (100,000 by default), and the cap on draws for `"auto"`.
#' @param tol The standard error that `"auto"` aims for, as a share of the estimate.
#' @param details Whether to return the standard error and the bounds as well.
#' @param threads The most threads to use. The default is every core, or `OMP_NUM_THREADS`.
#' @inheritParams gmm_fit
#' @param ... Any of `n`, `tol`, `details`, `seed`, `threads` and `progress`, as for `gmm_kl()`.
#' @return A number, or a named vector for several methods. With `details = TRUE`, a data frame with
#'   a row per method: `method`, `estimate`, `se`, the guaranteed bounds `lower` and `upper` on the
#'   true value, and the number of draws `n`. `gmm_kl_components()` gives a matrix with a row for
#'   each component of `f`, and a column for each of `g`.
#' @references
#' Hershey, J. R. and Olsen, P. A. (2007). Approximating the Kullback Leibler divergence between
#' Gaussian mixture models. *ICASSP*.
#'
#' Durrieu, J.-L., Thiran, J.-P. and Kelly, F. (2012). Lower and upper bounds for approximation of
#' the Kullback-Leibler divergence between Gaussian mixture models. *ICASSP*.
#' @seealso [gmm_divergence()] for other measures, [gmm_dist()] for many models, [gmm_explain()] for
#'   where two differ.
#' @examples
#' deep <- gmm_fit(quakes[quakes$depth > 300, 1:2], 3)
#' shallow <- gmm_fit(quakes[quakes$depth <= 300, 1:2], 3)
#' gmm_kl(deep, shallow)
#' gmm_kl(deep, shallow, c("auto", "mc", "va"), details = TRUE)
#' gmm_similarity(deep, shallow)
#' gmm_kl_components(deep, shallow)
#' @export
gmm_kl <- function(f, g, method = "auto", n = NULL, tol = 1e-3, details = FALSE, seed = NULL,
                   threads = NULL, progress = NULL) {
  # On small models, the full list would take a tenth of the call.
  if (nargs() == 3L - missing(method)) return(.Call(C_kl, list(f, g, method = method)))
  .Call(C_kl, list(
    f, g, method = method, n = n, tol = if (!missing(tol)) tol,
    details = if (!missing(details)) details, seed = seed, threads = threads, progress = progress
  ))
}

#' @rdname gmm_kl
#' @export
gmm_similarity <- function(f, g, method = "auto", ...) {
  .Call(C_similarity, list(f, g, method = method, ...))
}

#' @rdname gmm_kl
#' @export
gmm_kl_components <- function(f, g = f) .Call(C_kl_components, list(f, g = g))

#' @export
print.gmmkl_details <- function(x, ...) {
  NextMethod()
  writeLines(strwrap(attr(x, "note")))
  invisible(x)
}

# A part of the table is a plain data frame.
#' @export
`[.gmmkl_details` <- function(x, ...) {
  attr(x, "note") <- NULL
  class(x) <- "data.frame"
  x[...]
}

#' Other divergences between two mixtures
#'
#' | Measure | Is | Computed |
#' |---|---|---|
#' | `"kl"` | KL(f \|\| g), the only one that is not symmetric | By any method |
#' | `"jeffreys"` | KL(f \|\| g) + KL(g \|\| f) | By any method |
#' | `"js"` | The Jensen-Shannon divergence, at most log 2 | By `"auto"` or `"mc"` |
#' | `"sqrt_js"` | Its root, a metric | By `"auto"` or `"mc"` |
#' | `"tv"` | Total variation: one minus the mass that both share | By `"auto"` or `"mc"` |
#' | `"hellinger"` | The Hellinger distance, at most 1 | By `"auto"` or `"mc"` |
#' | `"bhattacharyya"` | The Bhattacharyya distance | By `"auto"` or `"mc"` |
#' | `"cs"` | The Cauchy-Schwarz divergence | Exactly |
#' | `"l2"` | The L2 distance between the densities | Exactly |
#' | `"mw2"` | The mixture Wasserstein distance | Exactly |
#'
#' `"l2"` and `"mw2"` depend on the variables' units. The others do not. Avoid `"cs"` and `"l2"`
#' in many variables, where the narrowest components decide them.
#'
#' @inheritParams gmm_kl
#' @param measure One of the measures above.
#' @param method One or more of the methods of [gmm_kl()] that the measure takes.
#' @inherit gmm_kl return
#' @examples
#' f <- gmm(c(0.6, 0.4), c(0, 2), sd = c(1, 0.7))
#' g <- gmm(1, 1, sd = 1.5)
#' gmm_divergence(f, g, "js")
#' 1 - gmm_divergence(f, g, "tv") # the overlap
#' gmm_divergence(f, g, "hellinger", details = TRUE)
#' @export
gmm_divergence <- function(f, g, measure = "kl", method = "auto", ...) {
  .Call(C_divergence, list(f, g, measure = if (!missing(measure)) measure, method = method, ...))
}

#' Which variables or components make two mixtures differ
#'
#' @inheritParams gmm_kl
#' @param by `"variable"` or `"component"`.
#' @param ... Any of `n`, `tol`, `seed`, `threads` and `progress`, as for [gmm_kl()].
#' @return A data frame. By variable, `alone` is the KL between that variable's marginals, and
#'   `given_rest` is what the variable adds to the KL of all the others. `alone_se` and
#'   `given_rest_se` are their standard errors. A variable that matters through its relation to the
#'   others is low alone and high given the rest. Neither column sums to the whole KL.
#'
#'   By component, there is a row for each component of `f`, with its `weight`, its `contribution`
#'   to KL(f || g), the `share` of the whole that this is, and the contribution's standard error
#'   `se`. Contributions are never negative, and sum to the KL. A component contributes where the
#'   models disagree in its region, whichever has more mass there. `other_weight` is the mass that
#'   `g` has in that region. A cluster that only `g` has counts towards the nearest one of `f`.
#'
#'   The errors concern the two models only. To learn whether two samples differ in a variable or a
#'   component by more than chance, use [gmm_compare()].
#' @examples
#' fits <- gmm_fit(iris[1:4], 1, by = iris$Species)
#' gmm_explain(fits$virginica, fits$versicolor)
#' gmm_explain(gmm_fit(iris[1:4], 2), fits$versicolor, by = "component")
#' @export
gmm_explain <- function(f, g, by = "variable", ...) {
  .Call(C_explain, list(f, g, by = by, ...))
}

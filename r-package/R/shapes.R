#' Find clusters of any shape
#'
#' A component is not a cluster: a skewed, curved or heavy-tailed cluster takes several. This fits
#' as many components as BIC wants, and joins neighbours unless the rows show a valley between them.
#' With `k`, their overlap decides what the valleys leave open.
#'
#' Clusters that cross each other, or that share one broad background, are not told apart.
#'
#' @param x A numeric vector, matrix or data frame with a row per observation. Values may be
#'   missing.
#' @param k The number of clusters, or `NULL` to find it.
#' @param ... Options of [gmm_fit()] for the components, such as `weights`, `noise` or `seed`. Here
#'   `prior` is at most 1 by default, and `covariance` is diagonal, factor or full.
#' @return A model for each cluster, with its number of rows as `n`. They are named by their
#'   numbers, and work as fits by group do: see [gmmkl_fits].
#' @seealso [plot.gmmkl_fits()], [gmm_dist()].
#' @examples
#' events <- quakes[c("long", "lat")]
#' zones <- gmm_clusters(events, 2)
#' zones
#' table(predict(zones, events))
#' plot(zones, events)
#' @export
gmm_clusters <- function(x, k = NULL, ...) {
  as_fits(.Call(C_clusters, fit_arguments(list(x, k = k, ...))))
}

# The variational KL of diagonal models, in the fastest plain R that we could write. Each
# -KL(a, b) is the product of a row for a and a row for b, so BLAS does most of the work. Nothing
# guards against underflow or a large offset, which favours this side.

plain_va_matrix <- function(models) {
  stack <- function(field) do.call(rbind, lapply(models, `[[`, field))
  means <- stack("means")
  variances <- stack("covariances")
  weights <- t(stack("weights"))
  k <- nrow(weights)
  log_dets <- rowSums(log(variances))
  from <- cbind(variances + means^2, means, log_dets, 1)
  to <- rbind(t(-0.5 / variances), t(means / variances), 0.5,
              0.5 * (ncol(means) - log_dets - rowSums(means^2 / variances)))
  blends <- vapply(seq_along(models), function(j) {
    sums <- exp(from %*% to[, (j - 1) * k + seq_len(k)]) %*% weights[, j]
    .colSums(c(weights) * log(c(sums)), k, length(models))
  }, numeric(length(models)))
  diag(blends) - blends
}

plain_va <- function(f, g) {
  # Plain lists, since `$` on a classed one looks for a method.
  f <- unclass(f)
  g <- unclass(g)
  k <- length(f$weights)
  d <- ncol(f$means)
  blend <- function(other) {
    a <- rep.int(seq_len(k), length(other$weights))
    b <- rep(seq_along(other$weights), each = k)
    own <- f$covariances[a, ]
    theirs <- other$covariances[b, ]
    terms <- log(own / theirs) + 1 - (own + (f$means[a, ] - other$means[b, ])^2) / theirs
    .rowSums(other$weights[b] * exp(0.5 * .rowSums(terms, length(a), d)), k, length(a) / k)
  }
  sum(f$weights * log(blend(f) / blend(g)))
}

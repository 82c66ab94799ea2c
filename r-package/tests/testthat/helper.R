# An error of the package's class `kind`, whose message holds each of the pieces of text in `...`.
expect_refusal <- function(code, kind, ...) {
  error <- testthat::expect_error(code, class = paste0("gmmkl_error_", kind))
  for (text in c(...)) testthat::expect_match(conditionMessage(error), text, fixed = TRUE)
  invisible(error)
}

expect_near <- function(got, want, within) {
  testthat::expect_length(got, length(want))
  testthat::expect_lte(max(abs(as.vector(got) - as.vector(want)) - within), 0)
}

random_model <- function(k, d, diagonal = FALSE, names = NULL) {
  means <- matrix(rnorm(k * d, sd = 2), k, dimnames = list(NULL, names))
  weights <- proportions(runif(k, 0.5, 1))
  if (diagonal) return(gmm(weights, means, variances = matrix(runif(k * d, 0.3, 2), k)))
  covariances <- replicate(k, crossprod(matrix(rnorm(d * (d + 3)), ncol = d)) / d, simplify = FALSE)
  gmm(weights, means, covariances)
}

# Each component's weighted density at each row, by the textbook formula.
plain_terms <- function(x, model) {
  x <- as.matrix(x)
  sapply(seq_along(model$weights), function(i) {
    full <- model$covariance_type == "full"
    spread <- model$covariances
    sigma <- if (full) as.matrix(spread[, , i]) else diag(spread[i, ], ncol(x))
    distance <- mahalanobis(x, model$means[i, ], sigma)
    unname(model$weights[i] * exp(-distance / 2) / sqrt(det(2 * pi * sigma)))
  })
}

plain_density <- function(x, model) rowSums(plain_terms(x, model))

plain_em_step <- function(x, model) {
  shares <- proportions(plain_terms(x, model), 1)
  moments <- apply(shares, 2, cov.wt, x = x, method = "ML")
  means <- do.call(rbind, lapply(moments, `[[`, "center"))
  gmm(colMeans(shares), means, lapply(moments, `[[`, "cov"))
}

# Round clusters about the rows of `centres`, with the source of each row.
blobs <- function(sizes, centres, sd = 1) {
  centres <- as.matrix(centres)
  source <- sample(rep(seq_along(sizes), sizes))
  noise <- matrix(rnorm(length(source) * ncol(centres)), ncol = ncol(centres))
  list(x = centres[source, , drop = FALSE] + noise * rep_len(sd, length(sizes))[source],
       source = source)
}

# Each true cluster has a component of its own, and these hold nearly all of its rows.
expect_recovered <- function(fit, x, source, share = 0.97) {
  counts <- table(source, predict(fit, x)[seq_along(source)])
  testthat::expect_equal(anyDuplicated(apply(counts, 1, which.max)), 0)
  testthat::expect_gte(sum(apply(counts, 1, max)) / length(source), share)
}

gvhd <- function() {
  testthat::skip_if_not_installed("mclust")
  samples <- new.env()
  utils::data("GvHD", package = "mclust", envir = samples)
  list(positive = samples$GvHD.pos, control = samples$GvHD.control)
}

local_cluster <- function(size, envir = parent.frame()) {
  cl <- parallel::makeCluster(size)
  withr::defer(envir = envir, for (i in seq_along(cl)) {
    tryCatch(parallel::stopCluster(cl[i]), error = function(e) try(close(cl[[i]]$con), TRUE))
  })
  cl
}

# Chunks that hand out the elements of a list, and carry nothing else to a worker.
list_chunks <- function(pieces, ...) {
  read <- function(key) pieces[[key]]
  environment(read) <- list2env(list(pieces = pieces), parent = baseenv())
  gmm_chunks(if (is.null(names(pieces))) seq_along(pieces) else names(pieces), read, ...)
}

# Another R with the package attached, which ends with the calling test.
local_session <- function(envir = parent.frame()) {
  testthat::skip_on_cran()
  testthat::skip_on_os("windows")
  testthat::skip_if_not_installed("callr")
  session <- callr::r_session$new(wait_timeout = 30000)
  withr::defer(session$close(), envir = envir)
  session$run(function() library(gmmkl))
  session
}

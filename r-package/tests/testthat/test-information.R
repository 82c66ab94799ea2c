test_that("entropy and mutual information have their closed forms", {
  model <- gmm(1, c(x = 0, y = 0, z = 0), rbind(c(1, 0.6, 0), c(0.6, 1, 0), c(0, 0, 4)))
  expect_equal(gmm_entropy(model), 1.5 * log(2 * pi * exp(1)) + log(1.6))
  expect_equal(gmm_mi(model, "x", "y"), -log(0.8))
  expect_equal(gmm_mi(model, c("y", "z"), details = TRUE)$upper, -log(0.8))
  expect_refusal(gmm_mi(model, "x", "w"), "mismatch", "\"w\"")
})

test_that("components are compared one by one", {
  f <- gmm(c(0.5, 0.5), c(0, 3), c(1, 1))
  expect_equal(gmm_kl_components(f, gmm(1, 1, 1)), cbind(c(0.5, 2)))
})

test_that("a gradient is shaped like its own model", {
  f <- gmm(c(0.5, 0.5), cbind(a = c(0, 2), b = 0), diag(2))
  g <- gmm(1, c(b = 1, a = 0), variances = cbind(1, 2))
  slope <- gmm_kl_gradient(f, g, seed = 1)
  expect_equal(slope$means, cbind(b = 1, a = -0.5), tolerance = 0.01)
  expect_equal(lapply(attr(slope, "se"), dim), lapply(unclass(g)[names(slope)], dim))
  expect_equal(dim(gmm_kl_gradient(f, g, "f")$covariances), c(2, 2, 2))
})

test_that("optim finds the model that minimises KL", {
  f <- gmm(c(0.25, 0.75), rbind(c(-1, 0), c(2, 1)), variances = rbind(c(1, 2), c(0.5, 1)))
  model <- function(p) {
    gmm(plogis(c(p[1], -p[1])), matrix(p[2:5], 2), variances = matrix(exp(p[6:9]), 2))
  }
  at <- function(p) gmm_kl_gradient(f, model(p), seed = 1, n = 1e4)
  slope <- function(p) {
    with(at(p), c(-diff(weights) * dlogis(p[1]), means, covariances * exp(p[6:9])))
  }
  start <- c(0, -2, 1, 1, 0, rep(0, 4))
  want <- c(-log(3), f$means, log(f$covariances))
  own <- optim(start, function(p) attr(at(p), "kl"), slope, method = "BFGS")
  expect_near(own$par, want, 1e-4)
  kl <- function(p) gmm_kl(f, model(p), seed = 1, tol = 0.01)
  by_kl <- optim(start, kl, slope, method = "BFGS")
  expect_near(by_kl$par, want, 1e-3)
})

test_that("two samples with a mass of zeros differ by its shares", {
  fit <- function(zeros, n) suppressWarnings(gmm_fit(c(rep(0, zeros), 8 + qnorm(ppoints(n))), 2))
  kl <- expect_silent(gmm_kl(fit(300, 700), fit(20, 180)))
  expect_near(kl, 0.3 * log(3) + 0.7 * log(7 / 9), 0.002)
})

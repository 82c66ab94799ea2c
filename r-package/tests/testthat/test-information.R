test_that("a table of counts gives the information of its shares, and Pearson's verdict", {
  counts <- margin.table(HairEyeColor, 1:2)
  shares <- counts / sum(counts)
  table <- as.data.frame(HairEyeColor)
  mi <- function(b) gmm_mi(table, "Eye", b, weights = "Freq", weight_type = "counts", seed = 1)
  hair <- mi("Hair")
  expect_named(hair, c("estimate", "conf.low", "conf.high", "p.value"))
  expect_near(hair$estimate, sum(shares * log(shares / outer(rowSums(shares), colSums(shares)))),
              0.02)
  expect_equal(hair$p.value, 0.001)
  expect_gt(mi("Sex")$p.value, 0.3)
})

test_that("sampling weights undo the dependence that the sampling made", {
  set.seed(1)
  rows <- matrix(rnorm(4000), ncol = 2)
  chance <- ifelse(rows[, 1] * rows[, 2] > 0, 0.9, 0.3)
  kept <- runif(2000) < chance
  expect_gt(gmm_mi(rows[kept, ], 1)$conf.low, 0.04)
  weighted <- gmm_mi(rows[kept, ], 1, weights = 1 / chance[kept], weight_type = "sampling")
  expect_lt(weighted$estimate, 0.01)
  expect_equal(weighted$conf.low, 0)
})

test_that("an identifier takes part only if it is asked for", {
  rows <- data.frame(id = 1:150, iris[c("Species", "Sepal.Width")])
  expect_message(without <- gmm_mi(rows, "Species", seed = 1), "identifiers")
  expect_lt(without$estimate, 0.4)
  expect_gt(gmm_mi(rows, "Species", "id", seed = 1)$estimate, 0.9)
})

test_that("rows and models refuse each other's options, and a model's details point to rows", {
  model <- gmm(1, c(0, 0), diag(2))
  expect_refusal(gmm_mi(iris, 1, tol = 0.1), "argument", "for a model")
  expect_refusal(gmm_mi(model, 1, level = 0.9), "argument", "for rows")
  expect_refusal(gmm_mi(iris[1:9, ], 1), "data", "at least 10 rows")
  expect_match(attr(gmm_mi(model, 1, details = TRUE), "note"), "models only.*rows to .*gmm_mi")
})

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

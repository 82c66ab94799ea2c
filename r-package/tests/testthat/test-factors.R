factor_rows <- function(n, d, q, shift = 0) {
  matrix(rnorm(n * q), n) %*% matrix(rnorm(q * d), q) + matrix(rnorm(n * d, shift, 0.7), n)
}

test_that("one component is the factor analysis of stats", {
  x <- as.matrix(mtcars[c(1, 3:7)])
  fit <- gmm_fit(x, 1, factors = 2, resolution = 0)
  theirs <- factanal(x, 2)
  expect_equal(unname(cov2cor(fit$covariances[, , 1])),
               unname(tcrossprod(theirs$loadings) + diag(theirs$uniquenesses)), tolerance = 1e-4)
  expect_equal(fit[c("family", "code", "factors", "df")],
               list(family = "factor", code = "VVF", factors = 2, df = 6 + 17))
})

test_that("the default finds the clusters and the factors of wide rows", {
  set.seed(1)
  x <- rbind(factor_rows(150, 13, 2), factor_rows(100, 13, 2, 2))
  fit <- gmm_fit(x, 1:3)
  expect_equal(c(length(fit$weights), fit$factors), c(2, 2))
  expect_equal(gmm_fit(x, start = fit)$loglik, fit$loglik)
  expect_equal(gmm_fit(x * rep(10^(-6:6), each = 250), 2, "factor")$loglik, fit$loglik)
  write_gmm(fit, path <- withr::local_tempfile())
  expect_equal(read_gmm(path)$factors, 2)
  expect_equal(jsonlite::read_json(path)$version, 1)
})

test_that("factors work with counts, gaps, pieces and standard errors", {
  set.seed(2)
  x <- replace(factor_rows(300, 5, 1), sample(1500, 100), NA)
  fit <- function(...) gmm_fit(..., k = 1, factors = 1, resolution = 0)
  whole <- fit(x)
  pieces <- gmm_chunks(1:3, function(i) x[100 * (i - 1) + 1:100, ])
  expect_equal(fit(pieces)$loglik, whole$loglik)
  counts <- rep(1:2, 150)
  expect_equal(fit(x, weights = counts, weight_type = "counts")$loglik,
               fit(x[rep(1:300, counts), ])$loglik)
  resampled <- replicate(150, coef(fit(x[sample(300, replace = TRUE), ], start = whole)))
  errors <- sqrt(diag(vcov(whole, data = x)))
  expect_lt(max(abs(errors / apply(resampled, 1, sd) - 1)[-1]), 0.25)
})

test_that("impossible factors are refused", {
  expect_error(gmm_fit(faithful, 1, "factor"), "at most 0 factors", class = "gmmkl_error")
  expect_error(gmm_fit(iris[1:4], 1, "full", factors = 1), "needs", class = "gmmkl_error")
})

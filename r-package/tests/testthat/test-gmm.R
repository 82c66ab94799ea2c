test_that("every way to give a spread describes the same density", {
  means <- cbind(a = c(0, 3, 1), b = c(1, -1, 4))
  variances <- cbind(c(1, 4, 2), c(9, 0.25, 3))
  matrices <- lapply(1:3, function(i) diag(variances[i, ]))
  weights <- c(0.2, 0.5, 0.3)
  x <- cbind(-2:2, 3:-1)
  want <- sapply(1:5, function(row) {
    sum(weights * dnorm(x[row, 1], means[, 1], sqrt(variances[, 1])) *
          dnorm(x[row, 2], means[, 2], sqrt(variances[, 2])))
  })
  models <- list(
    gmm(weights, means, variances = variances), gmm(weights, means, sd = sqrt(variances)),
    gmm(weights, means, matrices), gmm(weights, as.data.frame(means), simplify2array(matrices))
  )
  for (model in models) {
    expect_s3_class(model, c("gmmkl", "gmm"), exact = TRUE)
    expect_identical(model$means, means)
    expect_equal(dgmm(x, model), want)
  }
  expect_equal(dim(models[[1]]$covariances), c(3, 2))
  expect_equal(dim(gmm(weights, means, diag(2))$covariances), c(2, 2, 3))
})

test_that("a spread's names put it in the order of the means", {
  model <- gmm(1, colMeans(faithful), cov(faithful[2:1]))
  expect_equal(model$covariances[, , 1], cov(faithful))
  expect_equal(gmm(1, c(a = 0, b = 0), sd = c(b = 2, a = 3))$covariances, cbind(a = 9, b = 4))
  expect_null(colnames(gmm(c(0.5, 0.5), c(low = 0, high = 1), 1:2)$means))
})

test_that("typed weights are rescaled, and exact ones are left alone", {
  expect_equal(gmm(rep(0.333, 3), 1:3, 1:3)$weights, rep(1 / 3, 3))
  expect_identical(gmm(c(0.1, 0.2, 0.7, 0), 1:4, 1:4)$weights, c(0.1, 0.2, 0.7, 0))
})

test_that("bad parameters are named", {
  expect_refusal(gmm(c(0.5, 0.6), 1:2, 1:2), "model", "weights", "1.1")
  expect_refusal(gmm(c(0.5, 0.5), c(1, NA), 1:2), "model", "component 2")
  expect_refusal(gmm(c(0.5, 0.5), diag(2), list(diag(2), matrix(c(1, 2, 2, 1), 2))), "model",
                 "component 2", "positive definite")
  expect_refusal(gmm(c(0.5, 0.5), diag(2), list(diag(2), diag(3))), "model", "covariances[[2]]")
  expect_refusal(gmm(1, 0), "argument", "exactly one")
  expect_refusal(gmm(1, 0, 1, sd = 1), "argument", "exactly one")
})

test_that("a model edited by hand is checked where it is used", {
  model <- gmm(c(0.5, 0.5), diag(2), diag(2))
  edit <- function(...) utils::modifyList(model, list(...))
  expect_refusal(gmm_kl(model, edit(weights = c(1, 1))), "model", "\"g\"", "weights")
  expect_refusal(dgmm(1:2, edit(means = NULL)), "model", "\"model\"", "means")
  expect_refusal(rgmm(1, edit(covariance_type = "round")), "model", "covariance_type", "round")
  expect_equal(gmm_kl(edit(means = diag(2) + 1), model, "gaussian"), 1)
})

test_that("conditions show the user's call, and keep the user's text as text", {
  error <- expect_refusal(gmm_kl(gmm(1, 0, 1), gmm(2, 0, 1)), "model")
  expect_identical(conditionCall(error), quote(gmm(2, 0, 1)))
  error <- expect_refusal(gmm_dist(list(gmm(1, 0, 1), "b")), "model", "x[[2]]")
  expect_identical(conditionCall(error)[[1]], quote(gmm_dist))
  expect_refusal(gmm_fit(data.frame(a = 1:9, "%s%n" = "z", check.names = FALSE), 1), "data", "%s%n")
  expect_refusal(gmm_kl(quote(stop("evaluated")), gmm(1, 0, 1)), "model", "language")
})

test_that("names match across encodings", {
  utf8 <- c("caf\u00e9", "\u00b5")
  model <- gmm(1, setNames(c(0, 5), utf8), diag(2))
  latin <- gmm(1, setNames(c(5, 0), iconv(rev(utf8), "UTF-8", "latin1")), diag(2))
  expect_equal(gmm_kl(model, latin), 0)
  expect_identical(colnames(latin$means), rev(utf8))
})

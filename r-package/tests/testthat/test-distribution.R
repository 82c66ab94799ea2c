test_that("densities and posteriors follow the formula", {
  set.seed(1)
  for (shape in list(c(1, 1), c(3, 1), c(1, 4), c(5, 3), c(2, 9))) {
    for (diagonal in c(FALSE, TRUE)) {
      model <- random_model(shape[1], shape[2], diagonal)
      x <- rgmm(37, model)
      terms <- plain_terms(x, model)
      expect_equal(dgmm(x, model, log = TRUE), log(rowSums(terms)))
      expect_equal(predict(model, x, "density"), rowSums(terms))
      expect_equal(predict(model, x, "posterior"), terms / rowSums(terms))
      expect_identical(predict(model, x), max.col(terms, "first"))
    }
  }
})

test_that("data are taken in all their usual forms", {
  set.seed(2)
  model <- random_model(2, 2, names = c("a", "b"))
  x <- cbind(a = c(1, 0, 1), b = c(2, -1, 3))
  want <- plain_density(x, model)
  frame <- data.frame(id = "z", b = c(2L, -1L, 3L), when = Sys.Date(), a = c(TRUE, FALSE, TRUE))
  expect_equal(dgmm(frame, model), want)
  frame$a <- I(x[, "a", drop = FALSE])
  expect_equal(dgmm(frame, model), want)
  expect_equal(dgmm(ts(x), model), want)
  expect_equal(dgmm(c(b = 2, a = 1), model), want[1])
  expect_equal(dgmm(x[0, ], model), numeric())
  expect_equal(dgmm(c(NA, 2L), model), dgmm(2, gmm_marginal(model, "b")))
  expect_refusal(dgmm(transform(frame, b = factor(b)), model), "data", "\"b\"", "factor")
  expect_refusal(dgmm(transform(frame, b = when), model), "data", "Date")
  expect_refusal(dgmm(frame["a"], model), "mismatch", "\"b\"")
  expect_refusal(dgmm(x, model, log = NA), "argument", "\"log\"")
})

test_that("64-bit integers are read as their values", {
  bytes <- writeBin(c(3L, 0L, -2L, -1L), raw(), endian = "little")
  big <- structure(readBin(bytes, "double", 2, endian = "little"), class = "integer64")
  expect_equal(dgmm(big, gmm(1, 0, 1)), dnorm(c(3, -2)))
})

test_that("draws have the model's moments and labels", {
  set.seed(3)
  model <- random_model(3, 2, names = c("u", "v"))
  x <- rgmm(60000, model, labels = TRUE)
  source <- attr(x, "component")
  expect_identical(colnames(x), c("u", "v"))
  expect_near(tabulate(source) / 60000, model$weights, 0.01)
  expect_near(colMeans(x[source == 2, ]), model$means[2, ], 0.06)
  expect_equal(cov(x[source == 3, ]), model$covariances[, , 3], tolerance = 0.05)
  expect_equal(dim(rgmm(0, model)), c(0, 2))
  expect_refusal(rgmm(1e11, model), "limit")
})

test_that("R's generator governs draws, and a seed leaves it alone", {
  model <- gmm(1, 0, 1)
  expect_identical(withr::with_seed(1, rgmm(5, model)), withr::with_seed(1, rgmm(5, model)))
  expect_false(identical(rgmm(5, model), rgmm(5, model)))
  before <- .Random.seed
  expect_identical(rgmm(1e5, model, seed = 4, threads = 1), rgmm(1e5, model, seed = 4, threads = 2))
  expect_identical(.Random.seed, before)
})

test_that("an error in R's generator comes through", {
  withr::local_preserve_seed()
  assign(".Random.seed", c(10403L, 1L, 2L), globalenv())
  expect_error(rgmm(1, gmm(1, 0, 1)), "Random.seed")
  rm(".Random.seed", envir = globalenv())
})

test_that("probabilities and quantiles hold in both tails", {
  model <- gmm(c(0.7, 0.3), c(0, 4), sd = c(1, 0.5))
  q <- c(low = -30, middle = 1, high = 25)
  for (lower in c(TRUE, FALSE)) {
    want <- 0.7 * pnorm(q, 0, 1, lower) + 0.3 * pnorm(q, 4, 0.5, lower)
    expect_equal(log(pgmm(q, model, lower)), log(want))
    expect_equal(qgmm(want[want < 1], model, lower), q[want < 1])
  }
  expect_equal(qgmm(matrix(c(0, 1, NA, 0.5), 2), gmm(1, 3, 1)), matrix(c(-Inf, Inf, NA, 3), 2))
  expect_error(pgmm(0, gmm(1, 1:2, diag(2))), class = "gmmkl_error")
})

test_that("marginals, conditionals and reductions follow their formulas", {
  set.seed(4)
  model <- random_model(4, 3, names = c("a", "b", "c"))
  expect_equal(gmm_marginal(model, c("c", "a"))$covariances, model$covariances[c(3, 1), c(3, 1), ])
  expect_identical(gmm_marginal(model, -2), gmm_marginal(model, c(1, 3)))
  expect_identical(gmm_marginal(model, c(TRUE, FALSE, TRUE)), gmm_marginal(model, c(1, 3)))
  expect_refusal(gmm_marginal(model, TRUE), "argument", "3 logical values")
  expect_refusal(gmm_marginal(model, -4), "argument", "-4")
  point <- cbind(a = c(1, 2), b = -1, c = c(0.5, 0))
  want <- plain_density(point, model) / plain_density(point[, 2], gmm_marginal(model, 2))
  for (given in list(c(b = -1), list(b = -1), data.frame(b = -1L), cbind(b = -1), c(NA, -1, NA))) {
    expect_equal(dgmm(point, gmm_conditional(model, given)), want)
  }
  small <- gmm_reduce(model, 2)
  expect_length(small$weights, 2)
  expect_equal(small$weights %*% small$means, model$weights %*% model$means)
  expect_error(gmm_conditional(model, c(z = 1)), "\"z\"", class = "gmmkl_error")
  expect_refusal(gmm_conditional(model, 1), "argument", "\"given\"")
})

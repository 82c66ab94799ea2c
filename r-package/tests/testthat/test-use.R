set.seed(1)
model <- random_model(3, 3, names = c("a", "b", "c"))
noisy <- gmm(1, 0, 1, noise = 0.2, noise_box = c(-5, 5))

test_that("NA in a conditional means that a variable is not given", {
  want <- gmm_conditional(model, c(b = 1))
  row <- data.frame(id = "x", c = NA, b = 1L, a = NA_real_)
  for (given in list(c(a = NA, b = 1), list(c = NA, b = 1), row, row[2:3], cbind(NA, 1, NA))) {
    expect_identical(gmm_conditional(model, given), want)
  }
  expect_identical(gmm_conditional(model, c(a = NA)), model)
  expect_refusal(gmm_conditional(model, rbind(row, row)), "argument", "2 rows", "gmm_impute")
  expect_refusal(gmm_conditional(model, list(a = 1, b = "x")), "argument", "given$b")
  expect_refusal(gmm_conditional(model, data.frame(a = 1, bb = 2)), "mismatch", "\"bb\"")
})

test_that("missing values come back as dnorm() gives them", {
  for (x in list(NA, NA_integer_, c(NA, NaN))) {
    expect_identical(is.nan(dgmm(x, noisy)), is.nan(dnorm(x)))
    expect_identical(is.nan(predict(noisy, x, "p.value")), is.nan(dnorm(x)))
    expect_true(all(is.na(dgmm(x, noisy, log = TRUE))))
  }
})

test_that("the seed attribute repeats a simulation", {
  withr::local_preserve_seed()
  rm(".Random.seed", envir = globalenv())
  rows <- simulate(model, 3)
  assign(".Random.seed", attr(rows, "seed"), globalenv())
  expect_identical(simulate(model, 3), rows)
  rows <- simulate(model, 3, seed = 7)
  expect_identical(attr(rows, "seed"), structure(7, kind = as.list(RNGkind())))
  expect_identical(simulate(model, 3, seed = attr(rows, "seed")), rows)
  expect_refusal(simulate(model, 3, newdata = 1), "argument", "\"newdata\"")
})

test_that("noise is class 0, and the last column of a posterior", {
  expect_identical(predict(noisy, c(0, 50)), 1:0)
  share <- 0.02 / (0.02 + 0.8 * dnorm(1))
  expect_equal(predict(noisy, 1, "posterior"), cbind(`1` = 1 - share, `0` = share))
  expect_equal(predict(noisy, 2, "p.value"), 1.6 * pnorm(-2) + 0.2 * 0.6, tolerance = 1e-3)
  expect_setequal(attr(rgmm(100, noisy, labels = TRUE, seed = 1), "component"), 0:1)
  expect_identical(gmm_reduce(noisy, 1)$noise, 0.2)
})

test_that("distances and p-values of one Gaussian are the classical ones", {
  one <- gmm_moments(model)
  x <- 3 * rgmm(20, model, seed = 1)
  distances <- mahalanobis(x, c(one$means), one$covariances[, , 1])
  expect_equal(c(predict(one, x, "mahalanobis")), distances)
  expect_equal(log(predict(one, x, "p.value")), pchisq(distances, 3, 0, FALSE, TRUE))
})

test_that("p-values are uniform for each pattern of gaps, and depend on no other row", {
  x <- rgmm(3000, model, seed = 2)
  x[1:1000, 1] <- x[501:1500, 3] <- NA
  p <- predict(model, x, "p.value")
  for (part in split(p, paste(is.na(x[, 1]), is.na(x[, 3])))) {
    expect_gt(ks.test(part, "punif")$p.value, 0.001)
  }
  expect_equal(predict(model, x[c(2000, 1), 3:1], "p.value"), p[c(2000, 1)])
})

test_that("imputation keeps the form of the data", {
  rest <- gmm_conditional(model, c(b = 2))
  want <- c(rest$weights %*% rest$means)
  frame <- data.frame(c = c(NA, 5L), id = c(NA, "y"), b = 2:3, a = NA, row.names = c("p", "q"))
  filled <- gmm_impute(model, frame)
  expect_identical(filled[2:3], frame[2:3])
  expect_equal(c(filled$a[1], filled$c), c(want, 5))
  expect_equal(gmm_impute(model, as.matrix(frame[-2])), as.matrix(filled[-2]))
  expect_equal(gmm_impute(model, c(c = NA, b = 2, a = NA)), c(c = want[2], b = 2, a = want[1]))
  expect_equal(gmm_impute(gmm(1, 3, 1), ts(c(1, NA), 1990)), ts(c(1, 3), 1990))
  expect_identical(gmm_impute(model, frame[0, ]), frame[0, ])
  draws <- gmm_impute(model, frame, draws = 2, seed = 1)
  expect_identical(c(draws[[1]] != draws[[2]])[-(3:4)], c(is.na(frame))[-(3:4)])
  expect_identical(gmm_impute(model, frame, draws = 1, seed = 1), draws[1])
})

test_that("cuts separate the classes", {
  line <- gmm(c(0.2, 0.5, 0.3), c(9, 0, 4), c(2, 1, 0.5))
  cuts <- gmm_cuts(line)
  expect_named(cuts, c("2|3", "3|1"))
  x <- seq(-2, 12, 0.01)
  expect_identical(c(2L, 3L, 1L)[findInterval(x, cuts) + 1], predict(line, x))
  expect_length(gmm_cuts(noisy), 0)
  expect_warning(gmm_cuts(gmm(c(0.7, 0.3), c(0, 0), c(1, 9))), "component 2")
})

test_that("the names of a map decide, whatever their order", {
  map <- rbind(u = c(a = 1, b = 2, c = 0), v = c(0, 1, 3))
  noise <- matrix(c(2, 1, 1, 3), 2, dimnames = list(c("u", "v"), c("u", "v")))
  mapped <- gmm_affine(model, map, 1:2, noise)
  expect_equal(mapped$means, sweep(model$means %*% t(map), 2, 1:2, "+"))
  expect_identical(gmm_affine(model, map[, 3:1], c(v = 2, u = 1), noise[2:1, 2:1]), mapped)
  expect_identical(gmm_update(model, c(v = 2, u = 1), map[, 3:1], c(v = 3, u = 2)),
                   gmm_update(model, 1:2, unname(map), diag(2:3)))
  expect_identical(colnames(gmm_affine(model, 2)$means), c("a", "b", "c"))
  expect_null(colnames(gmm_affine(model, diag(3)[3:1, ])$means))
  expect_identical(gmm_update(model, c(c = 1, b = 2, a = 3), diag(3)[3:1, ], 1),
                   gmm_update(model, 1:3, diag(3)[3:1, ], 1))
  expect_identical(gmm_update(model, c(c = 1, b = 2, a = 3), 1, 1), gmm_update(model, 3:1, 1, 1))
  reversed <- gmm_marginal(model, 3:1)
  expect_equal(gmm_product(model, reversed), gmm_product(model, model))
  expect_equal(gmm_mix(list(p = model, q = reversed), c(q = 3, p = 1)),
               gmm_mix(list(model, model), c(1, 3)))
  expect_refusal(gmm_affine(model, cbind(a = 1, b = 1, z = 1)), "mismatch", "\"c\"")
  expect_refusal(gmm_mix(model), "argument", "list of models")
})

test_that("a reduction says where each component went", {
  big <- gmm(c(0.3, 0.001, 0.299, 0.4), c(0, 50, 9, 1), rep(1, 4))
  for (method in c("merge", "kl")) {
    expect_identical(attr(gmm_reduce(big, 2, method, prune = 0.01), "map"), c(1L, NA, 2L, 1L))
  }
  expect_identical(gmm_reduce(big, Inf), structure(big, map = 1:4))
})

test_that("merging by distance starts from the heaviest, and goes by the lighter's covariance", {
  row <- gmm(c(0.2, 0.5, 0.2, 0.1), c(0, 1.5, 3.6, 9), sd = c(1, 0.1, 1, 4))
  merged <- gmm_reduce(row, within = 2)
  expect_identical(attr(merged, "map"), c(1L, 1L, 2L, 1L))
  expect_equal(gmm_moments(merged), gmm_moments(row))
  expect_length(gmm_reduce(row, 1, within = 2)$weights, 1)
  expect_refusal(gmm_reduce(row), "argument", "within")
})

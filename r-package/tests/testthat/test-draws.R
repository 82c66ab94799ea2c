drawn <- function(model, x, column, ...) {
  sapply(gmm_impute(model, x, ...), function(rows) rows[is.na(x[, column]), column])
}

test_that("a fit draws observed values, and keeps the mean of a skewed column", {
  set.seed(1)
  x <- cbind(a = rnorm(2000), flag = runif(2000) < 0.03, skewed = rlnorm(2000))
  x[1:500, "flag"] <- x[300:900, "skewed"] <- NA
  fit <- gmm_fit(x, 1)
  for (column in c("flag", "skewed")) {
    values <- drawn(fit, x, column, draws = 20)
    expect_true(all(values %in% x[, column]))
    expect_equal(mean(values) / mean(x[, column], na.rm = TRUE), 1, tolerance = 0.08)
  }
})

test_that("draws in the fitted rows vary at least as the posterior of a regression does", {
  set.seed(2)
  x <- cbind(a = rnorm(400), b = rnorm(400))
  x[runif(400) < plogis(3 * x[, "a"]), "b"] <- NA
  gaps <- is.na(x[, "b"])
  line <- predict(lm(b ~ a, data.frame(x)), data.frame(a = mean(x[gaps, "a"])), se.fit = TRUE)
  wanted <- sqrt(line$se.fit^2 + line$residual.scale^2 / sum(gaps))
  ratio <- sd(colMeans(drawn(gmm_fit(x, 1), x, "b", draws = 400))) / wanted
  expect_true(ratio > 1 && ratio < 2)
})

test_that("weighted rows are known by their weights", {
  x <- airquality[1:4]
  weights <- rep(1:3, 51)
  fit <- gmm_fit(x, 2, weights = weights, weight_type = "sampling", seed = 1)
  expect_warning(gmm_impute(fit, x, 2), "take the model as known")
  expect_no_warning(expect_gt(min(drawn(fit, x, "Ozone", draws = 5, weights = weights)), 0))
})

test_that("rows are known as fitted when only empty ones have gaps", {
  x <- cbind(c(1:20, NA))
  expect_true(all(drawn(gmm_fit(x, 1), x, 1, draws = 9) %in% 1:20))
})

test_that("a few new rows get the model's own draws", {
  values <- drawn(gmm_fit(faithful, 2), cbind(eruptions = 2:3, waiting = c(50, NA)), 2, draws = 9)
  expect_length(unique(values), 9)
})

test_that("covariances are those of each row's conditional distribution", {
  x <- rbind(c(1, NA, NA), c(NA, 2, NA), c(1, 2, 3))
  means <- rbind(c(0, 0, 0), c(2, 1, 3))
  for (model in list(gmm(c(0.4, 0.6), means, diag(0.5, 3) + 0.5),
                     gmm(c(0.4, 0.6), means, variances = means + 1))) {
    spread <- attr(gmm_impute(model, x, covariances = TRUE), "covariances")
    for (i in 1:3) {
      wanted <- matrix(0, 3, 3)
      gaps <- is.na(x[i, ])
      if (any(gaps)) wanted[gaps, gaps] <- gmm_moments(gmm_conditional(model, x[i, ]))$covariances
      expect_equal(spread[, , i], wanted)
    }
  }
  expect_error(gmm_impute(model, x, 2, covariances = TRUE), "conditional means")
})

test_that("draws of a flag follow its curve where one Gaussian has a line", {
  set.seed(1)
  x <- rnorm(4000)
  y <- rbinom(4000, 1, plogis(2 * x - 2))
  rows <- data.frame(x, y = replace(y, runif(4000) < plogis(1.5 * x - 0.5), NA))
  drawn <- gmm_impute(gmm_fit(rows, 1), rows, draws = 10, seed = 1)
  expect_lt(abs(mean(sapply(drawn, function(one) mean(one$y))) - mean(y)), 0.02)
})

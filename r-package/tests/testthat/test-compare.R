shifted <- function(n, by) matrix(rnorm(n * length(by)), n) + rep(by, each = n)

test_that("a shift is measured, named and reported", {
  set.seed(1)
  before <- setNames(data.frame(shifted(300, c(0, 0))), c("still", "%s moved"))
  after <- setNames(data.frame(shifted(400, c(0, 1))), names(before))
  result <- gmm_compare(after, before[2:1], seed = 1)
  overlap <- integrate(function(ratio) dnorm(ratio, 0.5) * log1p(exp(-ratio)), -9, 9)$value
  truth <- c(0.5, 0.5, 1, log(2) - overlap, 2 * pnorm(0.5) - 1)
  expect_true(all(result$estimates$conf.low < truth & truth < result$estimates$conf.high))
  expect_equal(result$variables$p.adjusted <= 0.05, c(FALSE, TRUE))
  expect_near(result$variables$estimate, c(0, 0.5), c(0.03, 0.15))
  expect_equal(result$p.value, gmm_test(after, before, seed = 1)$p.value)
  expect_equal(result$points$y, as.matrix(before))
  expect_equal(tidy(result)$term, c("kl", "kl_reverse", "jeffreys", "js", "tv"))
  expect_equal(tidy(result, "components")$share_x, result$fits$x$weights)
  expect_equal(glance(result)$kl_reverse, result$estimates[2, 1])
  expect_output(print(result), "x: after \\(400 rows\\).*1 of 2.*\n%s moved\\* ")
  expect_equal(confint(result, "js")[, "97.5 %"], result$estimates$conf.high[4])
  expect_refusal(confint(result, level = 0.8), "argument", "0.95")
  expect_equal(summary(result)$variables, result$variables)
  narrower <- gmm_compare(after, before, level = 0.8, seed = 1)$estimates
  expect_true(all(narrower$conf.low > result$estimates$conf.low))
})

test_that("units, column order and threads change nothing", {
  set.seed(2)
  x <- exp(shifted(80, c(0, 1)))
  y <- exp(shifted(60, c(0, 0)))
  result <- gmm_compare(x, y, seed = 1, threads = 1)
  expect_identical(gmm_compare(x, y, seed = 1, threads = 2), result)
  recoded <- function(z) cbind(z[, 2] * 1e-6, z[, 1] * 1e4 + 1e5)
  other <- gmm_compare(recoded(x), recoded(y), seed = 1)
  expect_equal(other$estimates, result$estimates, tolerance = 1e-4)
  expect_equal(other$variables$conf.high, rev(result$variables$conf.high), tolerance = 1e-4)
})

test_that("skew and a wild row do not inflate the estimate", {
  set.seed(3)
  x <- exp(shifted(1000, rep(0.5, 3)))
  y <- exp(shifted(1000, rep(0, 3)))
  expect_near(gmm_compare(x, y, seed = 1)$estimates["kl", "estimate"], 0.375, 0.08)
  wild <- suppressWarnings(gmm_compare(c(1e6, rnorm(200)), rnorm(200), seed = 1))$estimates
  expect_equal(wild["kl", "conf.low"], 0)
  expect_lt(wild["kl", "estimate"], 0.05)
})

test_that("a table of a hundred million counts gives the KL of its shares", {
  p <- dbinom(0:10, 10, 0.5)
  q <- dbinom(0:10, 10, 0.45)
  result <- gmm_compare(0:10, 0:10, weights = list(round(1e8 * p), round(1e8 * q)),
                        weight_type = "counts", seed = 1)
  expect_equal(result$estimates["kl", "estimate"], sum(p * log(p / q)), tolerance = 0.03)
})

test_that("many rows on a coarse grid give a steady estimate", {
  set.seed(3)
  grid <- expand.grid(0:10, 0:10)
  chances <- function(p) dbinom(grid[[1]], 10, p) * dbinom(grid[[2]], 10, p)
  counts <- lapply(c(0.5, 0.44), function(p) c(rmultinom(1, 1e4, chances(p))))
  kl <- gmm_compare(grid, grid, weights = counts, weight_type = "counts", seed = 3)$estimates[1, ]
  truth <- 20 * (0.5 * log(0.5 / 0.44) + 0.5 * log(0.5 / 0.56))
  expect_near(unlist(kl), rep(truth, 3), 0.04)
})

test_that("copied rows are noticed, and a fit's options may stand in the call", {
  set.seed(8)
  x <- shifted(30, c(0, 0))
  expect_warning(gmm_compare(rbind(x, x), x + 1, 1), "30 of the 30 different rows of \"x\"")
  expect_equal(gmm_compare(x, x + 1, 1, covariance = "diagonal")$fits$x$covariance_type, "diagonal")
})

test_that("sampling weights undo a biased design, whatever their scale", {
  set.seed(4)
  x <- rnorm(1000, 0.5)
  y <- rnorm(500)
  weighted <- function(scale) {
    gmm_compare(x, y, weights = list(scale * exp(-x / 2), NULL), weight_type = "sampling", seed = 1)
  }
  result <- weighted(1)
  expect_lt(result$estimates["kl", "estimate"], 0.02) # 0.125 without the weights
  expect_equal(weighted(1000)$estimates, result$estimates, tolerance = 1e-6)
})

test_that("a component stays on the sub-population that one sample lacks", {
  set.seed(5)
  result <- gmm_compare(sample(c(rexp(500), rnorm(1000, 12))), rexp(1500), seed = 1)
  lacking <- which.max(result$fits$x$means)
  expect_lt(result$components$share_y[lacking], 0.005)
  expect_output(print(result), "x has rows where y has next to none.*Report\\s+Jensen-Shannon")
})

test_that("a sample of one value, and a copy of a sample, can be compared", {
  binary <- gmm_compare(rep(0, 100), rep(0:1, 50), seed = 1)$estimates
  expect_near(binary[c("kl", "js"), "estimate"], c(log(2), 0.75 * log(4 / 3)), 0.05)
  expect_equal(binary["kl_reverse", "conf.high"], Inf)
  x <- qnorm(ppoints(200))
  expect_lt(gmm_compare(x, x, 1, serial = FALSE)$estimates[1, "conf.high"], 0.2)
})

test_that("a fixed model does not bound the KL of samples that never meet", {
  set.seed(7)
  expect_equal(gmm_compare(rnorm(100, 30), rnorm(100), k = 1)$estimates$conf.high[1], Inf)
})

test_that("constant and nearly empty columns have their own rows", {
  set.seed(6)
  x <- cbind(rnorm(50), 1, c(rnorm(3), rep(NA, 47)))
  result <- gmm_compare(x, x[50:1, ] + cbind(rnorm(50), 0, 0), seed = 1)
  expect_equal(result$variables$conf.low[2:3], c(0, 0))
  expect_equal(result$variables$missing_x, c(0, 0, 0.94))
  expect_equal(colnames(result$fits$x$means), c("1", "3"))
})

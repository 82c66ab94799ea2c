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

test_that("units and threads change nothing, and the order of the columns little", {
  set.seed(2)
  x <- exp(shifted(80, c(0, 1)))
  y <- exp(shifted(60, c(0, 0)))
  result <- gmm_compare(x, y, seed = 1, threads = 1)
  expect_identical(gmm_compare(x, y, seed = 1, threads = 2), result)
  recoded <- function(z) cbind(z[, 1] * 1e4 + 1e5, z[, 2] * 1e-12)
  expect_equal(gmm_compare(recoded(x), recoded(y), seed = 1)$estimates, result$estimates,
               tolerance = 1e-4)
  other <- gmm_compare(x[, 2:1], y[, 2:1], seed = 1)
  expect_equal(other$estimates, result$estimates, tolerance = 0.1)
  expect_equal(other$variables$conf.high, rev(result$variables$conf.high), tolerance = 0.1)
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
  result <- gmm_compare(c(rexp(1000), rnorm(500, 20)), rexp(1500), serial = FALSE, seed = 1)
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

test_that("a constant column has its own row, and a nearly empty one is left out", {
  set.seed(6)
  draw <- function() cbind(rnorm(50), 1, c(rnorm(3), rep(NA, 47)), rnorm(50))
  expect_message(result <- gmm_compare(draw(), draw()), "column 3 .* only 3 of its rows")
  expect_equal(result$variables$variable, c("1", "2", "4"))
  expect_equal(result$variables$estimate[2], 0)
  expect_equal(colnames(result$fits$x$means), c("1", "4"))
})

test_that("typing a default changes nothing, and the whole is no less than a part", {
  set.seed(9)
  x <- shifted(100, c(1, rep(0, 7)))
  y <- shifted(100, rep(0, 8))
  result <- gmm_compare(x, y, B = 99, seed = 1)
  typed <- gmm_compare(x, y, k = 1:9, B = 99, seed = 1, covariance = "full", serial = FALSE)
  expect_equal(typed$estimates, result$estimates)
  expect_lte(max(result$variables$estimate), result$estimates["kl", "estimate"])
  expect_true(all(result$variables$p.adjusted[result$variables$conf.low > 0] <= 0.05))
})

test_that("a change in dependence alone names the pair, however many the variables", {
  set.seed(10)
  x <- shifted(300, rep(0, 5))
  x[, 4] <- 0.8 * x[, 2] + 0.6 * x[, 4]
  first <- gmm_compare(x, shifted(300, rep(0, 5)), B = 99)$pairs[1, ]
  expect_equal(c(first$first, first$second), c("2", "4"))
  expect_near(unlist(first[c("p.adjusted", "cor_x", "cor_y")]), c(0.01, 0.8, 0), c(0.02, 0.1, 0.2))
  together <- (shifted(100, rep(0, 41)) + rnorm(100)) / sqrt(2)
  expect_lte(gmm_test(together, shifted(100, rep(0, 41)), B = 99)$p.value, 0.02)
})

# Against the Gaussian with its moments, a ring's KL is the difference of their entropies.
test_that("a thin ring is told from its Gaussian, and its KL is covered", {
  set.seed(14)
  angle <- runif(1000, 0, 2 * pi)
  ring <- rnorm(1000, 1, 0.1) * cbind(cos(angle), sin(angle))
  kl <- gmm_compare(ring, shifted(1000, c(0, 0)) * sqrt(0.505), B = 39)$estimates["kl", ]
  truth <- log(0.505) + 1 + 0.005 - log(2 * pi * exp(1) * 0.01) / 2
  expect_true(kl$conf.low < truth && truth < kl$conf.high)
  expect_gt(kl$conf.low, truth / 2)
})

test_that("the test sees two clusters where the pooled rows want one", {
  set.seed(15)
  x <- shifted(200, rep(0, 4)) * rep(c(0.4, 1, 1, 1), each = 200)
  x[, 1] <- x[, 1] + sample(c(-1, 1), 200, TRUE) * sqrt(0.84)
  expect_lte(gmm_test(x, shifted(200, rep(0, 4)), B = 99)$p.value, 0.05)
})

test_that("each row gets its log ratio, in the data's order", {
  set.seed(11)
  x <- replace(rnorm(800, 1), 7, NA)
  ratios <- gmm_compare(x, rnorm(800), B = 19)$log_ratios$x
  expect_equal(which(is.na(ratios)), 7)
  expect_lt(mean(abs(ratios - (x - 0.5)), na.rm = TRUE), 0.25)
  grouped <- suppressMessages(gmm_compare(rnorm(90), group = rep(c("a", NA, "b"), 30), B = 1))
  expect_equal(lengths(grouped$log_ratios), c(x = 30, y = 30))
})

test_that("a matrix from rows agrees with the comparisons, for few samples and for many", {
  set.seed(12)
  means <- c(0, 0, 0.5, 1, 0.5, 0, 1, 1.5, 0, 1)
  rows <- data.frame(id = rep(1:10, each = 500), v = rnorm(5000, rep(means, each = 500)),
                     kind = sample(c("a", "b"), 5000, TRUE))
  two <- rows[rows$id %in% c(1, 4), ]
  expect_equal(gmm_dist(two, "kl", by = "id", seed = 1)[2:3],
               gmm_compare(two, group = "id", seed = 1)$estimates$estimate[1:2], tolerance = 0.1)
  many <- as.matrix(gmm_dist(rows, by = "id"))
  each <- glance(gmm_compare(rows, group = "id", B = 19))
  expect_near(many[-1, 1], each$jeffreys, 0.05 + 0.2 * means[-1]^2)
  expect_near(many, as.matrix(dist(means))^2, 0.2 + 0.35 * as.matrix(dist(means))^2)
})

test_that("a matrix of many samples does not understate large distances", {
  set.seed(14)
  by <- rep(1:12, each = 400)
  across <- function(v) mean(as.matrix(gmm_dist(cbind(v, w = rnorm(4800)), by = by))[1:6, 7:12])
  expect_near(across(rnorm(4800, 3 * (by > 6))), 9, 0.9)
  expect_near(across(rnorm(4800, sd = 1 + 2 * (by > 6))), (9 + 1 / 9) / 2 - 1, 0.5)
})

test_that("dropout is no difference, even if the lost value is not linear in its cause", {
  set.seed(15)
  draw <- function(a = rnorm(3000)) data.frame(a, b = cos(3 * a) + rnorm(3000, 0, 0.3))
  kl <- replicate(4, {
    x <- transform(draw(), b = ifelse(runif(3000) < plogis(2 * a - 1), NA, b))
    gmm_compare(x, draw(), B = 19)$estimates["jeffreys", "estimate"]
  })
  expect_lt(mean(kl), 0.02)
})

test_that("a value that is too large to square is refused with its column", {
  set.seed(16)
  x <- cbind(a = rnorm(50), huge = c(1e300, rnorm(49)))
  expect_error(gmm_compare(x, x + rnorm(100)), "column \"huge\"", class = "gmmkl_error")
})

test_that("the whole's lower limit is no less than any variable's", {
  set.seed(17)
  for (run in 1:15) {
    x <- matrix(rnorm(600), 40)
    result <- gmm_compare(cbind(x[, 1] + 0.8, x[, -1]), matrix(rnorm(4500), 300), B = 99)
    expect_gte(result$estimates["kl", "conf.low"], max(result$variables$conf.low))
  }
})

test_that("neither a wild value nor gaps decide a distance", {
  set.seed(13)
  apart <- function(x, y) c(gmm_dist(rbind(x, y), by = rep(1:2, each = 800)))
  y <- shifted(800, c(0, 1))
  expect_near(apart(replace(shifted(800, c(0, 0)), 801, 9999), y), 1, 0.4)
  expect_near(apart(replace(shifted(800, c(0, 0)), 800 + sample(800, 400), NA), y), 1, 0.4)
})

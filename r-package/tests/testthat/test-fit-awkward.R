# Ordinary but awkward data, with nothing but k given.

three <- withr::with_seed(1, blobs(c(70, 130, 100), cbind(u = c(-5, 0, 6), v = c(4, -4, 3)), 1.1))

test_that("units and offsets change nothing", {
  set.seed(1)
  base <- expect_silent(gmm_fit(three$x, 3))
  expect_recovered(base, three$x, three$source)
  for (units in list(c(1e-8, 1e-8), c(1e7, 1e-5))) {
    fit <- expect_silent(gmm_fit(sweep(three$x, 2, units, "*"), 3))
    expect_equal(sweep(fit$means, 2, units, "/"), base$means, tolerance = 1e-5)
  }
  expect_near(gmm_fit(three$x - 4e8, 3)$loglik, base$loglik, 1e-3)
})

test_that("the likelihood never falls", {
  set.seed(9)
  for (k in 2:5) {
    trace <- gmm_fit(three$x, start = random_model(k, 2))$trace
    expect_gt(length(trace), 3)
    expect_gte(min(diff(trace)), -1e-8)
  }
})

test_that("narrow, distant clusters keep their exact variances", {
  set.seed(2)
  data <- blobs(c(200, 300), c(1, 5e5), c(0.01, 40))
  want <- tapply(data$x, data$source, function(x) mean((x - mean(x))^2))
  expect_near(expect_silent(gmm_fit(data$x, 2))$covariances / c(want), c(1, 1), 1e-8)
})

test_that("constant and collinear columns are named, and do no harm", {
  set.seed(3)
  extras <- list(batch = 7, gap = three$x[, 1] - 2 * three$x[, 2])
  for (name in names(extras)) {
    x <- data.frame(three$x, extras[name])
    expect_match(capture_warnings(fit <- gmm_fit(x, 3)), name, all = FALSE)
    expect_recovered(fit, x, three$source)
  }
})

test_that("rounding gives no spikes", {
  set.seed(4)
  halves <- round(2 * blobs(c(250, 250), c(3, 5), 0.5)$x) / 2
  expect_gte(min(suppressWarnings(gmm_fit(halves, 5))$covariances), 0.999 * 0.5^2 / 12)
  survey <- blobs(c(220, 180), matrix(c(2, 4), 2, 4), 0.7)
  answers <- pmax(pmin(round(survey$x), 5), 1)
  expect_recovered(suppressWarnings(gmm_fit(answers, 2)), answers, survey$source, 0.95)
})

test_that("a point mass is found and marked", {
  set.seed(5)
  spending <- blobs(c(150, 150, 200), c(-12, 0, 15), c(2, 0, 2.5))
  expect_warning(fit <- gmm_fit(spending$x, 3), "component 2", class = "gmmkl_warning")
  expect_equal(fit$collapsed, c(FALSE, TRUE, FALSE))
  expect_recovered(fit, spending$x, spending$source)
})

test_that("stray pixels do not merge flat colours", {
  colours <- rbind(c(0, 0, 0), c(90, 90, 90), c(0, 0, 90), c(0, 90, 0))
  for (k in 3:4) { # The first three have two equal columns.
    for (strays in c(1, 10)) {
      set.seed(1)
      x <- rbind(colours[rep(1:k, 200 * 1:k), ], matrix(sample(0:255, 3 * strays), strays))
      expect_setequal(predict(suppressWarnings(gmm_fit(x, k)), colours[1:k, ]), 1:k)
    }
  }
})

test_that("a wild row, a rare cluster, many clusters and many variables are handled", {
  set.seed(6)
  wild <- rbind(three$x, c(-9999, 1e6))
  expect_recovered(suppressWarnings(gmm_fit(wild, 4)), wild, three$source)
  rare <- blobs(c(1500, 1485, 15), cbind(c(0, 7, 3), c(0, 0, -9)), c(1, 1, 0.4))
  expect_near(min(gmm_fit(rare$x, 3)$weights), 0.005, 5e-4)
  many <- blobs(rep(40, 18), 9 * as.matrix(expand.grid(1:3, 1:3, 1:2)))
  expect_recovered(gmm_fit(many$x, 18), many$x, many$source, 0.995)
  wide <- blobs(c(260, 300), matrix(c(0, 1.8), 2, 90))
  expect_recovered(gmm_fit(wide$x * 1e-4, 2), wide$x * 1e-4, wide$source)
})

test_that("heavy overlap is followed to the maximum", {
  set.seed(7)
  x <- c(rnorm(1300), rnorm(700, 1.2, 0.7))
  minus_loglik <- function(p) {
    -sum(log(p[1] * dnorm(x, p[2], p[3]) + (1 - p[1]) * dnorm(x, p[4], p[5])))
  }
  direct <- nlminb(c(0.65, 0, 1, 1.2, 0.7), minus_loglik, lower = c(0.01, -5, 0.1, -5, 0.1),
                   upper = c(0.99, 5, 5, 5, 5))
  expect_gte(expect_silent(gmm_fit(x, 2))$loglik, -direct$objective - 0.01)
})

test_that("BIC finds the number of clusters, and skips what cannot be fitted", {
  set.seed(8)
  expect_length(gmm_fit(three$x)$weights, 3)
  table <- suppressWarnings(gmm_fit(three$x[1:12, ], c(1, 13), "full"))$selection
  expect_equal(is.na(table$loglik), c(FALSE, TRUE))
})

test_that("what cannot be fitted is refused with its cause", {
  refused <- function(x, k, cause) expect_error(gmm_fit(x, k), cause, class = "gmmkl_error")
  refused(replace(three$x, 341, -Inf), 2, "row 41, column \"v\"")
  refused(faithful[0, ], 2, "no rows")
  refused(rep(1:2, 50), 3, "distinct")
  refused(matrix(rnorm(600), 15), 2, "diagonal")
  refused(ToothGrowth, 2, "\"supp\".*factor")
  refused(faithful, 1.5, "\"k\".*1.5")
})

test_that("a flag keeps its correlation in a default fit", {
  set.seed(2)
  for (run in 1:6) {
    x <- rnorm(300)
    flag <- replace(rbinom(300, 1, plogis(x - 1)), runif(300) < plogis(1.5 * x - 0.5), NA)
    expect_gt(gmm_fit(data.frame(x, flag))$covariances[1, 2, 1], 0.05)
  }
})

codes <- c("EII", "VII", "EEI", "VEI", "EVI", "VVI", "EEE", "VEE", "EVE", "VVE", "EEV", "VEV",
           "EVV", "VVV")

two_groups <- function(seed) {
  set.seed(seed)
  rbind(matrix(rt(75, 8), 25) %*% matrix(c(1, 0.5, 0, 0, 1, 0.3, 0, 0, 2), 3),
        matrix(rnorm(66), 22) %*% diag(c(2, 0.5, 1)) + 4)
}
labels <- rep(1:2, c(25, 22))

test_that("each family has mclust's parameters and at least its likelihood", {
  skip_if_not_installed("mclust")
  x <- two_groups(1)
  for (code in codes) {
    theirs <- getExportedValue("mclust", paste0("me", code))(x, mclust::unmap(labels))
    ours <- gmm_fit(x, 2, code, start = labels)
    expect_equal(ours$df, mclust::nMclustParams(code, 3, 2))
    expect_gte(ours$loglik, theirs$loglik - 1e-8)
    # mclust's VVE stops short of the maximum.
    if (code != "VVE") expect_near(ours$loglik, theirs$loglik, 0.05)
  }
})

test_that("counts, gaps and pieces work in each family, and a fit restarts in its own", {
  x <- replace(two_groups(2), c(3, 60, 77, 120), NA)
  counts <- rep_len(1:3, nrow(x))
  long <- x[rep(seq_along(counts), counts), ]
  pieces <- gmm_chunks(list(1:40, 41:nrow(long)), function(rows) long[rows, ])
  for (code in codes) {
    fit <- gmm_fit(x, 2, code, start = labels, weights = counts, weight_type = "counts")
    again <- gmm_fit(pieces, start = fit, resolution = 0)
    expect_equal(again[c("loglik", "df")], fit[c("loglik", "df")], tolerance = 1e-8)
    expect_equal(fit$loglik, sum(dgmm(long, fit, log = TRUE)))
  }
})

test_that("a start with equal variances is not taken for a shared one", {
  fit <- gmm_fit(faithful$eruptions, start = gmm(c(0.5, 0.5), c(2, 4), c(1, 1)))
  expect_equal(fit$df, 5)
  expect_equal(gmm_fit(faithful$eruptions, 2, "E")$df, 4)
})

test_that("wild rows go to the noise, and take no component", {
  for (seed in 1:3) {
    set.seed(seed)
    z <- rep(1:3, c(150, 60, 30))
    x <- rbind(matrix(rnorm(960), 240) * c(0.3, 1, 2)[z] + 9 * z, matrix(runif(120, -40, 70), 30))
    fit <- gmm_fit(x, 2:5, noise = TRUE)
    expect_equal(predict(fit, x), c(z, rep(0, 30)))
  }
})

test_that("a wild row does not pass a fall after a leap off as convergence", {
  set.seed(2)
  x <- matrix(rnorm(450), 150) %*% matrix(rnorm(9), 3) + 3 * sample(0:2, 150, TRUE)
  x[1, ] <- 1e9
  fit <- suppressWarnings(gmm_fit(x, 4, "EEV", start = rep_len(1:4, 150)))
  expect_gt(fit$loglik, -2000)
})

test_that("a prior keeps few rows regular, ignores units, and leaves the means alone", {
  set.seed(3)
  x <- matrix(rnorm(60), 10) + rep(c(0, 50), 5)
  fit <- gmm_fit(x, start = rep(1:2, 5), prior = 3)
  expect_near(fit$means, rowsum(x, rep(1:2, 5)) / 5, 1e-9)
  expect_false(any(fit$collapsed))
  units <- 10^c(-3, 0, 2, 5, 1, 1)
  scaled <- gmm_fit(x * rep(units, each = 10), start = rep(1:2, 5), prior = 3)
  expect_equal(c(scaled$covariances) / c(outer(units, units)), c(fit$covariances))
})

test_that("adaptation follows the formulas of speaker recognition", {
  set.seed(4)
  base <- random_model(3, 2, diagonal = TRUE)
  x <- rgmm(20, base) + 0.5
  p <- proportions(plain_terms(x, base), 1)
  n <- colSums(p)
  share <- n / (n + 5)
  means <- share * crossprod(p, x) / n + (1 - share) * base$means
  squares <- share * crossprod(p, x^2) / n + (1 - share) * (base$covariances + base$means^2)
  adapted <- gmm_adapt(base, x, 5, c("weights", "means", "covariances"))
  expect_near(adapted$means, means, 1e-12)
  expect_near(adapted$covariances, squares - means^2, 1e-12)
  expect_near(adapted$weights, proportions(share * n / 20 + (1 - share) * base$weights), 1e-12)
  kept <- c("means", "covariances")
  expect_identical(gmm_adapt(base, x, update = "weights")[kept], base[kept])
})

test_that("a memory pools the model's rows with the new ones", {
  old <- as.matrix(iris[1:120, 1:4])
  pooled <- gmm_adapt(gmm_fit(old, 1, "full", resolution = 0), iris[121:150, ], memory = 120)
  expect_near(pooled$means, colMeans(iris[1:4]), 1e-12)
  expect_near(pooled$covariances, cov(iris[1:4]) * 149 / 150, 1e-12)
  expect_identical(gmm_adapt(pooled, old, update = "means", memory = 9)$covariances,
                   pooled$covariances)
  expect_refusal(gmm_adapt(pooled, old, 4, memory = 9), "argument", "give one")
})

test_that("a model that follows a stream keeps a rare component's weight", {
  set.seed(1)
  model <- truth <- gmm(c(0.99, 0.01), c(0, 10), sd = c(1, 1))
  for (x in rgmm(3000, truth)) model <- gmm_adapt(model, x, memory = 2000)
  expect_near(model$weights[2], 0.01, 0.005)
  for (nothing in list(NA_real_, numeric()))
    expect_identical(gmm_adapt(model, nothing, memory = 2000)$weights, model$weights)
})

test_that("adaptation takes groups, weights and further columns", {
  base <- gmm_fit(iris[1:4], start = iris$Species)
  rows <- cbind(iris, count = rep(1:2, 75), note = "text")
  each <- gmm_adapt(base, rows, by = "Species", weights = "count", weight_type = "counts")
  expect_named(each, levels(iris$Species))
  expect_equal(each$virginica, gmm_adapt(base, iris[rep(101:150, rep(1:2, 25)), 4:1]))
  expect_equal(gmm_adapt(base, iris, weights = rep(7, 150), weight_type = "sampling"),
               gmm_adapt(base, iris))
  expect_refusal(gmm_adapt(base, rows, weights = "count"), "argument", "weight_type")
  expect_equal(c(gmm_adapt(gmm(1, c(X = 0, y = 0), diag(2)), cbind(X = 1:48, y = 4))$means),
               c(24.5, 4) * 0.75)
  expect_refusal(gmm_adapt(base, iris[0, ]), "data", "no rows")
})

# The sandwich is the sum of the squares of what each row's weight does to the fit.
jackknife <- function(fit, x, ...) {
  refit <- function(i, weight) {
    coef(gmm_fit(x, start = fit, weights = replace(rep(1, nrow(x)), i, weight), resolution = 0,
                 weight_type = "counts", tol = 0, max_iter = 60, threads = 1, ...))
  }
  tcrossprod(sapply(seq_len(nrow(x)), function(i) (refit(i, 1.01) - refit(i, 0.99)) / 0.02))
}

test_that("vcov() is the infinitesimal jackknife", {
  x <- replace(two_groups(5), c(3, 60, 77, 120), NA)
  for (code in c("EII", "EVI", "VEE", "VVE", "VEV", "VVV")) {
    fit <- gmm_fit(x, 2, code, start = labels)
    expect_equal(vcov(fit, data = x), jackknife(fit, x), tolerance = 1e-3)
  }
  x[1:3, ] <- c(30, -40, 25, 35, -20, 10, -30, 45, 15)
  fit <- gmm_fit(x, 2, "VEI", start = replace(labels, 1:3, NA), noise = TRUE)
  expect_equal(vcov(fit, data = x), jackknife(fit, x, noise = TRUE), tolerance = 1e-3)
})

test_that("standard errors follow the type of weights, the units and the offset", {
  x <- two_groups(6)
  w <- rep_len(1:3, nrow(x))
  fit <- gmm_fit(x, start = labels, weights = w, weight_type = "counts")
  expect_equal(confint(fit, data = x, weights = w),
               confint(fit, data = x[rep(seq_along(w), w), ]), tolerance = 1e-6)
  one <- gmm_fit(x[, 1], 1, weights = w, weight_type = "sampling")
  expect_equal(vcov(one, data = x[, 1], weights = w)[2, 2],
               sum((w * (x[, 1] - c(one$means)))^2) / sum(w)^2, tolerance = 1e-6)
  errors <- function(y) sqrt(diag(vcov(gmm_fit(y, start = labels), data = y)))[3:8]
  expect_equal(errors(1e9 + 1e3 * x), 1e3 * errors(x), tolerance = 1e-4)
})

test_that("intervals keep to their ranges, and to Student's t for one Gaussian's mean", {
  x <- c(qnorm(ppoints(200)), 9, 10, 12)
  limits <- confint(gmm_fit(x, start = rep(1:2, c(200, 3))), level = 0.999, data = x)
  expect_equal(colnames(limits), c("0.05 %", "99.95 %"))
  expect_true(all(limits[c(1:2, 5:6), ] > 0, limits[1:2, ] < 1))
  x <- x[1:200]
  expect_near(confint(gmm_fit(x, 1), "mean1.x", data = x), t.test(x)$conf.int, 1e-3)
})

test_that("a parameter on a floor, or left open, has no standard error", {
  set.seed(7)
  x <- cbind(a = c(rep(0, 100), rnorm(200, 5)), b = rnorm(300))
  fit <- suppressWarnings(gmm_fit(x, start = rep(1:2, c(100, 200))))
  expect_warning(limits <- confint(fit, data = x), "on a floor")
  expect_named(attr(limits, "reason"), c("mean1.a", "covariance1.a.a", "covariance1.a.b"))
  expect_equal(sum(is.na(limits)), 6)
  x <- cbind(a = c(rnorm(50), rep(NA, 50)), b = c(rep(NA, 50), rnorm(50)))
  expect_warning(limits <- confint(gmm_fit(x, 1), data = x), "not determined")
  expect_named(attr(limits, "reason"), "covariance1.a.b")
})

test_that("other rows, idle options and large models get a message", {
  fit <- gmm_fit(faithful, 2, seed = 1)
  expect_warning(vcov(fit, data = faithful[1:100, ]), class = "gmmkl_warning_mismatch")
  expect_refusal(vcov(fit), "argument", "\"data\"")
  expect_refusal(vcov(fit, data = faithful, fit = list(k = 3)), "argument", "no bearing")
  expect_refusal(confint(fit, "mean9", data = faithful), "argument", "mean9")
  expect_refusal(vcov(fit, data = faithful, weights = rep(2, 272)), "argument", "weight_type")
  wide <- gmm(1, numeric(150), diag(150))
  expect_refusal(confint(wide, data = diag(150)), "limit", "2000")
  expect_refusal(vcov(wide, data = diag(150), fit = list(covariance = "EII")), "limit", "10000")
})

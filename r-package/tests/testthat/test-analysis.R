test_that("groups are fitted apart, however they are given", {
  fits <- gmm_fit(iris[1:4], 1, by = iris$Species)
  expect_named(fits, levels(iris$Species))
  expect_equal(fits$virginica$means[1, ], colMeans(iris[101:150, 1:4]))
  expect_equal(gmm_fit(iris, 1, by = "Species"), fits)
  expect_equal(gmm_fit(iris[1:4], 1, by = as.character(iris$Species)), fits)
  expect_named(gmm_fit(iris[51:150, ], 1, by = "Species"), c("versicolor", "virginica"))

  crossed <- gmm_fit(ToothGrowth, 1, by = c("supp", "dose"))
  want <- with(ToothGrowth, sapply(split(len, list(supp, dose)), mean))
  expect_equal(sapply(crossed, function(fit) c(fit$means)), want)
  alike <- list(rep(c("a.b", "a"), each = 75), rep(c("c", "b.c"), each = 75))
  expect_length(gmm_fit(iris[1:2], 1, by = alike), 2)
})

test_that("bad groups are refused", {
  expect_refusal(gmm_fit(iris, 1, by = "species"), "argument", "\"by\"", "\"species\"")
  expect_error(gmm_fit(iris[1:4], 1, by = 1:3), "\"by\"", class = "gmmkl_error")
  expect_error(gmm_fit(iris[1:4], 2, by = rep(c("many", "few"), c(149, 1))), "few",
               class = "gmmkl_error")
})

test_that("a symmetric measure gives a dist, and KL a matrix", {
  centres <- c(a = 0, b = 1, c = 3, d = 7)
  models <- lapply(centres, gmm, weights = 1, covariances = 1)
  distances <- gmm_dist(models)
  expect_s3_class(distances, "dist")
  expect_equal(as.matrix(distances), as.matrix(dist(centres))^2)
  expect_equal(cutree(hclust(distances), 2), c(a = 1, b = 1, c = 1, d = 2))

  wide <- list(narrow = gmm(1, 0, 1), wide = gmm(1, 0, 4))
  want <- matrix(c(0, 1.5 - log(2), log(2) - 3 / 8, 0), 2, dimnames = rep(list(names(wide)), 2))
  expect_equal(gmm_dist(wide, "kl"), want)
  expect_equal(gmm_dist(wide, "kl", y = wide[2]), want[, 2, drop = FALSE])
  expect_equal(gmm_dist(unname(wide), "kl", y = wide$wide), unname(want[, 2, drop = FALSE]))
  expect_length(gmm_dist(wide[1]), 0)
})

test_that("a matrix names the model at fault, and warns at a ceiling", {
  one <- gmm(1, 0, 1)
  expect_refusal(gmm_dist(one), "argument", "list of models")
  expect_refusal(gmm_dist(list(a = one, b = gmm(1, 1:2, diag(2)))), "mismatch", "x$b")
  expect_warning(gmm_dist(list(one, gmm(1, 100, 1), gmm(1, 200, 1)), "js"), class = "gmmkl_warning")
})

test_that("the test finds a difference, and reports as an htest", {
  set.seed(1)
  first <- iris[51:100, 1:4]
  result <- gmm_test(first, iris[101:150, 4:1], 1, B = 39, measure = "jeffreys",
                     fit = list(covariance = "diagonal"))
  expect_s3_class(result, "htest")
  expect_equal(result$p.value, 1 / 40)
  expect_equal(result$null_median, median(result$null))
  expect_equal(result$fits$x$family, "diagonal")
  expect_equal(unname(result$statistic), gmm_divergence(result$fits$x, result$fits$y, "jeffreys"))
  expect_output(print(result), "data:  first and iris.*p-value = 0.025")
  expect_refusal(gmm_test(first, first, 1, fit = list(2)), "argument", "\"fit\"")
})

test_that("the test's p-values are uniform under the null", {
  set.seed(2)
  p <- replicate(200, gmm_test(rexp(30), rexp(45), 1, B = 19)$p.value)
  expect_gt(chisq.test(tabulate(ceiling(p * 5 - 1e-9), 5))$p.value, 0.001)
})

test_that("the score test is the default, and tidies without an estimate", {
  result <- gmm_test(iris[51:100, 1:4], iris[101:150, 4:1], 2, seed = 1)
  expect_equal(c(result$p.value, length(result$null)), c(1 / 1000, 999))
  expect_equal(unname(result$statistic), sum(pmax(result$aspects$statistic, 0)^4)^0.25)
  expect_named(result$fits, c("x", "y"))
  expect_equal(tidy(result)[1:4], data.frame(statistic = unname(result$statistic), p.value = 0.001,
                                             parameter = 999, measure = "score"))
  expect_false("estimate" %in% names(tidy(result)))
  diagonal <- gmm_test(cars, cars, 1, B = 3, serial = FALSE, covariance = "diagonal")
  expect_equal(diagonal$fits$x$family, "diagonal")
  expect_named(gmm_test(1:9, 3:20, 1, B = 3, method = "va")$statistic, "jeffreys")
  expect_refusal(gmm_test(1:9, 3:20, measure = "score", tol = 0.1), "argument", "\"tol\"")
})

test_that("a test's tables and fits work as those of other results do", {
  result <- gmm_test(iris, k = 1, B = 3, group = "Species")
  expect_equal(tidy(result, "aspects"), result$aspects)
  expect_equal(glance(result), tidy(result))
  expect_equal(glance(result$fits)$nobs, rep(50, 3))
  expect_gt(mean(predict(result$fits, iris) == iris$Species), 0.9)
  expect_refusal(tidy(result, sort = TRUE), "argument", "\"sort\"")
  expect_refusal(tidy(gmm_test(1:9, 3:20, 1, 3, "kl"), "aspects"), "argument", "\"what\"")
  expect_refusal(gmm_test(iris, by = "Species"), "argument", "\"group\"")
})

test_that("weights, groups and subjects mean the same however they are given", {
  null <- function(...) gmm_test(..., k = 1, B = 9, seed = 1)$null
  rows <- transform(sleep, w = rep(1:4, 5))
  x <- rows[1:10, ]
  y <- rows[11:20, ]
  weighted <- null(x[c(1, 4)], y[c(4, 1)], weights = "w", weight_type = "sampling")
  expect_equal(null(x$extra, y$extra, weights = list(x$w, 9 * y$w), weight_type = "sampling"),
               weighted)
  expect_equal(null(rows[-3], group = "group", fit = list(weights = "w", weight_type = "sampling")),
               weighted)
  paired <- null(sleep, group = "group", subject = "ID")
  expect_equal(null(sleep$extra, group = sleep$group, subject = sleep$ID), paired)
  expect_equal(null(x[c(1, 3)], y[c(3, 1)], subject = "ID"), paired)
  expect_equal(null(x$extra, y$extra, subject = sleep$ID), paired)
  expect_named(gmm_test(iris, k = 1, B = 3, group = "Species")$fits, levels(iris$Species))
  expect_refusal(null(x$extra, y$extra, weights = list(1:11, 1:9)), "argument", "10 rows of \"x\"")
  expect_refusal(null(sleep$extra), "argument", "\"y\" or \"group\"")
})

test_that("rows and their labels give a labelled matrix", {
  distances <- gmm_dist(iris, by = "Species", k = 3, seed = 1)
  expect_equal(cutree(hclust(distances), 2), c(setosa = 1, versicolor = 2, virginica = 2))
  kl <- gmm_dist(iris[1:4], "kl", by = iris$Species, k = 3, seed = 1)
  expect_equal(kl + t(kl), as.matrix(distances))
  expect_refusal(gmm_dist(iris, "mw2", by = "Species"), "argument", "compare the models")
  expect_refusal(gmm_dist(list(gmm(1, 0, 1)), k = 2), "argument", "\"by\"")
})

test_that("the test of k takes a fit's options in either place", {
  steps <- gmm_lrt(faithful, 1:3, B = 19, covariance = "EEE", seed = 1)
  # mclustBootstrapLRT(faithful, "EEE") has these statistics.
  expect_equal(steps, data.frame(k = 1:2, statistic = c(299.2, 27.7), p.value = 0.05),
               tolerance = 1e-3)
  expect_equal(gmm_lrt(faithful, 1:3, 19, list(shared = TRUE), seed = 1), steps)
  expect_refusal(gmm_lrt(faithful, y = 1), "argument", "\"y\"")
})

agreement <- function(groups, x, z) {
  found <- table(predict(groups, x), z)
  sum(apply(found, 1, max)) / length(z)
}

test_that("a ring around a blob is two clusters", {
  set.seed(1)
  z <- rep(1:2, c(200, 600))
  angle <- runif(800, 0, 2 * pi)
  x <- 5 * (z - 1) * cbind(cos(angle), sin(angle)) + rnorm(1600, 0, 0.4)
  for (k in list(2, NULL)) {
    groups <- gmm_clusters(x, k)
    expect_named(groups, c("1", "2"))
    expect_equal(agreement(groups, x, z), 1)
  }
  expect_equal(sort(glance(groups)$nobs), c(200, 600), tolerance = 0.05)
})

test_that("chance dips do not cut a ring, and a narrow gap parts two bars", {
  set.seed(4)
  angle <- runif(1000, 0, 2 * pi)
  expect_length(gmm_clusters(2:1 * cbind(cos(angle), sin(angle)) + rnorm(2000, 0, 0.1)), 2)
  bars <- rbind(cbind(runif(200, 0, 4), runif(200)),
                cbind(runif(100, 0.5, 1.5), runif(100, 1.5, 5.5)))
  expect_length(gmm_clusters(bars), 2)
})

test_that("a flat, a skewed or a rounded population is one cluster", {
  set.seed(2)
  expect_length(gmm_clusters(matrix(runif(1000), 500)), 1)
  expect_length(gmm_clusters(rgamma(1000, 2)), 1)
  expect_length(gmm_clusters(rpois(5000, 3)), 1)
})

test_that("a skewed or heavy-tailed cluster is not cut in two", {
  set.seed(9)
  for (shape in list(function(n) rlnorm(n, 0, 0.6), function(n) rt(n, 3))) {
    x <- matrix(shape(3600), 1200) + 7 * rep(1:2, 600)
    expect_length(gmm_clusters(x), 2)
  }
})

test_that("a small sample shows its clusters in many variables", {
  set.seed(1)
  x <- matrix(rnorm(6000), 200) + 1.5 * (1:200 %% 3)
  expect_length(gmm_clusters(x), 3)
  expect_length(gmm_clusters(x[, 1:5], 3, shared = FALSE), 3)
})

test_that("one wild row is no cluster", {
  expect_length(gmm_clusters(rbind(faithful, c(100, 1000)), seed = 1), 2)
})

test_that("clusters differ across the thin directions of correlated columns", {
  set.seed(4)
  z <- rep(1:2, 75)
  x <- runif(150, 0, 10) + cbind(0.5 * z, -0.5 * z, 0, 0) + rnorm(600, 0, 0.1)
  expect_gt(agreement(gmm_clusters(x, 2), x, z), 0.98)
})

test_that("clusters are found with gaps, and in a table of counts", {
  set.seed(3)
  z <- rep(1:2, 250)
  x <- replace(matrix(rlnorm(1500, 0, 0.5), 500) + 6 * z, sample(1500, 150), NA)
  groups <- gmm_clusters(x)
  expect_length(groups, 2)
  expect_gt(agreement(groups, x, z), 0.98)
  counts <- table(faithful$waiting)
  groups <- gmm_clusters(as.numeric(names(counts)), weights = counts, weight_type = "counts")
  expect_equal(glance(groups)$nobs, c(sum(faithful$waiting < 67), sum(faithful$waiting >= 67)),
               tolerance = 0.03)
})

test_that("what clusters cannot use is refused", {
  expect_error(gmm_clusters(faithful, 1:3), "one number", class = "gmmkl_error")
  expect_error(gmm_clusters(c(1, 1, 2, 2), 3), "distinct", class = "gmmkl_error")
  expect_error(gmm_clusters(faithful, weights = rep(2, 272)), "weight_type", class = "gmmkl_error")
})

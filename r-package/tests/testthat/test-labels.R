test_that("labelled rows give their classes' moments, however the labels come", {
  means <- unname(rowsum(as.matrix(iris[1:4]), iris$Species)) / 50
  expect_equal(unname(gmm_fit(iris, labels = "Species")$means), means)
  reversed <- gmm_fit(iris[1:4], labels = 4 - as.integer(iris$Species))
  expect_equal(unname(reversed$means), means[3:1, ])
})

test_that("partial labels give a fixed point of EM in which they are held", {
  x <- as.matrix(iris[1:4])
  labels <- replace(as.character(rev(iris$Species)), 1:150 %% 5 != 0, NA)
  ours <- gmm_fit(x, covariance = "VVV", labels = labels, resolution = 0)
  shares <- predict(ours, x, "posterior")
  shares[!is.na(labels), ] <- outer(labels[!is.na(labels)], levels(iris$Species), "==")
  expect_equal(c(ours$means), c(crossprod(shares, x) / colSums(shares)), tolerance = 1e-5)
  expect_no_warning(confint(ours, data = iris[1:4], fit = list(labels = labels, resolution = 0)))
})

test_that("labels go with counts and gaps", {
  x <- replace(as.matrix(iris[1:4]), seq(3, 600, 11), NA)
  labels <- replace(iris$Species, c(TRUE, FALSE, TRUE), NA)
  rows <- rep(1:150, counts <- rep(1:2, 75))
  fit <- function(...) gmm_fit(..., covariance = "full", resolution = 0)$loglik
  expect_equal(fit(x, labels = labels, weights = counts, weight_type = "counts"),
               fit(x[rows, ], labels = labels[rows]))
})

test_that("a further component finds a class that has no label", {
  labels <- replace(iris$Species, c(1:50, seq(51, 150, 2)), NA)
  expect_equal(predict(gmm_fit(iris[1:4], 3, labels = labels), iris[1:50, ]), rep(3L, 50))
})

test_that("labels that cannot be held are refused", {
  refused <- function(code, text) expect_error(code, text, class = "gmmkl_error")
  refused(gmm_fit(iris[1:4], 2, labels = iris$Species), "3 different labels")
  refused(gmm_fit(iris[1:4], labels = 1:2), "150 rows")
  refused(gmm_fit(iris[1:4], labels = iris$Species, by = rep(1:2, 75)), "single fit")
})

test_that("standard errors and draws take the labels' column by its name, as the fit does", {
  x <- iris
  x$Species[c(FALSE, TRUE)] <- x$Petal.Width[1:10] <- NA
  fit <- gmm_fit(x, 3, labels = "Species", seed = 1)
  both <- function(labels) {
    list(confint(fit, data = x, fit = list(labels = labels)),
         gmm_impute(fit, x, draws = 1, seed = 1, labels = labels))
  }
  expect_equal(both("Species"), both(x$Species))
})

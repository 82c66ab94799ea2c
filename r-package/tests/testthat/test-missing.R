# As haven stores a column whose code 99 means "no answer".
coded <- function(x) {
  structure(replace(x, is.na(x), 99), na_values = 99, class = "haven_labelled_spss")
}
plain <- replace(faithful, cbind(c(3, 50, 90), 1), NA)
spss <- plain
spss$eruptions <- coded(plain$eruptions)

test_that("values that a column's class calls missing are missing", {
  fit <- gmm_fit(plain, 2, seed = 1)
  expect_identical(gmm_fit(spss, 2, seed = 1), fit)
  expect_identical(dgmm(spss, fit), dgmm(plain, fit))
  expect_identical(predict(fit, spss), predict(fit, plain))
  expect_identical(gmm_fit(spss$eruptions, 1), gmm_fit(plain$eruptions, 1))
  expect_equal(with_plain_na(spss), plain, ignore_attr = "na_values")
  ranged <- structure(c(1, 2, 4, -7), na_range = c(-9, -1), class = "haven_labelled_spss")
  expect_equal(c(gmm_fit(ranged, 1)$means), 7 / 3)
})

test_that("so are those of any class, even on workers that lack its methods", {
  registerS3method("is.na", "test_negative", function(x) unclass(x) < 0)
  own <- plain
  own$eruptions <- structure(replace(own$eruptions, c(3, 50, 90), -1), class = "test_negative")
  fit <- function(x, ...) gmm_fit(x, 1, by = rep(1:2, 136), seed = 1, ...)
  expect_identical(fit(own), fit(plain))
  expect_identical(fit(own, cl = local_cluster(1)), fit(plain))
})

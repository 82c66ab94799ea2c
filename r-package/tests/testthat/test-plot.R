# The strings that a picture shows, read from an uncompressed PDF.
shown_text <- function(code) {
  path <- withr::local_tempfile(fileext = ".pdf")
  withr::with_pdf(path, compress = FALSE, useKerning = FALSE, code)
  lines <- grep(" Tj$", readLines(path, warn = FALSE), value = TRUE, useBytes = TRUE)
  gsub("\\\\([()\\\\])", "\\1", sub("^.* Tm \\((.*)\\) Tj$", "\\1", lines))
}

expect_shown <- function(code, ...) {
  testthat::expect_equal(setdiff(c(...), shown_text(code)), character())
}

test_that("each layout has labelled axes and a legend", {
  fit <- gmm_fit(faithful, 1:3, c("full", "diagonal"), seed = 1)
  flowers <- gmm_fit(iris, 1, by = "Species")
  expect_shown(plot(fit, data = faithful, main = "Geyser"), names(faithful), "1 (36%)", "Geyser")
  expect_shown(plot(fit, faithful, variables = "waiting"), "waiting", "Density", "2 (64%)")
  expect_shown(plot(flowers$setosa, data = iris), names(iris)[1:4], "1 (100%)")
  expect_shown(plot(flowers$setosa, flowers$virginica), "flowers$setosa", "flowers$virginica")
  expect_shown(plot(fit, what = "selection"), "BIC (smaller is better)", "Chosen")
  expect_shown(plot(gmm_test(1:20, 31:50, 1, B = 9)), "Permutations", "Divergence (jeffreys)")
})

test_that("names stay text, and the device's settings are restored", {
  model <- gmm(1, c("a^2" = 0, "%d" = 0, "sqrt(x)" = 0), diag(3))
  expect_shown(plot(model), "a^2", "%d", "sqrt(x)")
  settings <- function() par(c("mfrow", "mar", "oma", "cex"))
  withr::local_par(mfrow = c(1, 2), cex = 0.9)
  before <- settings()
  plot(model)
  expect_equal(settings(), before)
})

test_that("awkward models and data are drawn, and mismatches refused", {
  set.seed(1)
  expect_shown(plot(gmm_fit(airquality[1:3], 2), data = airquality), "Ozone")
  expect_shown(plot(suppressWarnings(gmm_fit(c(rep(0, 50), rnorm(50, 9)), 2))), "1 (50%)")
  expect_message(plot(random_model(30, 8, diagonal = TRUE)), "first 6 of 8")
  expect_refusal(plot(gmm(1, 0, 1), gmm(1, 1:2, diag(2))), "mismatch", "\"y\"")
})

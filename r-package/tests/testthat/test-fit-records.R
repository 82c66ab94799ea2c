# Data as people bring them to R.

test_that("the row numbers of a written file are left out", {
  path <- withr::local_tempfile()
  write.csv(faithful[order(faithful$waiting)[1:200], ], path)
  expect_message(fit <- gmm_fit(read.csv(path), 1), "column \"X\"")
  expect_equal(colnames(fit$means), names(faithful))
  expect_message(gmm_fit(read.csv(path, check.names = FALSE), 1), "row numbers")
  expect_message(fit <- gmm_fit(gmm_chunks(c(path, path), read.csv), 1), "row numbers")
  expect_equal(dim(fit$means), c(1, 2))
})

test_that("an identifier is named, wherever it stands", {
  x <- data.frame(faithful, subject = 500 + seq_len(272))
  expect_warning(gmm_fit(x, 1), "\"subject\"", class = "gmmkl_warning_numbering")
})

test_that("a grouped tibble is fitted by its groups", {
  grouped <- structure(iris, groups = list(Species = levels(iris$Species), .rows = list()),
                       class = c("grouped_df", "data.frame"))
  expect_equal(gmm_fit(grouped, 1), gmm_fit(iris, 1, by = "Species"))
})

test_that("text labels may be missing, and a start gives its family", {
  labels <- replace(as.character(iris$Species), seq(2, 150, 3), NA)
  expect_equal(gmm_fit(iris[1:4], start = labels), gmm_fit(iris[1:4], start = factor(labels)))
  start <- gmm_fit(iris[1:4], 3, "diagonal", shared = TRUE, seed = 1)
  expect_equal(gmm_fit(iris[1:4], start = start)[c("code", "df")], start[c("code", "df")])
})

test_that("a table of counts is its rows, whole or not", {
  counts <- table(faithful$waiting)
  values <- as.numeric(names(counts))
  expect_refusal(gmm_fit(values, weights = counts), "argument", "weight_type")
  fit <- gmm_fit(values, weights = counts, weight_type = "counts", seed = 1)
  expect_equal(BIC(fit), BIC(gmm_fit(faithful$waiting, seed = 1)), tolerance = 1e-8)
  expect_equal(nobs(gmm_fit(values, 2, weights = counts + 0.5, weight_type = "counts")), 297.5)
})

test_that("the entropy is that of the posteriors", {
  fit <- gmm_fit(iris[1:4], 3, seed = 1)
  p <- predict(fit, iris, "posterior")
  expect_equal(fit$entropy, 1 + sum(p[p > 0] * log(p[p > 0])) / (150 * log(3)), tolerance = 1e-8)
})

test_that("the advice of the warnings on collapse works", {
  set.seed(1)
  x <- c(rep(0, 60), rnorm(140, 6))
  expect_warning(gmm_fit(x, 2), "point mass.*\"resolution\"")
  expect_silent(gmm_fit(x, 2, resolution = 0.1))
  few <- rbind(matrix(rnorm(120), 40), matrix(rnorm(9, 30), 3))
  expect_warning(gmm_fit(few, 2), "too few.*\"prior\"")
  expect_silent(gmm_fit(few, 2, prior = 1))
})

test_that("the default is at least as good as mclust's", {
  skip_if_not_installed("mclust")
  for (x in list(iris[1:4], USArrests)) {
    theirs <- -max(mclust::mclustBIC(x, verbose = FALSE), na.rm = TRUE)
    expect_lte(BIC(gmm_fit(x, seed = 1)), theirs + 0.1)
  }
})

test_that("a condition left among the columns of samples is named", {
  set.seed(1)
  rows <- data.frame(id = rep(1:4, each = 30), v = rnorm(120), treated = rep(0:1, each = 60))
  expect_warning(gmm_dist(rows, by = "id", k = 1), "\"treated\"", class = "gmmkl_warning_constant")
})

test_that("an uneven grid earns no third component", {
  for (seed in 1:12) {
    set.seed(seed)
    logged <- log(pmax(round(rlnorm(2000, log(3), 0.6)), 1))
    expect_lte(length(suppressWarnings(gmm_fit(logged))$weights), 2)
  }
})

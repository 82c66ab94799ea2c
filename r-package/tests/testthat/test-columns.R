# Columns that are not plain numbers, labels, and other packages' draws.

test_that("text that holds only numbers is read as them, and empty text is missing", {
  text <- transform(faithful, waiting = replace(paste0(" ", waiting), 1:2, c("", NA)))
  plain <- transform(faithful, waiting = replace(waiting, 1:2, NA))
  fit <- gmm_fit(plain, 2, seed = 1)
  expect_identical(gmm_fit(text, 2, seed = 1), fit)
  expect_identical(gmm_impute(fit, text), gmm_impute(fit, plain))
})

test_that("text that is mostly numbers is refused with its first odd cell", {
  odd <- transform(faithful, waiting = replace(waiting, c(7, 9), c("<45", ">99")))
  expect_error(gmm_fit(odd, 1), "\"<45\" in row 7", class = "gmmkl_error_data")
  expect_error(gmm_compare(faithful, odd), "\"<45\" in row 7.*factor", class = "gmmkl_error_data")
  expect_error(gmm_fit(transform(faithful, eruptions = chartr(".", ",", eruptions)), 1), "comma")
  expect_error(gmm_fit(rbind(names(faithful), faithful), 1), "title")
  expect_error(gmm_fit(data.frame(a.b = paste(1:9, 2:10, sep = ";")), 1), "separator")
})

test_that("such text does no harm as a label, or where a model does not use it", {
  rows <- cbind(faithful, id = rep(c("1", "2", "2b", "1"), 68))
  expect_named(gmm_fit(rows, 1, by = "id"), c("1", "2", "2b"))
  fit <- gmm_fit(faithful, 2)
  expect_identical(predict(fit, rows), predict(fit, faithful))
})

test_that("labels of 16 digits stay distinct", {
  fits <- gmm_fit(faithful, 1, by = 1234567890123450 + rep(1:2, 136))
  expect_named(fits, c("1234567890123451", "1234567890123452"))
})

test_that("blanks around a label do not count", {
  expect_identical(as_labels(c(" \u00e9", "\u00e9 ", " ", NA)),
                   factor(c("\u00e9", "\u00e9", NA, NA)))
})

test_that("draws are taken without their bookkeeping", {
  skip_if_not_installed("coda")
  skip_if_not_installed("posterior")
  halves <- lapply(split(faithful, rep(1:2, each = 136)), as.matrix)
  chains <- coda::mcmc.list(lapply(halves, coda::mcmc))
  draws <- posterior::as_draws_df(chains)
  forms <- list(chains, draws, posterior::as_draws_array(draws), posterior::as_draws_list(draws))
  for (form in forms) {
    expect_equal(gmm_fit(form, 1)$means[1, ], colMeans(faithful))
    expect_equal(gmm_fit(form, 1, by = ".chain")[[2]]$means[1, ], colMeans(halves[[2]]))
  }
  expect_error(gmm_fit(posterior::weight_draws(draws, faithful$waiting)), "resample")
})

test_that("SPSS's missing codes are missing without haven", {
  spss <- function(x) {
    structure(x, na_values = -99, class = c("haven_labelled_spss", "haven_labelled", "double"))
  }
  rows <- faithful
  rows$waiting <- spss(replace(rows$waiting, 1:3, -99))
  expect_true(all(unclass(gmm_impute(gmm_fit(rows, 2), rows)$waiting) > 40))
  expect_identical(levels(as_labels(spss(c(1, 2, -99)))), c("1", "2"))
})

test_that("rows without a group or a subject are left out, with a message", {
  rows <- cbind(faithful, arm = rep(c("a", "b"), each = 136), id = rep(1:16, each = 17))
  rows$arm[1:2] <- c("", NA)
  rows$id[3] <- NA
  expect_message(fits <- gmm_fit(rows[1:3], 1, by = "arm"), "2 rows were left out")
  expect_equal(fits, gmm_fit(rows[-(1:2), 1:3], 1, by = "arm"))
  expect_message(adapted <- gmm_adapt(fits$a, rows, by = "arm"), "2 rows")
  expect_equal(adapted$a$n, 134)
  test <- function(rows) gmm_test(rows, group = "arm", subject = "id", B = 19, seed = 1)$statistic
  expect_equal(suppressMessages(test(rows)), test(rows[-(1:3), ]))
  expect_error(gmm_fit(faithful, 1, by = rep(NA, 272)), "no row a label")
})

test_that("categories are the same as text or as a factor, in a table or alone", {
  plan <- function(free) rep(c("free", "paid"), c(free, 400 - free))
  kl <- function(x, y) gmm_compare(x, y, B = 19, seed = 1, serial = FALSE)$estimates$estimate[1]
  expect_equal(kl(plan(320), plan(160)), 0.8 * log(2) + 0.2 * log(1 / 3), tolerance = 0.1)
  expect_equal(kl(data.frame(v = factor(plan(320))), data.frame(v = paste0(" ", plan(160)))),
               kl(plan(320), plan(160)))
})

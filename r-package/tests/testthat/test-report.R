# Results that releases 0.1.0 and 0.2.0 saved. The figures are those that they printed.
saved <- function(version) readRDS(test_path("stored", paste0("results-", version, ".rds")))

test_that("a saved comparison prints, tidies and plots", {
  old <- saved("0.2.0")$comparison
  expect_output(print(old), "KL\\(x \\|\\| y\\) +0.62 +0.17 to 1.42")
  expect_output(print(old), "\nwaiting\\*? +0.89 +0.43 to 1.97 +0.01")
  expect_near(tidy(old)$estimate, c(0.62, 0.78, 1.39, 0.144), 0.005)
  expect_equal(glance(old)$n_y, 70)
  expect_shown(plot(old), "short", "long", "waiting",
               "KL 0.62 (95% interval 0.17 to 1.42), p = 0.01")
  expect_shown(plot(old, what = "contours"), "short", "50% region")
})

test_that("saved tests print, tidy and plot", {
  tests <- c(saved("0.1.0"), saved("0.2.0")[c("test", "refit_test", "study")])
  statistics <- c("10.1", "9.19", "0.536", "2.95")
  for (i in seq_along(tests)) {
    expect_output(print(tests[[i]]), "p-value = 0.05")
    expect_equal(tidy(tests[[i]])$p.value, 0.05)
    expect_shown(plot(tests[[i]]), sprintf("Observed, %s (p = 0.05)", statistics[i]))
  }
})

test_that("a fit's printout counts its factors", {
  expect_output(print(gmm_fit(attitude, 1, "factor", factors = 2)), "factor covariances.*2 factors")
})

test_that("a study's printouts and pictures name its subjects, levels and groups", {
  set.seed(1)
  cells <- data.frame(id = rep(1:6, each = 120), arm = c("before", "drug", "sham"), u = rnorm(720))
  cells$kind <- ifelse(runif(720) < ifelse(cells$arm == "drug", 0.8, 0.2), "rare", "usual")
  two <- cells[cells$arm != "sham", ]
  result <- gmm_compare(two, group = "arm", subject = "id", k = 1)
  expect_output(print(result), "drug \\(6 subjects, 240 rows.*6 are paired.*describe only u")
  expect_shown(plot(result), "kind, % of rows", "rare", "Log ratio, drug to before")
  expect_output(print(gmm_test(two, group = "arm", subject = "id", k = 1)), "shows\\s+in\\s+kind")
  groups <- gmm_compare(cells[-1], group = "arm", k = 1)
  expect_output(print(groups), "from \"before\". The furthest is \"drug\"")
  expect_shown(plot(groups), "drug", "sham", "Differs most in kind")
})

test_that("unnamed columns keep their numbers when the fits leave one out", {
  set.seed(1)
  result <- gmm_compare(cbind(0:1, rnorm(100)), cbind(0:1, rnorm(100, 2)), k = 1)
  expect_equal(colnames(result$fits$x$means), "2")
  expect_shown(plot(result), "% of rows", "1, % of rows")
})

test_that("samples that are alike are drawn by their variables, and not by a flat log ratio", {
  result <- gmm_compare(trees, trees, serial = FALSE, seed = 1)
  expect_equal(result$estimates["tv", "estimate"], 0)
  shown <- shown_text(plot(result))
  expect_equal(sum(shown == "% of rows"), 3)
  expect_false(any(startsWith(shown, "Log ratio")))
})

test_that("samples that differ are not said to overlap by 100%", {
  result <- gmm_compare(sleep, group = "group", subject = "ID", seed = 1)
  expect_output(print(result), "samples differ .* overlap at least [0-9]+% \\(95% confidence")
})

test_that("a shift at equal covariates is called a shift, and its histogram unadjusted", {
  set.seed(1)
  rows <- data.frame(age = rnorm(600, 50, 10), arm = 0:1)
  rows$pressure <- rows$age + rnorm(600, -3 * rows$arm, 3)
  result <- gmm_compare(rows, group = "arm", given = "age", k = 1)
  expect_output(print(result), "pressure +0\\.\\d+ sd lower")
  expect_shown(plot(result), "pressure, unadjusted")
})

test_that("groups whose KL has no upper limit are drawn by Jensen-Shannon", {
  set.seed(1)
  groups <- gmm_compare(iris[sample(150), ], group = "Species", k = 1, B = 19)
  expect_output(print(groups), "report\\s+the\\s+overlap")
  expect_shown(plot(groups), "Jensen-Shannon, with 95% interval")
})

test_that("with a start and no tolerance, the steps are plain EM's", {
  set.seed(1)
  x <- rgmm(403, random_model(3, 2, names = c("a", "b")))
  want <- start <- gmm(1:3 / 6, x[1:3, ], 4 * diag(2))
  for (step in 1:4) want <- plain_em_step(x, want)
  fit <- expect_silent(gmm_fit(x, start = start, max_iter = 4, tol = 0))
  expect_equal(fit[names(want)], unclass(want))
  expect_equal(fit$loglik, sum(log(plain_density(x, want))))
  expect_equal(fit$trace[c(1, 5)], c(sum(log(plain_density(x, start))), fit$loglik))
  expect_equal(fit[c("df", "n", "iterations")], list(df = 17, n = 403, iterations = 4))
})

test_that("vectors, matrices and data frames give one fit, on any number of threads", {
  fit <- gmm_fit(faithful, 2, seed = 1, threads = 1)
  expect_near(fit$loglik, -1130.264, 1e-3)
  expect_identical(gmm_fit(as.matrix(faithful), 2, seed = 1, threads = 2), fit)
  expect_identical(gmm_fit(as.integer(faithful$waiting), 2, seed = 1),
                   gmm_fit(faithful$waiting, 2, seed = 1))
})

test_that("doubles are borrowed", {
  x <- matrix(rnorm(2e6), ncol = 2)
  for (data in list(x, as.data.frame(x))) {
    before <- gc(reset = TRUE)["Vcells", "max used"]
    gmm_fit(data, 1)
    expect_lt(gc()["Vcells", "max used"] - before, 5e5)
  }
})

test_that("each structure has its parameter count and its constraint", {
  set.seed(2)
  fit <- function(...) gmm_fit(iris[1:4], 3, ...)
  table <- fit(c("full", "diagonal", "spherical"), c(FALSE, TRUE))$selection
  counts <- with(table, setNames(df - 14, paste(covariance, shared)))
  want <- c("full FALSE" = 30, "full TRUE" = 10, "diagonal FALSE" = 12, "diagonal TRUE" = 4,
            "spherical FALSE" = 3, "spherical TRUE" = 1)
  expect_equal(counts[names(want)], want)
  expect_equal(table$BIC, -2 * table$loglik + table$df * log(150))
  expect_equal(which(table$chosen), which.min(table$BIC))
  expect_length(unique(c(fit("spherical", TRUE)$covariances)), 1)
})

test_that("a start may be labels, means or another fit, and keeps its order", {
  reversed <- factor(iris$Species, c("none", rev(levels(iris$Species))))
  fit <- gmm_fit(iris[1:4], start = reversed)
  expect_equal(order(fit$means[, "Petal.Length"]), 3:1)
  expect_equal(gmm_fit(iris[1:4], start = fit$means[, 4:1])$means, fit$means, tolerance = 1e-4)
  expect_equal(gmm_fit(iris[4:1], start = fit)$means[, 4:1], fit$means, tolerance = 1e-4)
  expect_refusal(gmm_fit(iris[1:4], start = list(1)), "model", "\"start\"")
})

test_that("whole weights repeat rows, and others keep the penalty", {
  set.seed(3)
  times <- rep(1:3, length.out = 272)
  repeated <- gmm_fit(faithful[rep(1:272, times), ], 2)
  expect_equal(BIC(gmm_fit(faithful, 2, weights = times)), BIC(repeated))
  expect_equal(BIC(gmm_fit(cbind(n = times, faithful), 2, weights = "n")), BIC(repeated))
  expect_equal(BIC(gmm_fit(faithful, 2, weights = rep(0.01, 272))), BIC(gmm_fit(faithful, 2)))
})

test_that("missing values give the maximum of the observed likelihood", {
  set.seed(4)
  a <- rnorm(60)
  b <- replace(a + rnorm(60), a > 0.5, NA)
  line <- coef(lm(b ~ a))
  fit <- gmm_fit(data.frame(a, b), 1)
  expect_equal(c(fit$means), c(mean(a), line[[1]] + line[[2]] * mean(a)), tolerance = 1e-4)
  expect_output(print(fit), paste(sum(is.na(b)), "missing values"))
})

test_that("fixed parameters stay, and are not counted", {
  start <- gmm(c(0.5, 0.5), c(55, 80), c(20, 20))
  fit <- gmm_fit(faithful$waiting, start = start, fixed = c("weights", "means"))
  expect_identical(fit[c("weights", "means")], start[c("weights", "means")])
  expect_equal(fit$df, 2)
})

test_that("a resolution's names are honoured", {
  fit <- gmm_fit(faithful, 1, resolution = c(waiting = 2, eruptions = 0))
  expect_equal(fit$resolution, c(0, 2))
  expect_refusal(gmm_fit(faithful, 1, resolution = c(waiting = 2)), "argument", "\"resolution\"")
})

test_that("the iteration limit warns, and progress is shown only on request", {
  set.seed(5)
  expect_warning(fit <- gmm_fit(faithful, 4, max_iter = 2), class = "gmmkl_warning_convergence")
  expect_false(fit$converged)
  shown <- function(...) capture.output(invisible(gmm_fit(quakes, 3, ...)), type = "message")
  expect_match(shown(progress = TRUE), "[0-9]")
  expect_length(shown(progress = FALSE), 0)
})

test_that("real data reach the best likelihoods known", {
  set.seed(6)
  samples <- gvhd()
  positive <- gmm_fit(samples$positive, 5)
  control <- gmm_fit(samples$control, 5)
  expect_gte(positive$loglik, -209452.7)
  expect_gte(control$loglik, -159897.6)
  expect_near(gmm_kl(positive, control), 3.45, 0.45)
})

test_that("the classic published fits are found", {
  skip_if_not_installed("MASS")
  skip_if_not_installed("mclust")
  for (seed in 1:3) {
    # Roeder's galaxies, whose outer groups have 7 and 3 rows.
    galaxies <- gmm_fit(MASS::galaxies / 1000, 3, seed = seed)
    expect_near(c(galaxies$means, 82 * galaxies$weights), c(9.71, 21.4, 33.04, 7, 72, 3), 0.01)
    expect_near(gmm_fit(MASS::galaxies / 1000, seed = seed)$means, galaxies$means, 0.01)
    # Old Faithful's waiting times, as in Benaglia and others (2009).
    waiting <- gmm_fit(faithful$waiting, 2, seed = seed)
    expect_near(c(waiting$means, waiting$loglik), c(54.615, 80.091, -1034.002), 0.001)
    # The acidity of lakes, as in McLachlan and Peel (2000), and Anderson's irises.
    acidity <- gmm_fit(mclust::acidity, 2, seed = seed)
    expect_near(c(acidity$means, acidity$loglik), c(4.33, 6.25, -184.64), 0.01)
    expect_near(gmm_fit(iris[1:4], 3, seed = seed)$loglik, -180.186, 0.001)
  }
})

test_that("clusters that look flat to a few components are all counted", {
  grid <- 7 * as.matrix(expand.grid(1:7, 1:7))
  for (centres in list(grid, grid * 6 / 7, 5 * cbind(1:20, 1:20))) {
    set.seed(1)
    x <- centres[rep(seq_len(nrow(centres)), each = 30), ] + rnorm(60 * nrow(centres))
    expect_length(gmm_fit(x)$weights, nrow(centres))
  }
})

test_that("the scraps of a sparse spiral are not counted as clusters", {
  set.seed(400)
  angle <- runif(400, 1, 14)
  x <- angle * cbind(cos(angle), sin(angle)) + rnorm(800, 0, 0.15)
  expect_length(suppressMessages(gmm_fit(x))$weights, 9)
})

test_that("each group's k goes on past 9 by itself", {
  set.seed(1)
  fits <- gmm_fit(c(rnorm(420, 8 * 1:14), rnorm(60)), by = rep(1:2, c(420, 60)))
  expect_equal(unname(lengths(lapply(fits, `[[`, "weights"))), c(14, 1))
  expect_equal(with(fits[[1]]$selection, k[chosen]), 14)
})

test_that("a table's counts are not taken for the values", {
  expect_refusal(gmm_fit(table(faithful$waiting), 2), "data", "\"weights\"")
})

test_that("each layout has labelled axes and a legend", {
  fit <- gmm_fit(faithful, 1:3, "full", seed = 1)
  flowers <- gmm_fit(iris, 1, by = "Species")
  expect_shown(plot(fit, data = faithful, main = "Geyser"), names(faithful), "1 (36%)", "Geyser")
  expect_shown(plot(fit, faithful, variables = "waiting"), "waiting", "Density", "2 (64%)")
  expect_shown(plot(flowers$setosa, data = iris), names(iris)[1:4], "1 (100%)")
  expect_shown(plot(flowers$setosa, flowers$virginica), "flowers$setosa", "flowers$virginica")
  expect_shown(plot(fit, what = "selection"), "BIC (smaller is better)", "Chosen")
  expect_shown(plot(gmm_test(1:20, 31:50, 1, B = 9)), "Permutations", "9 permutations")
  expect_shown(plot(flowers, iris, "Species"), levels(iris$Species), "50% region", "90% region")
  expect_shown(plot(fit, faithful, what = "profiles", level = 0.9), names(faithful),
               "Standardised mean, with 90% interval")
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

test_that("settings reach the picture, and none is ignored", {
  f <- gmm(1, c(a = 0, b = 0, c = 0), diag(3))
  picture <- styled(model_picture(list(f = f, g = f), NULL, "model", NULL, NULL, 0.5, list()),
                    list(col = c("red", "black"), lty = 3, ylim = list(0:1, 2:3, 4:5)))
  expect_equal(sapply(picture$key[1:2], `[[`, "col"), c("#FF0000FF", "#000000FF"))
  expect_equal(picture$key[[2]]$lty, "dotted")
  expect_equal(picture$panels$ymin, c(0, 2, 0, 4, 4, 0))
  expect_shown(plot(f, xlab = c("p", "q", "r"), sub = "note"), "p", "q", "r", "note")
  expect_false("1 (100%)" %in% shown_text(plot(f, legend = FALSE)))
  plot(f, variables = 1:2, xlim = c(9, -9), ylim = c(-5, 5))
  expect_equal(par("usr"), c(9, -9, -5, 5))
  expect_refusal(plot(f, colour = "red"), "argument", "\"colour\"")
  expect_refusal(plot(f, what = "selection", data = faithful), "argument", "\"data\" has no use")
  expect_refusal(plot(f, what = "profiles", level = 0.9), "argument", "\"level\" has no use")
})

test_that("the legend makes room for itself", {
  cloud <- expand.grid(x = 1:20, y = 1:20)
  plot(gmm(1, c(x = 10, y = 10), diag(2)), cloud, legend = "bottomleft", xlim = c(0, 21))
  expect_lt(par("usr")[3], -1)
  plot(gmm(1, c(x = 10, y = 10), diag(2)), cloud, legend = FALSE)
  expect_gt(par("usr")[3], -1)
})

test_that("profiles are standardised by the mixture's moments", {
  model <- gmm(c(0.5, 0.5), cbind(u = c(-3, 3), v = c(106, 94)), sd = cbind(c(4, 4), c(8, 8)))
  expect_equal(profile_picture(model, list(variables = 2:1))$layers[[1]]$y, c(0.6, -0.6))
})

test_that("autoplot draws what plot does", {
  skip_if_not_installed("ggplot2", "3.4.0")
  fit <- gmm_fit(faithful, 1:3, "full", seed = 1)
  picture <- ggplot2::autoplot(fit, faithful, main = "Geyser")
  expect_equal(sort(ggplot2::layer_data(picture)$y), sort(faithful$waiting))
  expect_shown(print(picture), "Geyser", "1 (36%)", names(faithful))
  expect_shown(print(ggplot2::autoplot(fit, what = "selection")), "Chosen")
  pairs <- ggplot2::autoplot(gmm_fit(iris[-1], 1, by = "Species"), xlab = c("p", "q", "r"))
  expect_shown(print(pairs + ggplot2::theme_bw()), "setosa", "Density", "p", "r")
  expect_refusal(ggplot2::autoplot(fit, las = 1), "argument", "\"las\"")
})

test_that("a comparison's summary shows what differs, and its contours stay available", {
  set.seed(1)
  centres <- cbind(u = c(0, 8, 0), v = c(0, 0, 8), w = 0)
  s <- list(before = blobs(c(200, 100, 100), centres)$x, after = blobs(c(280, 20, 100), centres)$x)
  result <- gmm_compare(s$before[, 1:3], s$after[, 1:3], k = 3, seed = 1)
  expect_shown(plot(result), "before", "after", "u", "v", "w", "% of rows", "No clear difference")
  expect_shown(plot(result, what = "contours"), "u", "v", "w", "50% region")
  expect_shown(plot(result, variables = 1:2, labels = c("p", "q")), "p", "q", "50% region")
  expect_refusal(plot(result, what = "summary", mass = 0.5), "argument", "\"mass\"")
  skip_if_not_installed("ggplot2", "3.4.0")
  expect_shown(print(ggplot2::autoplot(result)), "before", "% of rows by u")
  result$variables <- NULL
  expect_refusal(plot(result), "argument", "gmm_compare()")
})

test_that("rows are drawn by their weights, and a wild one leaves the axes alone", {
  model <- gmm(1, cbind(u = 0), sd = 1)
  drawn <- function(u, ...) .Call(C_draw, list(list(model), data = list(data.frame(u)), ...))
  heights <- drawn(c(0, 1), weights = c(3, 1))$points$y
  expect_equal(heights[c(2, 4)], c(0.75, 0.25))
  expect_lt(drawn(c(qnorm(ppoints(200)), 1e6))$panels$xmax, 4)
  expect_refusal(plot(model, 1:3, weights = c(1, -1, 1)), "argument", "\"weights\"")
})

test_that("bars begin at the least value, and not a whole bar below it", {
  counts <- data.frame(u = c(0, 1, rep(2:200, 2)))
  bars <- .Call(C_draw, list(list(gmm(1, cbind(u = 100), sd = 50)), data = list(counts)))$points
  expect_equal(bars$x[1], -0.5)
})

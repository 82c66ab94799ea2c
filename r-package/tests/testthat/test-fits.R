rows <- iris[-(51:85), ]
fits <- gmm_fit(rows, 1, by = "Species")

test_that("prediction is Bayes' rule, with the groups' sizes as priors", {
  densities <- sapply(split(rows[1:4], rows$Species), function(x) {
    plain_density(iris[1:4], gmm(1, colMeans(x), cov.wt(x, method = "ML")$cov))
  })
  posterior <- function(priors) proportions(densities * rep(priors, each = 150), 1)
  expect_equal(predict(fits, iris[5:1], "posterior"), posterior(c(50, 15, 50)))
  expect_equal(predict(fits, iris), factor(names(fits)[max.col(posterior(c(50, 15, 50)))]))
  named <- c(virginica = 1, setosa = 2, versicolor = 9)
  expect_equal(predict(fits, iris, "posterior", priors = named), posterior(c(2, 9, 1)))
  expect_refusal(predict(fits, iris, priors = c(a = 1, b = 1, c = 1)), "argument", "\"setosa\"")
})

test_that("the fits are still a list", {
  expect_s3_class(fits[2:3], "gmmkl_fits")
  expect_equal(levels(predict(fits[-1], iris)), c("versicolor", "virginica"))
  expect_equal(sapply(fits, nobs), c(setosa = 50, versicolor = 15, virginica = 50))
  expect_equal(c(gmm_dist(fits, "cs")), c(gmm_dist(lapply(fits, identity), "cs")))
  fits$extra <- 1
  expect_refusal(glance(fits), "model", "x$extra")
})

test_that("they print and tidy as one", {
  expect_output(print(fits), "3 groups in 4 variables.*versicolor +15")
  expect_equal(glance(fits)$BIC, unname(sapply(fits, BIC)))
  expect_named(summary(fits), names(fits))
  table <- tidy(fits, data = rows, by = "Species", conf.int = TRUE)
  expect_equal(table[table$group == "versicolor", -1], tidy(fits$versicolor, rows[51:65, ]),
               ignore_attr = "row.names")
  expect_equal(tidy(fits, rev(split(rows, rows$Species))), table)
  expect_refusal(tidy(fits, rows), "argument", "\"by\"")
  for (method in list(print, summary, tidy, glance, plot)) {
    expect_refusal(method(fits, typo = 1), "argument", "\"typo\"")
  }
})

test_that("whole recordings are labelled by the sum of their rows' evidence", {
  fits <- as_fits(list(low = gmm(1, -1, sd = 1), high = gmm(1, 1, sd = 1)))
  rows <- data.frame(v = c(2, -1, -0.5, 0.2), take = c("q", "p", "q", "p"))
  expect_identical(predict(fits, rows, by = "take"), factor(c(p = "low", q = "high"), names(fits)))
  expect_equal(predict(fits, rows$v, "posterior", by = rows$take)[, "high"],
               plogis(2 * c(p = -0.8, q = 1.5)))
  expect_error(predict(fits, rows$v, by = 1:3), "each of the 4 rows")
})

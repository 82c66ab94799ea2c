fit <- gmm_fit(faithful, 1:3, "full", seed = 1)

expect_generics_work <- function() {
  testthat::expect_output(print(fit), "2 components in 2 variables.*272 rows.*BIC 2322.19.*waiting")
  testthat::expect_output(print(summary(fit)), "Standard deviations.*Rounding steps.*Candidates")
  testthat::expect_equal(c(nobs(fit), attr(logLik(fit), "df")), c(272, 11))
  testthat::expect_equal(c(AIC(fit), AIC(fit, k = 3), BIC(fit)),
                         -2 * fit$loglik + 11 * c(2, 3, log(272)))
  single <- gmm_fit(faithful, 1)
  testthat::expect_equal(rownames(BIC(fit, single)), c("fit", "single"))
  testthat::expect_equal(
    unname(coef(fit)[c("weight2", "mean2.eruptions", "covariance2.eruptions.waiting")]),
    unname(c(fit$weights[2], fit$means[2, 1], fit$covariances[1, 2, 2]))
  )
  testthat::expect_equal(tidy(fit)$sd[4], sqrt(fit$covariances[2, 2, 2]))
  testthat::expect_equal(glance(fit)[c("k", "BIC")], data.frame(k = 2, BIC = BIC(fit)))
  for (absent in list(vcov, confint, fitted, residuals, formula)) {
    testthat::expect_error(absent(fit), class = "gmmkl_error")
  }
}

test_that("the generics work", {
  expect_generics_work()
})

test_that("they work beside gmm and broom, whose own objects are unharmed", {
  skip_if_not_installed("gmm")
  skip_if_not_installed("broom")
  theirs <- gmm::gmm(dist ~ speed, ~speed, data = cars)
  expect_equal(broom::tidy(theirs)$estimate, unname(coef(lm(dist ~ speed, cars))))
  expect_generics_work()
  expect_refusal(gmm_kl(fit, theirs), "model", "\"g\"", "another package")
})

test_that("another package's AIC method is passed over", {
  assign("AIC.gmm", function(object, ...) stop("not ours"))
  expect_equal(AIC(fit), 22 - 2 * fit$loglik)
})

test_that("a model that was not fitted has no figures", {
  model <- gmm(c(0.5, 0.5), 0:1, sd = 1:2)
  expect_output(print(summary(model)), "2 components in 1 variable")
  expect_refusal(logLik(model), "model", "gmm_fit()")
  expect_true(is.na(glance(model)$AIC))
  expect_equal(coef(model)[5:6], c(variance1.x = 1, variance2.x = 4))
})

test_that("rows are augmented and simulated", {
  rows <- augment(fit, cbind(id = letters[1:5], faithful[1:5, ]))
  terms <- plain_terms(faithful[1:5, ], fit)
  expect_named(rows, c("id", names(faithful), ".class", ".uncertainty", ".log_density"))
  expect_equal(as.integer(rows$.class), max.col(terms))
  expect_equal(rows$.uncertainty, apply(proportions(terms, 1), 1, min))
  expect_equal(augment(fit, c(3.6, 79)), rows[1, -1], ignore_attr = "row.names")
  expect_equal(simulate(fit, 7, seed = 1), as.data.frame(rgmm(7, fit, seed = 1)),
               ignore_attr = "seed")
  expect_refusal(predict(fit), "argument", "newdata")
  expect_refusal(predict(fit, faithful, typo = "density"), "argument", "\"typo\"")
})

test_that("new rows are scored, and no argument is ignored", {
  rows <- rbind(faithful[1:9, ], NA)
  scored <- logLik(fit, newdata = rows)
  expect_equal(c(scored, nobs(scored)), c(sum(log(plain_density(rows[1:9, ], fit))), 9))
  methods <- list(print, summary, tidy, glance, coef, logLik, nobs, AIC, BIC, plot)
  for (method in methods) expect_refusal(method(fit, typo = 1), "argument")
  expect_refusal(print(summary(fit), typo = 1), "argument", "\"typo\"")
  expect_refusal(BIC(fit, newdata = faithful), "argument")
  expect_refusal(augment(fit, faithful, newdata = faithful), "argument", "not both")
  expect_refusal(tidy(fit, faithful, conf.int = FALSE), "argument", "conf.int")
})

test_that("tidy's intervals are those of the matching parameters", {
  table <- tidy(fit, data = faithful, conf.int = TRUE, conf.level = 0.8)
  ends <- confint(fit, level = 0.8, data = faithful)
  expect_equal(unlist(table[3, c("conf.low", "weight.low", "sd.low")], use.names = FALSE),
               unname(ends[c("mean2.eruptions", "weight2", "covariance2.eruptions.eruptions"), 1]^
                        c(1, 1, 0.5)))
  expect_refusal(tidy(fit, conf.int = TRUE), "argument", "\"data\"")
})

test_that("glance has the entropy and the smallest class, and noise is class 0", {
  shares <- proportions(plain_terms(faithful, fit), 1)
  expect_near(unlist(glance(fit)[c("entropy", "smallest")]),
              c(1 + mean(rowSums(shares * log(shares))) / log(2), min(fit$weights)), 1e-5)
  noisy <- gmm(c(0.75, 0.25), c(0, 5), c(1, 1), noise = 0.2, noise_box = cbind(c(-50, 50)))
  expect_equal(unlist(glance(noisy)[c("smallest", "noise")]), c(smallest = 0.2, noise = 0.2))
  expect_equal(as.character(augment(noisy, c(0, 5, 40))$.class), c("1", "2", "0"))
  expect_equal(tail(coef(noisy), 1), c(noise = 0.2))
})

test_that("many candidates print briefly, and one that was passed over is explained", {
  many <- gmm_fit(faithful, 1:4, seed = 1)
  expect_lt(length(capture.output(summary(many))), 45)
  expect_false(any(grepl("passed over", capture.output(many))))
  many$selection[1, c("BIC", "note")] <- list(1000, "passed over: a spike")
  expect_match(paste(trimws(capture.output(many)), collapse = " "),
               "k = [0-9], .* has the least BIC, 1000.00, but was passed over: a spike.")
  expect_match(selection_picture(many)$sub, "passed over: a spike.")
})

test_that("a stored fit of 0.1.0 is shown", {
  old <- fit
  old[c("code", "entropy", "passes", "weight_type")] <- NULL
  old$selection$code <- NULL
  expect_output(print(summary(old)), "with full covariances\n.*Candidates")
  expect_true(is.na(glance(old)$entropy))
  expect_true("full" %in% sapply(selection_picture(old)$layers, `[[`, "label"))
})

test_that("methods take what their generics' callers pass, and no misspelt argument", {
  fit <- gmm_fit(faithful, 2)
  result <- gmm_compare(faithful$waiting[1:100], faithful$waiting[101:200], B = 19)
  expect_output(print(list(fit, result, summary(fit)), quote = FALSE, right = TRUE), "Gaussian")
  expect_identical(tidy(result, conf.int = TRUE, conf.level = 0.95), tidy(result))
  expect_error(tidy(result, conf.level = 0.5), "conf.level")
  expect_error(print(fit, quote = FALSE, digts = 3), "digts")
})

test_that("a component may be deleted by hand", {
  fit <- gmm_fit(faithful$waiting, 2)
  fit[c("weights", "means", "covariances")] <- list(1, fit$means[1], 30)
  expect_equal(dgmm(50, fit), dnorm(50, fit$means[1], sqrt(30)))
  expect_output(print(fit), "1 component")
})

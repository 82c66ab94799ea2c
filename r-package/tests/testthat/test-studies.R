# Covariates, subjects, series, many groups and models.
alarms <- function(runs, test) sum(replicate(runs, test()$p.value <= 0.05))
covers <- function(result, truth) {
  result$estimates["kl", "conf.low"] <= truth && truth <= result$estimates["kl", "conf.high"]
}

patients <- function(years, effect, n = 300) {
  age <- rnorm(n, years, 10)
  sex <- sample(c("f", "m"), n, TRUE, c(years, 100 - years))
  data.frame(age, sex, pressure = rnorm(n, age + 5 * (sex == "m") + 8 * effect, 8))
}

# A subject for each of the `arms`, with a mean of its own.
study <- function(arms, effect, cells = 50, spread = 0.2, id = seq_along(arms)) {
  visit <- rep(seq_along(arms), rep_len(cells, length(arms)))
  means <- effect * arms + rnorm(length(arms), 0, spread)
  data.frame(id = id[visit], arm = c("control", "treated")[1 + arms[visit]],
             v = rnorm(length(visit), means[visit]))
}
by_subject <- function(call, rows, ...) call(rows, group = "arm", subject = "id", ...)

series <- function(r, at = 0, n = 600) at + sqrt(1 - r^2) * c(arima.sim(list(ar = r), n))

test_that("covariates explain what they can, and no more", {
  set.seed(1)
  given <- c("age", "sex")
  expect_lte(alarms(30, \() gmm_test(patients(60, 0), patients(52, 0), given = given, B = 19)), 6)
  result <- gmm_compare(patients(60, 1, 800), patients(52, 0, 800), given = given, B = 99)
  expect_near(result$estimates["kl", "estimate"], 0.5, 0.2)
  expect_equal(c(result$variables$variable, result$design$given), c("pressure", given))
  expect_warning(gmm_test(patients(90, 0), patients(10, 0), given = "age"), "hardly overlap")
  expect_refusal(gmm_test(cars, cars, given = 1:2), "data", "not given")
  expect_refusal(gmm_test(patients(60, 0)[-2], patients(60, 0)[-2], given = "age", measure = "kl"),
                 "argument", "score test")
})

test_that("the numbers of given columns are those of the table as it came", {
  rows <- data.frame(arm = 1:2, a = sin(1:60), b = cos(1:60), c = tan(1:60))
  result <- gmm_test(rows, group = "arm", given = 2, serial = FALSE, B = 1)
  expect_equal(result$design$given, "a")
})

test_that("an uneven batch is no condition", {
  set.seed(2)
  expect_lte(alarms(30, function() {
    rows <- transform(study(rep(c(0, 1, 0, 1), c(8, 2, 2, 8)), 0), late = id > 10)
    by_subject(gmm_test, transform(rows, v = v + 2 * late), given = "late", B = 19)
  }), 6)
})

# With a spread of 0.5 the arms' populations have the variance 1.25.
test_that("intervals over subjects cover, also for few and unequal ones", {
  set.seed(3)
  runs <- replicate(20, simplify = FALSE, {
    by_subject(gmm_compare, study(rep(0:1, 4), 1, c(20, 40, 80), spread = 0.5))
  })
  expect_gte(sum(vapply(runs, covers, NA, 1 / 2.5)), 16)
  expect_equal(runs[[1]]$design[c("units", "groups", "rows", "subjects")],
               list(units = "subjects", groups = c("treated", "control"), rows = c(180, 160),
                    subjects = c(4, 4)))
})

test_that("the sub-population that shrinks has an interval, and each subject its shares", {
  set.seed(4)
  rows <- study(rep(0:1, 5), 0, cells = 200, spread = 0)
  rows$v <- rows$v + 8 * (runif(2000) < ifelse(rows$arm == "treated", 0.2, 0.6))
  result <- by_subject(gmm_compare, rows, k = 2)
  expect_near(unlist(result$clusters[2, c("log_ratio", "conf.low", "conf.high")]),
              rep(-log(3), 3), c(0.2, 0.5, 0.5))
  expect_near(result$shares[as.character(1:10), 2], tapply(rows$v > 4, rows$id, mean), 0.01)
})

test_that("a small subject, stray labels and long identifiers cost nothing", {
  set.seed(5)
  rows <- study(rep(0:1, 6), 0.3, cells = c(60, rep(500, 11)), spread = 0.02, id = 1e15 + 1:12)
  rows$arm[1000:1002] <- c("", NA, "traeted")
  expect_message(expect_warning(result <- by_subject(gmm_test, rows, B = 199), "\"traeted\""),
                 "2 rows were left out")
  expect_lte(result$p.value, 0.02)
  expect_equal(c(result$design$subjects, sum(result$design$rows)), c(6, 6, nrow(rows) - 3))
})

test_that("few assignments are each taken once", {
  set.seed(6)
  pairs <- study(rep(0:1, 4), 3, id = rep(1:4, each = 2))
  expect_warning(result <- by_subject(gmm_test, pairs), "only 16 ways")
  expect_equal(c(result$p.value, length(result$null), result$design$paired), c(2 / 16, 16, 4))
  apart <- gmm_test(c(-1, 0, 1, 2), 100 + 1:5, k = 1, measure = "jeffreys")
  expect_equal(apart$p.value, 1 / choose(9, 4))
})

test_that("rows in time order keep the test's size and the interval's coverage", {
  set.seed(7)
  for (r in c(0.5, 0.9)) expect_lte(alarms(20, \() gmm_test(series(r), series(r), B = 19)), 5)
  runs <- replicate(10, gmm_compare(series(0.8, 1), series(0.8), B = 39), simplify = FALSE)
  expect_gte(sum(vapply(runs, \(run) covers(run, 0.5) && run$p.value <= 0.05, NA)), 8)
  # A mean of such a series is worth (1 - r) / (1 + r) of its rows.
  expect_near(median(sapply(runs, `[[`, "n")), 600 / 9, 25)
  expect_equal(gmm_test(series(0.8), series(0.8), serial = FALSE, B = 1)$design$units, "rows")
})

test_that("sorted rows are no series, and a chain's repeats are no copies", {
  set.seed(8)
  said <- capture_messages(result <- gmm_test(sort(rnorm(300, 0.5)), sort(rnorm(300)), B = 99))
  expect_match(said, "sorted or have a trend")
  expect_equal(result$p.value, 0.01)
  stacked <- suppressMessages(gmm_test(c(rnorm(900), rnorm(100, 9)), rnorm(1000), B = 99))
  expect_equal(stacked$p.value, 0.01)
  chain <- function() rep(rnorm(300), 1 + rpois(300, 1))
  expect_no_warning(result <- gmm_test(chain(), chain(), B = 19))
  expect_equal(result$design$units, "stretches")
})

test_that("a Metropolis chain does not differ from independent draws of its target", {
  set.seed(10)
  metropolis <- function(n) {
    rows <- matrix(rnorm(3 * n), n)
    for (i in 2:n) {
      last <- rows[i - 1, ]
      tried <- last + 1.5 * rows[i, ]
      rows[i, ] <- if (2 * log(runif(1)) < sum(last^2 - tried^2)) tried else last
    }
    rows
  }
  expect_lte(alarms(10, \() gmm_test(metropolis(3000), matrix(rnorm(6000), 2000), B = 19)), 2)
  expect_lt(c(gmm_dist(metropolis(6000), by = rep(1:2, each = 3000))), 0.3)
  expect_lt(mean(gmm_dist(metropolis(30000), by = rep(1:10, each = 3000))), 0.15)
})

test_that("one slow variable in a chain is no difference from independent draws", {
  set.seed(11)
  slow <- function() c(arima.sim(list(ar = 0.9), 600)) * sqrt(0.19)
  chain <- function() cbind(slow(), matrix(rnorm(3000), 600))
  expect_lte(alarms(60, \() gmm_test(chain(), matrix(rnorm(12000), 2000), B = 19)), 6)
})

test_that("dependence that the groups of one table share costs no power, and their own counts", {
  set.seed(13)
  series <- function(n) c(arima.sim(list(ar = 0.9), n)) * sqrt(0.19)
  shared <- function(arm, effect) gmm_test(series(1000) + effect * arm, group = arm, B = 39)
  expect_gte(alarms(10, \() shared(rbinom(1000, 1, 0.5), 0.3)), 8)
  expect_gte(alarms(10, \() shared(1:1000 %% 2, 0.3)), 8)
  expect_lte(alarms(20, \() shared(cumsum(runif(1000) < 0.2) %% 2, 0)), 3)
  own <- function(arm) gmm_test(unsplit(lapply(table(arm), series), arm), group = arm, B = 39)
  expect_lte(alarms(20, \() own(rbinom(1000, 1, 0.5))), 3)
})

test_that("many rows do not turn two covariates' interaction into a difference", {
  set.seed(14)
  p <- replicate(6, {
    rows <- data.frame(a = rnorm(10000), b = rnorm(10000))
    rows$v <- with(rows, a * b + sin(2 * a) + rnorm(10000, 0, 0.3))
    arm <- runif(10000) < plogis(rows$a - rows$b)
    gmm_test(rows, group = arm, given = c("a", "b"), B = 19)$p.value
  })
  expect_gt(mean(p), 0.3)
})

test_that("covariates go with subjects, whether they belong to rows or to subjects", {
  set.seed(12)
  study <- function(effect, of_subjects) {
    id <- rep(1:32, each = 30)
    arm <- id > 16
    age <- 0.5 * arm + if (of_subjects) rnorm(32)[id] else rnorm(960)
    v <- age + effect * arm + rnorm(32, 0, 0.3)[id] + rnorm(960, 0, sqrt(0.91))
    gmm_compare(data.frame(id, arm, age, v), group = "arm", subject = "id", given = "age", B = 39)
  }
  for (of_subjects in c(FALSE, TRUE)) {
    expect_lte(alarms(10, \() study(0, of_subjects)), 2)
    runs <- replicate(10, with(study(0.8, of_subjects), c(unlist(estimates["kl", ]), p = p.value)))
    expect_gte(sum(runs["p", ] <= 0.05), 8)
    expect_near(median(runs["estimate", ]), 0.32, 0.15)
    expect_lt(median(runs["conf.high", ]), 1.2)
  }
})

test_that("many groups are each compared with the reference, by any threads or workers", {
  set.seed(9)
  week <- sample(rep(1:4, 400))
  rows <- data.frame(week, delay = rnorm(1600, week == 3), line = sample(letters[1:3], 1600, TRUE))
  weekly <- function(...) gmm_compare(rows, group = "week", reference = 2, B = 99, seed = 1, ...)
  result <- weekly(threads = 1)
  expect_equal(as.character(glance(result)$group), c("1", "3", "4"))
  expect_near(glance(result)$kl, c(0, 0.5, 0), c(0.05, 0.2, 0.05))
  expect_equal(nrow(tidy(result, "variables")), 6)
  expect_identical(weekly(threads = 2), result)
  expect_refusal(gmm_compare(rows, group = "week", reference = 5), "argument", "\"reference\"")
  skip_on_cran()
  cl <- local_cluster(2)
  expect_identical(weekly(cl = cl), result)
  for (call in list(\(...) gmm_compare(rows[week == 1, -1], rows[week == 3, -1], ...),
                    \(...) gmm_dist(rows[-1], by = rep(1:10, 160), ...))) {
    expect_identical(call(seed = 1, cl = cl), call(seed = 1))
  }
})

test_that("a sample is compared with a model, on either side", {
  set.seed(10)
  x <- rnorm(1000)
  wide <- gmm(1, 1, sd = 2)
  expect_near(gmm_compare(x, wide, B = 19)$estimates["kl", "estimate"], log(2) - 0.25, 0.08)
  expect_near(gmm_compare(wide, x, B = 19)$estimates["kl_reverse", "estimate"], log(2) - 0.25, 0.08)
  model <- gmm(c(0.3, 0.7), c(0, 3), sd = c(1, 0.5))
  expect_lte(alarms(20, \() gmm_test(rgmm(100, model), model, k = 2, B = 19)), 5)
  skewed <- rgamma(500, 3)
  expect_lte(gmm_test(skewed, gmm_fit(skewed, 1), B = 99)$p.value, 0.05)
  expect_refusal(gmm_compare(wide, model), "argument", "gmm_kl()")
})

test_that("weights mean the same against a model, however they are given", {
  set.seed(11)
  rows <- data.frame(w = rep(1:4, 25), v = rnorm(100))
  model <- gmm(1, cbind(v = 0), sd = 1)
  null <- function(...) gmm_test(..., weight_type = "counts", k = 1, B = 9, seed = 1)$null
  expect_equal(null(rows, model, weights = "w"), null(rows["v"], model, weights = rows$w))
  expect_equal(null(model, rows, weights = "w"), null(model, rows["v"], weights = rows$w))
})

test_that("weights that undo a shift keep the test's size", {
  set.seed(1)
  expect_lte(alarms(200, \(v = rnorm(150, 0.8)) {
    gmm_test(v, rnorm(500), weights = list(exp(-0.8 * v), NULL), weight_type = "sampling", B = 19)
  }), 20)
})

test_that("a fit is known as the sample's own when the rows have gaps too", {
  set.seed(15)
  p <- replicate(12, {
    x <- matrix(ifelse(runif(600) < 0.1, NA, rnorm(600)), 200)
    gmm_test(x, gmm_fit(x, 1), B = 39)$p.value
  })
  expect_lt(mean(p), 0.75)
})

test_that("a sample's own fit is tested on what fitting cannot match", {
  set.seed(1)
  own <- function(x) gmm_test(x, gmm_fit(x, 1), B = 39)
  expect_gte(alarms(10, \() own(rgamma(300, 6))), 7)
  expect_lte(alarms(20, \() own(rnorm(300))), 4)
})

test_that("the test sees a correlation among many variables, and one variable's scale", {
  set.seed(1)
  normal <- function(d) matrix(rnorm(100 * d), 100)
  expect_equal(gmm_test(normal(45), (normal(45) + rnorm(100)) / sqrt(2), B = 99)$p.value, 0.01)
  clustered <- function() normal(3) + 6 * (runif(100) < 0.5)
  expect_equal(gmm_test(clustered(), t(t(clustered()) * c(1.5, 1, 1)), B = 99)$p.value, 0.01)
})

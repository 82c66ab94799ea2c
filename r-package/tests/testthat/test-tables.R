# Samples with the columns that real tables have.
kl_of <- function(p, q) sum(p * log(p / q))
estimate <- function(x, y, ...) gmm_compare(x, y, B = 39, ...)$estimates

test_that("a flag that becomes commoner is measured", {
  set.seed(1)
  draw <- function(share) data.frame(amount = rnorm(1000), flag = sample(1000) <= 1000 * share)
  result <- estimate(draw(0.02), draw(0.1))
  expect_near(result["kl", "estimate"], kl_of(c(0.02, 0.98), c(0.1, 0.9)), 0.02)
  expect_gt(result["js", "conf.low"], 0)
})

test_that("categories give the KL of their shares, as text or as dummies", {
  set.seed(2)
  counts <- rep(c(150, 50), 6)
  truth <- kl_of(counts / 1200, rev(counts) / 1200)
  months <- lapply(list(counts, rev(counts)), function(n) sample(rep(1:12, n)))
  dummies <- lapply(months, function(month) outer(month, 2:12, "==") + 0)
  expect_near(estimate(dummies[[1]], dummies[[2]])["kl", "estimate"], truth, 0.1)
  result <- gmm_compare(data.frame(month = month.name[months[[1]]]),
                        data.frame(month = factor(month.name[months[[2]]], rev(month.name))))
  expect_near(result$estimates["kl", "estimate"], truth, 0.1)
  expect_equal(with(result$levels, share_x[match(month.name, level)]), counts / 1200)
  expect_null(result$fits)
  expect_output(print(result), "month")
})

test_that("a level that one sample lacks leaves the KL unbounded", {
  set.seed(3)
  draw <- function(levels) data.frame(v = rnorm(400), plan = sample(levels, 400, TRUE))
  result <- estimate(draw(c("a", "b", "c")), draw(c("a", "b")))
  expect_equal(is.finite(result$conf.high), c(FALSE, TRUE, FALSE, TRUE, TRUE))
  expect_near(result["kl_reverse", "estimate"], log(1.5), 0.12)
})

test_that("one cluster of many markers shrinks", {
  set.seed(4)
  centres <- matrix(rnorm(60, sd = 2), 3)
  x <- blobs(c(300, 300, 300), centres)$x
  result <- gmm_compare(x, blobs(c(420, 420, 60), centres)$x, B = 99)
  expect_near(result$estimates["kl", "estimate"], kl_of(rep(1 / 3, 3), c(7, 7, 1) / 15), 0.15)
  expect_near(max(result$clusters$log_ratio), log(5), 0.2)
})

test_that("values that differ only by storage are equal", {
  set.seed(5)
  single <- function(x) readBin(writeBin(x, raw(), size = 4), "numeric", length(x), size = 4)
  x <- cbind(log1p(rpois(300, 3)), round(rnorm(300, 5), 1), rnorm(300, 40, 6))
  stored <- cbind(signif(x[, 1], 6), single(x[, 2]), round(x[, 3]))
  result <- gmm_compare(x, stored, B = 39)
  expect_equal(c(result$estimates$estimate, result$p.value), c(rep(0, 5), 1))
})

test_that("columns that describe no population are named, and decide nothing", {
  set.seed(6)
  draw <- function(from, ...) {
    data.frame(visitor = paste0("u", from + 1:200), seen = as.Date("2026-01-01") + from + 1:200,
               day = format(as.Date("2026-01-01") + from + 1:2), id = from + 1:200,
               v = rnorm(200), ...)
  }
  x <- draw(0, extra = 1, pulse = 1)
  said <- capture_messages(result <- gmm_compare(x, draw(200, pulse = NA)))
  for (name in c("visitor", "seen", "day", "id", "extra", "pulse")) {
    expect_match(said, paste0("\"", name, "\" was left out"), all = FALSE)
  }
  expect_equal(result$variables$variable, "v")
  expect_refusal(gmm_compare(draw(0)[1:2], draw(200)[1:2]), "data", "no column")
  expect_refusal(gmm_compare(data.frame(v = 1:9), data.frame(v = letters)), "mismatch", "\"v\"")
})

test_that("many columns that are left out hide no warning", {
  x <- data.frame(a = sin(1:30), b = 1:30 / 7, matrix(0, 30, 20))
  said <- capture_messages(expect_warning(gmm_test(x, x[1:2] + 9, given = "b"), "overlap"))
  expect_match(said[length(said)], "further messages")
})

test_that("gaps that depend on another column are no difference, and are reported apart", {
  set.seed(7)
  draw <- function(a = rnorm(200)) cbind(a, b = 0.8 * a + 0.6 * rnorm(200))
  thinned <- function(x = draw()) replace(x, 200 + which(runif(200) < plogis(2 * x[, 1] - 1.5)), NA)
  expect_lte(sum(replicate(30, gmm_test(thinned(), draw(), B = 19)$p.value <= 0.05)), 6)
  x <- thinned()
  variables <- gmm_compare(x, draw(), B = 99)$variables
  expect_equal(variables$missing_x, unname(colMeans(is.na(x))))
  expect_equal(variables$p.missing, c(1, 0.01))
})

test_that("rows of weight 0 count nowhere, and neither do their gaps", {
  set.seed(8)
  x <- matrix(rnorm(200), 100)
  y <- matrix(rnorm(200, 0.5), 100)
  counted <- function(x, counts) {
    gmm_compare(x, y, weights = list(counts, NULL), weight_type = "counts", B = 19, seed = 1)
  }
  parts <- c("estimates", "variables", "p.value", "n")
  expect_equal(counted(rbind(x, 30, c(NA, 1)), c(rep(3, 100), 0, 0))[parts],
               counted(x, rep(3, 100))[parts])
})

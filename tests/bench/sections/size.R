# How often the tests reject at 5% when the null is true.
runs <- size(600, 10)
positive <- gvhd()$positive
cells <- function(n) positive[sample(nrow(positive), n), ]
normal <- function(n, d) matrix(rnorm(n * d), n)
gappy <- function(x, chances) replace(x, runif(length(x)) < rep(chances, each = nrow(x)), NA)
test <- function(...) gmm_test(..., B = 19)

weighted <- function(x, y, weights, ...) {
  test(x, y, ..., weights = list(weights, NULL), weight_type = "sampling")
}

# The second half of the subjects form the second condition, unless `second` says which.
study <- function(sizes, between, second = seq_along(sizes) > length(sizes) / 2) {
  subject <- rep(seq_along(sizes), sizes)
  rows <- cells(sum(sizes))
  rows[, 1] <- rows[, 1] + rnorm(length(sizes), 0, between)[subject]
  test(rows, k = 2, group = second[subject], subject = subject)
}

nulls <- list(
  "GvHD, 150 + 75 rows, k = 3" = function() test(cells(150), cells(75), 3),
  "100 + 1,000 rows; half of the 100 lack a variable" = function() {
    test(gappy(normal(100, 2), c(0, 0.5)), normal(1000, 2))
  },
  "50 + 300 rows, d = 10; each sample has most gaps in other variables" = function() {
    chances <- rep(c(0.4, 0.05), each = 5)
    test(gappy(normal(50, 10), chances), gappy(normal(300, 10), rev(chances)))
  },
  "300 + 300 rows; dropout in one that depends on another column" = function() {
    draw <- function(first = rnorm(300)) cbind(first, first + rnorm(300))
    x <- draw()
    x[runif(300) < plogis(2 * x[, 1] - 1), 2] <- NA
    test(x, draw())
  },
  "50 rows with log-normal sampling weights + 500 without" = function() {
    weighted(normal(50, 2), normal(500, 2), rlnorm(50))
  },
  "The same, by the refitting test" = function() {
    weighted(normal(50, 2), normal(500, 2), rlnorm(50), k = 1, measure = "jeffreys")
  },
  "100 rows whose weights undo a shift of 0.7 sd + 500 without" = function() {
    x <- rnorm(100, 0.7)
    weighted(x, rnorm(500), dnorm(x) / dnorm(x, 0.7))
  },
  "6 + 6 subjects of 50 cells, each with its own mean" = function() study(rep(50, 12), 40),
  "6 subjects of 25 cells + 18 of 100" = function() {
    study(rep(c(25, 100), c(6, 18)), 0, 1:24 > 6)
  },
  "300 rows against their own fit, k = 2" = function() {
    x <- normal(300, 2) + 3 * (runif(300) < 0.4)
    test(x, gmm_fit(x, 2))
  },
  "`gmm_lrt`: 100 rows of one Gaussian" = function() gmm_lrt(rnorm(100), 1, 19),
  "`gmm_lrt`: 200 rows of two Gaussians, d = 2" = function() {
    gmm_lrt(normal(200, 2) + 3 * (runif(200) < 0.4), 2, 19)
  }
)

set.seed(1)
do.call(rbind, unname(Map(function(name, run) {
  p <- replicate(runs, suppressMessages(suppressWarnings(run()))$p.value)
  row(list("True null" = name, Runs = count(runs),
           Rejected = sprintf("%.1f%%", 100 * mean(p <= 0.05 + 1e-9))))
}, names(nulls), nulls)))

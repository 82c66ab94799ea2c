# Whole calls under default settings, where they are slowest: on many columns, and with gaps.
suppressMessages(library(mclust))

# Three clusters of correlated variables, with a share of the values missing.
clusters <- function(n, d, gaps) {
  spread <- chol(0.5^abs(outer(seq_len(d), seq_len(d), "-")))
  centres <- matrix(rnorm(3 * d, 0, 2), 3)
  x <- centres[sample(3, n, TRUE), ] + matrix(rnorm(n * d), n) %*% spread
  replace(x, runif(n * d) < gaps, NA)
}

# `prepare` is not timed, and what it gives is the second argument of `ours`.
job <- function(call, n, d, ours, gaps = 0, theirs = NULL, prepare = function(x) NULL) {
  n <- size(n, 200)
  d <- size(d, 3)
  set.seed(1)
  x <- clusters(n, d, gaps)
  prepared <- prepare(x)
  timed <- function(work) function() seconds(suppressMessages(suppressWarnings(work())))
  taken <- interleave(list(timed(function() ours(x, prepared))), 2)[[1]]
  peer <- if (!is.null(theirs)) timed(function() theirs(x))()
  row(list(Call = sprintf("`%s`", call), Rows = count(n), Columns = count(d),
           Gaps = sprintf("%g%%", 100 * gaps), Time = duration(taken),
           "`Mclust`" = if (is.null(peer)) "" else duration(peer),
           Ratio = if (is.null(peer)) "" else times(peer / taken)))
}

fit <- function(x, ...) gmm_fit(x)
mclust_fit <- function(x) Mclust(x, verbose = FALSE)
three_components <- function(x) gmm_fit(head(x, 2000), 3)

rbind(
  job("gmm_fit", 2000, 10, fit, theirs = mclust_fit),
  job("gmm_fit", 2000, 30, fit, theirs = mclust_fit),
  job("gmm_fit", 600, 50, fit, theirs = mclust_fit),
  job("gmm_fit", 2000, 10, fit, gaps = 0.2),
  job("gmm_lrt", 500, 10, function(x, ...) gmm_lrt(x), gaps = 0.2),
  job("confint", 10000, 20, function(x, model) confint(model, data = x), gaps = 0.2,
      prepare = three_components),
  job("predict(type = \"p.value\")", 10000, 30, function(x, model) predict(model, x, "p.value"),
      gaps = 0.2, prepare = three_components)
)

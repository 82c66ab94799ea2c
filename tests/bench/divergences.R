# What the sections on the accuracy of gmm_compare() share.

# From the distances to the fifth neighbour in each sample, with standardised columns.
neighbours <- function(x, y) {
  sds <- apply(rbind(x, y), 2, sd)
  x <- scale(x, FALSE, sds)
  y <- scale(y, FALSE, sds)
  ratios <- RANN::nn2(y, x, 5)$nn.dists[, 5] / RANN::nn2(x, x, 6)$nn.dists[, 6]
  ncol(x) * mean(log(ratios)) + log(nrow(y) / (nrow(x) - 1))
}

# One comparison, beside the true "kl", "js" and "tv".
judged <- function(truth, ...) {
  ours <- suppressMessages(suppressWarnings(gmm_compare(..., B = 99)))$estimates[names(truth), ]
  c(gmm_compare = ours$estimate[1], unbounded = is.infinite(ours$conf.high[1]),
    ours$conf.low <= truth + 1e-9 & truth <= ours$conf.high)
}

# The cells of a table's row, from a column for each run.
accuracy <- function(runs, truth, methods) {
  percent <- function(name) sprintf("%.0f", 100 * mean(runs[name, ]))
  error <- function(name) {
    errors <- runs[name, ] - truth[["kl"]]
    if (anyNA(errors)) "" else sprintf("%.3f", sqrt(mean(errors^2)))
  }
  c(list(Runs = ncol(runs), KL = sprintf("%.2f", truth[["kl"]])), sapply(methods, error),
    list("Covered, %" = toString(sapply(names(truth), percent)),
         "Unbounded, %" = percent("unbounded")))
}

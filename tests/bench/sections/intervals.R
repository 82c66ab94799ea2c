# How close gmm_compare() comes to known divergences, and how often its 95% intervals hold them.
source("populations.R", local = TRUE)

# KL and Jensen-Shannon, from the true densities at a million rows of each population.
true_divergences <- function(setting, draws) {
  ratios <- lapply(1:2, function(own) {
    rows <- setting$populations[[own]]$draw(draws)
    setting$populations[[own]]$log(rows) - setting$populations[[3 - own]]$log(rows)
  })
  c(kl = mean(ratios[[1]]), js = mean(log(2 * plogis(unlist(ratios)))))
}

compared <- function(x, y, seed) {
  weights <- if (!is.null(x$weights)) list(x$weights, y$weights)
  gmm_compare(x$rows, y$rows, B = 1, weights = weights, weight_type = x$type, seed = seed)$estimates
}

two_fits <- function(x, y) {
  fits <- lapply(list(x, y), function(sample) {
    gmm_fit(sample$rows, 1:6, covariance = "full", nstart = 1, tol = 1e-5,
            weights = sample$weights, weight_type = sample$type)
  })
  gmm_kl(fits[[1]], fits[[2]], tol = 0.01)
}

# From the distances to the fifth neighbour in each sample, with standardised columns.
neighbours <- function(x, y) {
  if (!is.null(x$weights) || anyNA(x$rows) || anyDuplicated(x$rows[, 1]) > 0) return(NA)
  sds <- apply(rbind(x$rows, y$rows), 2, sd)
  x <- scale(x$rows, FALSE, sds)
  y <- scale(y$rows, FALSE, sds)
  ratios <- RANN::nn2(y, x, 5)$nn.dists[, 5] / RANN::nn2(x, x, 6)$nn.dists[, 6]
  ncol(x) * mean(log(ratios)) + log(nrow(y) / (nrow(x) - 1))
}

one_run <- function(seed, setting, truth) {
  set.seed(seed)
  samples <- Map(function(observe, ...) observe(...), setting$observe, setting$populations,
                 setting$n)
  ours <- do.call(compared, c(samples, seed))[names(truth), ]
  c(ours = ours$estimate[1], fits = do.call(two_fits, samples),
    neighbours = do.call(neighbours, samples), unbounded = is.infinite(ours$conf.high[1]),
    covers = ours$conf.low <= truth & truth <= ours$conf.high, d = ncol(samples[[1]]$rows))
}

summarised <- function(setting) {
  set.seed(0)
  truth <- true_divergences(setting, size(1e6, 1e3))
  seeds <- seq_len(size(setting$runs, 1))
  runs <- suppressMessages(suppressWarnings(sapply(seeds, one_run, setting, truth)))
  percent <- function(name) sprintf("%.0f%%", 100 * mean(runs[name, ]))
  error <- function(name) {
    errors <- runs[name, ] - truth[["kl"]]
    if (anyNA(errors)) "" else sprintf("%.3f, %.3f", mean(errors), sqrt(mean(errors^2)))
  }
  row(list(Populations = setting$name, d = runs[["d", 1]],
           Rows = paste(count(unique(setting$n)), collapse = " + "),
           Runs = length(seeds), KL = sprintf("%.2f", truth[["kl"]]), "Two fits" = error("fits"),
           Neighbours = error("neighbours"), gmm_compare = error("ours"),
           "KL covered" = percent("covers.kl"), Unbounded = percent("unbounded"),
           "JS covered" = percent("covers.js")))
}

do.call(rbind, lapply(size(settings, settings[c(2, 21, 24)]), summarised))

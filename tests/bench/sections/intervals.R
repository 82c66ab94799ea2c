# How close gmm_compare() comes to known divergences, and how often its 95% intervals hold them.
source("populations.R", local = TRUE)
source("divergences.R", local = TRUE)

# From the true densities at many rows of each population.
true_divergences <- function(setting, draws) {
  ratios <- lapply(1:2, function(own) {
    rows <- setting$populations[[own]]$draw(draws)
    setting$populations[[own]]$log(rows) - setting$populations[[3 - own]]$log(rows)
  })
  both <- unlist(ratios)
  c(kl = mean(ratios[[1]]), js = mean(log(2) + plogis(both, log.p = TRUE)),
    tv = mean(abs(tanh(both / 2))))
}

one_run <- function(seed, setting, truth) {
  set.seed(1000 + seed)
  samples <- Map(function(observe, ...) observe(...), setting$observe, setting$populations,
                 setting$n)
  x <- samples[[1]]
  y <- samples[[2]]
  plain <- is.null(x$weights) && !anyNA(x$rows) && anyDuplicated(x$rows[, 1]) == 0
  c(judged(truth, x$rows, y$rows, weights = if (!is.null(x$weights)) list(x$weights, y$weights),
           weight_type = x$type),
    Neighbours = if (plain) neighbours(x$rows, y$rows) else NA, d = ncol(x$rows))
}

summarised <- function(setting) {
  set.seed(0)
  truth <- true_divergences(setting, size(2e5, 1e3))
  runs <- sapply(seq_len(size(setting$runs, 1)), one_run, setting, truth)
  row(list(Populations = setting$name, d = runs[["d", 1]],
           Rows = paste(count(unique(setting$n)), collapse = " + ")),
      accuracy(runs, truth, c("Neighbours", "gmm_compare")))
}

do.call(rbind, lapply(size(settings, settings[c(2, 21, 24)]), summarised))

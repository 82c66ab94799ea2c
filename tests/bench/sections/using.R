# A filter's steps in Octave, reduction, and outlier p-values, on one thread.
line <- function(job, time, beside) row(list(Job = job, Time = duration(time), Beside = beside))
faster <- function(ours, theirs, peer) paste(times(theirs / ours), "as fast as", peer)
scattered <- function(d, k, spread = 2, weights = runif(k, 0.5, 1)) {
  gmm(proportions(weights), matrix(rnorm(k * d, 0, spread), k),
      rWishart(k, d + 6, diag(d) / (d + 6)))
}
set.seed(1)

steps <- octave("peers/filter.m", write_gmm(scattered(4, 4), tempfile()), size(1000, 20))
agree("a filter's steps", steps[5], 0, 1e-12)

by_kl <- function(d, from, to) {
  runs <- replicate(size(10, 1), {
    big <- scattered(d, from)
    time <- seconds(small <- gmm_reduce(big, to, "kl", threads = 1))
    c(time, gmm_kl(big, small) / gmm_kl(big, gmm_reduce(big, to)))
  })
  line(sprintf("Reduce %d components to %d by KL, d = %d", from, to, d), mean(runs[1, ]),
       sprintf("%.2f of the merge's KL; at worst %.2f", mean(runs[2, ]), max(runs[2, ])))
}

heavy <- scattered(4, 1000)
light <- scattered(4, 1000, weights = c(runif(100), 10^-runif(900, 8, 300)))
merges <- interleave(list(heavy = function() seconds(gmm_reduce(heavy, 10)),
                          light = function() seconds(gmm_reduce(light, 10))), 3)

# The reference is importance sampling from widened copies of the model.
outliers <- function(d, k) {
  model <- scattered(d, k, 2 / sqrt(d))
  widened <- function(by) gmm(model$weights, model$means, model$covariances * (1 + by / (d + 1)))
  proposal <- gmm_mix(lapply(c(0, 6, 20, 60), widened))
  draws <- rgmm(size(2e6, 1e4), proposal)
  levels <- dgmm(draws, model, log = TRUE)
  mass <- cumsum(exp(levels - dgmm(draws, proposal, log = TRUE))[order(levels)]) / nrow(draws)
  x <- rbind(rgmm(1000, model), rgmm(1000, widened(20)))
  want <- c(0, mass)[1 + findInterval(dgmm(x, model, log = TRUE), sort(levels))]
  time <- seconds(p <- predict(model, x, "p.value", threads = 1))
  errors <- 100 * abs(p / want - 1)[want > 1e-10]
  line(sprintf("P-values of 2,000 rows, d = %d, k = %d", d, k), time,
       sprintf("%.1f%% from the reference at the median; at worst %.1f%%", median(errors),
               max(errors)))
}

one_outlier <- function(d, k) {
  model <- scattered(d, k)
  x <- rgmm(1, model)
  best <- interleave(list(p = function() seconds(predict(model, x, "p.value", threads = 1))), 2)
  line(sprintf("The p-value of one row, d = %d, k = %s", d, count(k)), best$p, "")
}

rbind(
  line("`gmmaffine`, d = 4, k = 4", steps[1], faster(steps[1], steps[3], "plain Octave")),
  line("`gmmupdate`, with two values measured", steps[2],
       faster(steps[2], steps[4], "plain Octave")),
  line("Merge 1,000 components to 10, d = 4, with 900 negligible", merges$light,
       faster(merges$light, merges$heavy, "with none negligible")),
  by_kl(2, 40, 5), by_kl(4, 100, 10), outliers(2, 5), outliers(10, 5),
  one_outlier(10, 64), one_outlier(10, size(10000, 100))
)

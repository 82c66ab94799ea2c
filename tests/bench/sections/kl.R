# KL on the real cases, beside Monte Carlo with scikit-learn's sample and score_samples, and
# a matrix of related models, beside our own Monte Carlo.
cases <- real_cases()
truth <- sapply(cases, `[[`, "kl")
draws <- size(1e5, 1e4)
seeds <- 1:size(10, 1)
sds <- NULL

by_default <- function(case) {
  taken <- seconds(got <- vapply(seeds, function(seed) gmm_kl(case$f, case$g, seed = seed), 0))
  agree(case$name, got, rep(case$kl, length(seeds)), 5e-3 * case$kl)
  taken / length(seeds)
}

by_mc <- function(case) {
  taken <- seconds(got <- gmm_kl(case$f, case$g, "mc", n = 10 * draws, seed = 1))
  agree(case$name, got, case$kl, 6 * sds[[case$name]] / sqrt(10 * draws))
  taken / (10 * draws)
}

by_scikit_learn <- function() {
  printed <- matrix(python("kl", "../cases/kl.json", sprintf("%d", draws)), 3)
  agree("scikit-learn", printed[2, ], truth, 6 * printed[3, ] / sqrt(draws))
  sds <<- setNames(printed[3, ], sapply(cases, `[[`, "name"))
  printed[1, ]
}

best <- interleave(list(peer = by_scikit_learn, auto = function() sapply(cases, by_default),
                        mc = function() sapply(cases, by_mc)), 3)

# Speaker models: each mean of one background model moves by 0.15 standard deviations per variable.
background <- gmm_reduce(speech_model(), 64)
set.seed(1)
speakers <- replicate(size(12, 2), simplify = FALSE, with(background, {
  gmm(weights, means + 0.15 * sqrt(covariances) * rnorm(length(means)), variances = covariances)
}))
trial <- gmm_kl(speakers[[1]], speakers[[2]], "mc", details = TRUE, seed = 1)
enough <- round(trial$n * (trial$se / (0.01 * trial$estimate))^2)
matrices <- list()
related <- interleave(list(
  auto = function() seconds(matrices$auto <<- gmm_dist(speakers, "kl", seed = 1)),
  mc = function() seconds(matrices$mc <<- gmm_dist(speakers, "kl", "mc", n = enough, seed = 1))
), 3)
agree("the matrix", matrices$auto, matrices$mc, 0.06 * matrices$mc)

geometric <- function(x) exp(mean(log(x)))
rbind(
  comparison("Default `gmm_kl`, to a standard error of 0.1%", geometric(best$auto),
             "scikit-learn, scaled to that error",
             geometric(best$peer * (sds / (1e-3 * truth))^2)),
  comparison("`mc`, per draw", geometric(best$mc), "scikit-learn", geometric(best$peer)),
  comparison(sprintf("KL matrix of %d related models, k = 64, d = 39, to 1%%", length(speakers)),
             related$auto, "`mc`, at that error", related$mc)
)

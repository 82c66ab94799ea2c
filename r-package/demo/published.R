# Reproduces the two published worked examples, and stops with an error if ours disagree.
library(gmmkl)
set.seed(1)

# 1. The KL divergence between two mixtures that differ in their weights alone.
f <- gmm(c(0.7, 0.3), c(100, 10000), variances = c(3, 500))
g <- gmm(c(0.3, 0.7), c(100, 10000), variances = c(3, 500))
exact <- 0.4 * log(7 / 3)
kl <- c(published = 0.338919, gmm_kl(f, g, c("va", "auto")), exact = exact)
print(kl, digits = 8)
print(c(similarity = gmm_similarity(f, g, "va")))
stopifnot(abs(kl[["va"]] - kl[["published"]]) < 5e-7, abs(kl[["auto"]] - exact) < 1e-8)

# The Monte Carlo table, from 100 runs a row.
draws <- 10^(1:5)
published <- cbind(
  min = c(0, 0.152514, 0.282997, 0.317228, 0.333242),
  max = c(0.847298, 0.559217, 0.394841, 0.356035, 0.345376),
  mean = c(0.364338, 0.337733, 0.339326, 0.337225, 0.338746),
  variance = c(0.047311, 0.006371, 0.000578, 0.000056, 0.000005)
)
ours <- t(sapply(draws, function(n) {
  runs <- replicate(100, gmm_kl(f, g, "mc", n = n))
  c(min = min(runs), max = max(runs), mean = mean(runs), variance = var(runs))
}))
both <- data.frame(draws, source = rep(c("published", "gmmkl"), each = 5), rbind(published, ours))
both[3:6] <- round(both[3:6], 6)
print(format(both[order(both$draws), ], scientific = FALSE), row.names = FALSE)

# The published runs used another generator, so the two agree to within sampling error.
run_variance <- 0.84 * log(7 / 3)^2 / draws
stopifnot(
  abs(ours[, "mean"] - published[, "mean"]) < 4 * sqrt(2 * run_variance / 100),
  abs(log(ours[, "variance"] / published[, "variance"])) < 0.9
)

# 2. EM on 1,000 points: 100 steps from the published start.
x <- read.csv(system.file("extdata", "em-sample.csv", package = "gmmkl"))$x
figures <- function(fit) {
  c(weight1 = fit$weights[1], mean = c(fit$means), sd = sqrt(c(fit$covariances)))
}
start <- gmm(c(0.5, 0.5), c(-0.2, 0.8), sd = c(0.2, 0.2))
em <- cbind(
  published = c(0.30040038558122012, 0.0063749972625032486, 0.60298724972290296,
                0.076249720004177929, 0.11940589580298418),
  gmmkl = figures(gmm_fit(x, start = start, max_iter = 100, tol = 0))
)
print(em, digits = 14)
stopifnot(abs(em[, "gmmkl"] - em[, "published"]) < 1e-12)

# The published scikit-learn fit adds 0.001 to each variance.
ridged <- cbind(
  published = c(0.30077594, 0.00671512, 0.60316138, 0.08305453, 0.12332669),
  gmmkl = figures(gmm_fit(x, 2, covariance = "diagonal", ridge = 1e-3))
)
print(ridged, digits = 6)
stopifnot(abs(ridged[, "gmmkl"] - ridged[, "published"]) < 2e-5)

writeLines("All the published results are reproduced.")

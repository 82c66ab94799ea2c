# Pairs of populations whose divergences are known, for the intervals of gmm_compare(). A population
# draws rows and gives their log density.

mixture <- function(d, k, seed, change = 0) {
  set.seed(seed)
  weights <- runif(k, 1, 3)
  means <- matrix(rnorm(k * d, sd = 3 / sqrt(d)), k)
  roots <- replicate(k, diag(d) + rnorm(d * d, sd = 0.3 / sqrt(d)), simplify = FALSE)
  weights <- proportions(weights * exp(change * rnorm(k)))
  means <- means + change * rnorm(k * d, sd = 1.5 / sqrt(d))
  roots <- lapply(roots, function(root) root + change * rnorm(d * d, sd = 0.1 / d))
  model <- gmm(weights, means, lapply(roots, tcrossprod))
  list(draw = function(n) as.matrix(rgmm(n, model)), log = function(x) dgmm(x, model, log = TRUE))
}

# d independent columns from one of R's distributions, such as "gamma".
columns <- function(d, name, ...) {
  list(draw = function(n) matrix(get(paste0("r", name))(n * d, ...), n),
       log = function(x) rowSums(get(paste0("d", name))(x, ..., log = TRUE)))
}

student <- function(d, df, shift = 0, correlation = 0) {
  root <- chol(correlation^abs(outer(seq_len(d), seq_len(d), "-")))
  list(draw = function(n) matrix(rnorm(n * d), n) %*% root / sqrt(rchisq(n, df) / df) + shift,
       log = function(x) {
         distance <- mahalanobis(x, rep(shift, d), crossprod(root))
         -sum(log(diag(root))) - (df + d) / 2 * log1p(distance / df)
       })
}

with_zeros <- function(d, share, rate) {
  list(draw = function(n) matrix(rgamma(n * d, 2, rate) * (runif(n * d) > share), n),
       log = function(x) {
         rowSums(ifelse(x == 0, log(share), log1p(-share) + dgamma(x, 2, rate, log = TRUE)))
       })
}

ring <- function(sd) {
  list(draw = function(n, at = runif(n, 0, 2 * pi)) rnorm(n, 1, sd) * cbind(cos(at), sin(at)),
       log = function(x, r = sqrt(rowSums(x^2))) dnorm(r, 1, sd, log = TRUE) - log(2 * pi * r))
}

spiral <- function(turn = seq(1, 12, length.out = 300)) {
  model <- gmm(turn / sum(turn), turn / 8 * cbind(cos(turn), sin(turn)),
               variances = matrix(0.05^2, 300, 2))
  list(draw = function(n) rgmm(n, model), log = function(x) dgmm(x, model, log = TRUE))
}

# Ways to observe a population. Each gives rows and any weights, and changes no divergence.
plain <- function(population, n) list(rows = population$draw(n))
mapped <- function(map) function(population, n) list(rows = map(population$draw(n)))
bent <- mapped(function(x) cbind(x[, 1], x[, -1] + x[, 1]^2 / 4))
gappy <- function(share) mapped(function(x) replace(x, runif(length(x)) < share, NA))

tabled <- function(population, n) {
  counts <- aggregate(list(count = rep(1, n)), as.data.frame(population$draw(n)), sum)
  list(rows = as.matrix(counts[-ncol(counts)]), weights = counts$count, type = "counts")
}

# Rows with a positive first value are four times as likely to be taken.
surveyed <- function(population, n) {
  rows <- population$draw(8 * n)
  chance <- ifelse(rows[, 1] > 0, 1, 0.25)
  taken <- head(which(runif(8 * n) < chance), n)
  list(rows = rows[taken, , drop = FALSE], weights = 1 / chance[taken], type = "sampling")
}

setting <- function(name, n, f, g = f, x = plain, y = x, runs = 100) {
  list(name = name, n = rep_len(n, 2), populations = list(f, g), observe = list(x, y), runs = runs)
}

mixtures <- function(name, n, d, k, seed, change, ...) {
  setting(name, n, mixture(d, k, seed, change), mixture(d, k, seed), ...)
}

settings <- list(
  mixtures("Mixtures", 50, 1, 2, 11, 0),
  mixtures("Mixtures", 50, 1, 2, 12, 0.8),
  mixtures("Mixtures", 10000, 1, 3, 13, 0.5, runs = 40),
  mixtures("Mixtures", 100, 2, 3, 14, 0.7),
  mixtures("Mixtures", c(10000, 2000), 2, 4, 15, 0.8, runs = 40),
  mixtures("Mixtures", c(2000, 60), 3, 2, 16, 0.6),
  mixtures("Mixtures", c(60, 2000), 3, 2, 16, 0.6),
  mixtures("Mixtures", 1000, 5, 3, 17, 2),
  mixtures("Mixtures", 50, 10, 2, 18, 0),
  mixtures("Mixtures", 300, 10, 2, 19, 1),
  setting("Cauchy", 300, columns(1, "cauchy", 2), columns(1, "cauchy")),
  setting("Student's t, 2 df", 200, student(2, 2)),
  setting("Student's t, 5 df", 500, student(3, 5, 0, 0.7), student(3, 5)),
  setting("Student's t, 8 df", 2000, student(10, 8, 0.3), student(10, 8)),
  setting("Gamma", 500, columns(4, "gamma", 3), columns(4, "gamma", 2)),
  setting("Beta", 400, columns(2, "beta", 2, 4), columns(2, "beta", 2, 2)),
  mixtures("Log-normal mixtures", 200, 5, 2, 20, 0, x = mapped(exp)),
  mixtures("Bent mixtures", 1000, 3, 2, 21, 0.8, x = bent),
  setting("Ties: counts", 300, columns(2, "nbinom", 3, mu = 4), columns(2, "nbinom", 3, mu = 2.5)),
  setting("Ties: zeros", 400, with_zeros(2, 0.2, 1), with_zeros(2, 0.4, 0.8)),
  mixtures("Gaps: 20%", 300, 4, 2, 22, 0.8, x = gappy(0.2)),
  mixtures("Gaps: 30% of x", 200, 3, 2, 23, 0, x = gappy(0.3), y = plain),
  setting("Count weights", 10000, columns(2, "pois", 4), columns(2, "pois", 4.8), x = tabled),
  mixtures("Sampling weights", 400, 2, 2, 24, 0.6, x = surveyed),
  mixtures("Sampling weights in x", c(300, 600), 2, 2, 25, 0, x = surveyed, y = plain),
  setting("A thin ring, and its Gaussian", 500, ring(0.03), columns(2, "norm", 0, 0.71), runs = 40),
  setting("A spiral, and a Gaussian", 1000, spiral(), columns(2, "norm", 0, 0.71), runs = 40),
  setting("All means shifted", 50, columns(100, "norm", 0.1), columns(100, "norm"), runs = 40),
  setting("All means shifted", 500, columns(100, "norm", 0.1), columns(100, "norm"), runs = 40)
)

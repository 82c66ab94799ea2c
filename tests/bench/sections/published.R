# The test's power on published problems, which are written here from their definitions.
runs <- size(200, 2)
noise <- function(n, d) matrix(rnorm(n * d), n)

with_correlation <- function(rows, r) {
  cbind(rows[, 1], r * rows[, 1] + sqrt(1 - r^2) * rows[, 2], rows[, -(1:2)])
}

# Each of these draws one sample, and changes it if `changed` is 1.
blobs <- function(changed, n = 180) {
  tilts <- c(-(10:13), 0, 10:13) / 15
  cell <- sample(0:8, n, TRUE)
  rows <- with_correlation(noise(n, 2), changed * tilts[cell + 1])
  sqrt(0.03) * rows + cbind(cell %/% 3, cell %% 3)
}

corners <- function(sd) {
  function(changed, n = 500) {
    signs <- matrix(sample(c(-1, 1), 2 * n, TRUE), n)
    20 * signs + noise(n, 2) * ifelse(rowSums(signs) == -2, sd^changed, 1)
  }
}

perturbed <- function(d, height) {
  function(changed, n = 500) {
    rows <- matrix(runif(5 * n * d), ncol = d)
    bumps <- exp(1 - 1 / (1 - (2 * (4 * rows) %% 1 - 1)^2)) * (-1)^floor(4 * rows)
    signs <- sample(c(-1, 1), 2^d, TRUE)[1 + (rows > 0.5) %*% 2^(0:(d - 1))]
    kept <- runif(5 * n, 0, 1 + height) < 1 + changed * height * signs * apply(bumps, 1, prod)
    head(rows[kept, , drop = FALSE], n)
  }
}

opposed <- function(n, d) {
  function(changed, half = sample(0:1, n, TRUE)) {
    with_correlation(noise(n, d), changed * (0.5 - half)) + half / 2
  }
}

fifty <- function(shift = 0, sd = 1, r = 0) {
  function(changed) {
    changed * shift + sd^changed * (sqrt(1 - changed * r) * noise(100, 50) +
                                      sqrt(changed * r) * rnorm(100))
  }
}

problems <- list(
  list("Nine blobs, eight of them tilted", blobs, "56%, AutoML test"),
  list("Four modes, one with an sd of 0.7", corners(0.7), "51%, MMD-Fuse"),
  list("Four modes, one with an sd of 1.3", corners(1.3), "22%, SCF"),
  list("A perturbed uniform, d = 1", perturbed(1, 0.3), "61%, MMDAgg"),
  list("A perturbed uniform, d = 2", perturbed(2, 0.8), "89%, MMD-Fuse"),
  list("Two halves with opposite correlations, d = 2", opposed(500, 2), "32%, RL-C2ST"),
  list("The same, d = 10", opposed(2000, 10), "60%, RL-C2ST"),
  list("50 variables, shifted by 0.12", fifty(shift = 0.12), "89%, energy test"),
  list("50 variables, with an sd of 1.06", fifty(sd = 1.06), "47%, MMD-Fuse"),
  list("50 variables, correlated by 0.2", fifty(r = 0.2), "100%, MMD-Fuse")
)

set.seed(1)
do.call(rbind, lapply(problems, function(problem) {
  draw <- problem[[2]]
  p <- replicate(runs, suppressMessages(gmm_test(draw(0), draw(1), B = 199))$p.value)
  row(list(Problem = problem[[1]], "`gmm_test`" = sprintf("%.0f%%", 100 * mean(p <= 0.05 + 1e-9)),
           "Best elsewhere" = problem[[3]]))
}))

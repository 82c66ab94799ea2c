# Seeded problems.

# Neighbouring means lie about four standard deviations apart, whatever d is.
overlapping_model <- function(d, k, diagonal, seed = 1) {
  set.seed(seed)
  weights <- proportions(runif(k, 1, 2))
  means <- matrix(if (d == 1) 3 * seq_len(k) else rnorm(k * d, sd = 3 / sqrt(d)), k)
  sds <- matrix(exp(rnorm(k * d, sd = 0.3 / sqrt(d))), k)
  if (diagonal) return(gmm(weights, means, sd = sds))
  correlation <- 0.3^abs(outer(seq_len(d), seq_len(d), "-"))
  gmm(weights, means, lapply(seq_len(k), function(c) tcrossprod(sds[c, ]) * correlation))
}

em_problem <- function(n, d, k, diagonal = FALSE) {
  truth <- overlapping_model(d, k, diagonal)
  means <- truth$means + rnorm(k * d, sd = 0.5 / sqrt(d))
  list(n = n, d = d, k = k, diagonal = diagonal, truth = truth, x = rgmm(n, truth, seed = 1),
       start = gmm(rep(1 / k, k), means, diag(1.2, d, d)))
}

em_steps <- function(problem, iterations, x = problem$x, ...) {
  gmm_fit(x, start = problem$start, covariance = if (problem$diagonal) "diagonal" else "full",
          max_iter = iterations, tol = 0, ...)
}

# Two runs of different lengths. Their difference leaves out what a fit does only once.
our_iterations <- c(2, 22)
two_runs <- function(problem, ...) {
  vapply(our_iterations, function(count) seconds(em_steps(problem, count, ...)), 0)
}
per_iteration <- function(times, iterations = our_iterations) diff(times) / diff(iterations)

# Doubles: n, d, k, whether diagonal, two numbers of iterations; the start's weights, means and full
# covariances, component by component; and the data, row by row. A peer prints the seconds of each
# run, and then the means that the second reached.
write_problem <- function(problem, iterations) {
  start <- problem$start
  path <- tempfile()
  writeBin(c(problem$n, problem$d, problem$k, problem$diagonal, iterations, start$weights,
             t(start$means), start$covariances, t(problem$x)), path)
  path
}

# Files of raw doubles, each with `rows` draws.
write_pieces <- function(model, pieces, rows) {
  folder <- tempfile()
  dir.create(folder)
  paths <- file.path(folder, sprintf("%03d", seq_len(pieces)))
  for (i in seq_len(pieces)) writeBin(c(rgmm(rows, model, seed = i)), paths[i])
  paths
}

read_piece <- function(path) {
  x <- readBin(path, "double", file.size(path) / 8)
  dim(x) <- c(length(x) / 4, 4)
  x
}

gvhd <- function() {
  samples <- new.env()
  utils::data("GvHD", package = "mclust", envir = samples)
  list(positive = as.matrix(samples$GvHD.pos), control = as.matrix(samples$GvHD.control))
}

# 256 diagonal components, fitted to 39 cepstral features of the Asterisk project's recorded
# prompts.
speech_model <- function() read_gmm("speech.json")

reference_cases <- function() {
  as_model <- function(m) {
    if (m$covariance_type == "diagonal") return(gmm(m$weights, m$means, variances = m$covariances))
    gmm(m$weights, m$means, aperm(m$covariances, c(2, 3, 1)))
  }
  cases <- jsonlite::fromJSON("../cases/kl.json", simplifyDataFrame = FALSE)
  lapply(cases, function(case) {
    list(name = case$name, kl = case$kl, kl_se = case$kl_se, f = as_model(case$f),
         g = as_model(case$g))
  })
}

real_cases <- function() Filter(function(case) startsWith(case$name, "real_"), reference_cases())

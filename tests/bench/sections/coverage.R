# The default KL on the reference cases that take draws: its cost, and the honesty of its error.
run <- function(case, seed, ...) {
  gmm_kl(case$f, case$g, seed = seed, threads = 1, details = TRUE, ...)
}
cases <- Filter(function(case) run(case, 1, tol = 0.1)$n > 0, reference_cases())

# A spike inside a standard normal, in the first of three variables, which are then mixed. The truth
# is that variable's KL, by quadrature.
spiked <- function(name, f, g) {
  map <- matrix(c(2, 1, 0, -1, 3, 1, 1, 0, 2), 3)
  mixed <- function(m) {
    covariances <- lapply(m$covariances, function(v) map %*% diag(c(v, 1, 1)) %*% t(map))
    gmm(m$weights, outer(c(m$means), map[, 1]), covariances)
  }
  list(name = name, kl = gmm_kl(f, g), kl_se = 0, f = mixed(f), g = mixed(g))
}
spike <- function(weight, sd) gmm(c(1 - weight, weight), c(0, 0.5), sd = c(1, sd))
cases <- c(cases, list(spiked("spike_in_f", spike(0.15, 0.04), gmm(1, 0.3, 1)),
                       spiked("spike_in_g", gmm(1, 0.3, 1), spike(0.2, 0.05))))

covered <- function(case, runs) {
  within <- abs(runs$estimate - case$kl) < 2 * sqrt(runs$se^2 + case$kl_se^2)
  sprintf("%.0f%%", 100 * mean(within))
}

summarise <- function(case) {
  taken <- numeric(size(100, 1))
  fine <- do.call(rbind, lapply(seq_along(taken), function(seed) {
    taken[seed] <<- seconds(result <- run(case, seed))
    result
  }))
  coarse <- do.call(rbind, lapply(seq_len(size(400, 1)), run, case = case, tol = 1e-2))
  row(list(Case = sprintf("`%s`", case$name), KL = format(signif(case$kl, 3)),
           Draws = figure(median(fine$n)), Time = duration(median(taken)),
           "Worst error" = sprintf("%.2f%%", 100 * max(abs(fine$estimate / case$kl - 1))),
           Covered = covered(case, fine), "Covered, tol = 0.01" = covered(case, coarse)))
}

do.call(rbind, lapply(cases, summarise))

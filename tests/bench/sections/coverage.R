# The default KL on the reference cases that take draws: its cost, and the honesty of its error.
run <- function(case, seed, ...) {
  gmm_kl(case$f, case$g, seed = seed, threads = 1, details = TRUE, ...)
}
cases <- Filter(function(case) run(case, 1, tol = 0.1)$n > 0, reference_cases())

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

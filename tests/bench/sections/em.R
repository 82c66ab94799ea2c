# One EM iteration from the same start, beside four peers.
suppressMessages(library(mclust))
peak <- numbers_from(program("peak")) * 1e9

by_mclust <- function(problem, iterations) {
  z <- predict(problem$start, problem$x, "posterior")
  name <- if (problem$d == 1) "V" else if (problem$diagonal) "VVI" else "VVV"
  taken <- numeric()
  for (count in iterations) {
    control <- emControl(tol = 0, itmax = count)
    taken <- c(taken, seconds(fit <- me(drop(problem$x), name, z, control = control, warn = FALSE)))
  }
  c(taken, fit$parameters$mean)
}

# Makes a peer that prints times and means into one that checks the means and returns the times.
checked <- function(name, run, means) {
  force(name)
  force(run)
  function() {
    printed <- run()
    agree(name, sort(printed[-(1:2)]), sort(means), 1e-7)
    printed[1:2]
  }
}

peers_for <- function(problem, iterations) {
  file <- write_problem(problem, iterations)
  peers <- list(
    "scikit-learn" = function() python("em", file),
    Armadillo = function() numbers_from(program("armadillo"), file),
    mclust = function() by_mclust(problem, iterations),
    fitgmdist = function() octave("peers/em.m", "fitgmdist", file)
  )
  Map(checked, names(peers), peers, list(em_steps(problem, iterations[2])$means))
}

measure_shape <- function(n, d, k, diagonal) {
  problem <- em_problem(size(n, n / 20), d, k, diagonal)
  ours <- write_problem(problem, our_iterations)
  hosts <- list(
    r = function() two_runs(problem),
    octave = checked("gmmfit", function() octave("peers/em.m", "gmmfit", ours),
                     em_steps(problem, our_iterations[2])$means)
  )
  # Short runs on a fifth of the rows show which peers come near the fastest. Their difference is
  # too noisy for a ratio, since the first run also warms the process up.
  short <- c(1, 5)
  long <- size(c(2, 12), c(2, 6))
  fifth <- em_problem(problem$n / size(5, 1), d, k, diagonal)
  peer_times <- problem$n / fifth$n *
    sapply(interleave(peers_for(fifth, short), 1), per_iteration, short)
  close <- names(peer_times)[peer_times < 2 * abs(min(peer_times))]
  repeated <- interleave(c(hosts, peers_for(problem, long)[close]), 2)
  peer_times[close] <- sapply(repeated[close], per_iteration, long)
  host_times <- sapply(repeated[names(hosts)], per_iteration)
  operations <- problem$n * k * if (diagonal) 9 * d else 2 * d * (d + 4)
  row(list("n, d, k" = toString(count(c(problem$n, d, k))),
           Covariances = if (diagonal) "diagonal" else "full",
           "gmmkl, R" = duration(host_times[["r"]]), Octave = duration(host_times[["octave"]])),
      lapply(peer_times, duration), Ratio = times(min(peer_times) / host_times[["r"]]),
      "Share of peak" = sprintf("%.0f%%", 100 * operations / host_times[["r"]] / peak))
}

rbind(
  measure_shape(1e6, 1, 4, TRUE),
  measure_shape(2e5, 4, 8, FALSE),
  measure_shape(1e5, 16, 16, FALSE),
  measure_shape(2e4, 64, 8, FALSE),
  measure_shape(1e5, 39, 64, TRUE)
)

# One EM iteration from the same start, beside four peers.
suppressMessages(library(mclust))
peer_iterations <- c(1, 3)
peak <- numbers_from(program("peak")) * 1e9

by_mclust <- function(problem) {
  z <- predict(problem$start, problem$x, "posterior")
  name <- if (problem$d == 1) "V" else if (problem$diagonal) "VVI" else "VVV"
  taken <- numeric()
  for (count in peer_iterations) {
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

measure_shape <- function(n, d, k, diagonal, target) {
  problem <- em_problem(size(n, n / 20), d, k, diagonal)
  theirs <- write_problem(problem, peer_iterations)
  ours <- write_problem(problem, our_iterations)
  on.exit(unlink(c(theirs, ours)))
  peers <- list(
    "scikit-learn" = function() python("em", theirs),
    Armadillo = function() numbers_from(program("armadillo"), theirs),
    mclust = function() by_mclust(problem),
    fitgmdist = function() octave("peers/em.m", "fitgmdist", theirs)
  )
  peers <- Map(checked, names(peers), peers, list(em_steps(problem, peer_iterations[2])$means))
  hosts <- list(
    r = function() two_runs(problem),
    octave = checked("gmmfit", function() octave("peers/em.m", "gmmfit", ours),
                     em_steps(problem, our_iterations[2])$means)
  )
  # Only the peers that come near the fastest are worth repeating.
  peer_times <- sapply(interleave(peers, 1), per_iteration, peer_iterations)
  close <- names(peers)[peer_times < 2 * abs(min(peer_times))]
  repeated <- interleave(c(hosts, peers[close]), 4)
  peer_times[close] <- sapply(repeated[close], per_iteration, peer_iterations)
  host_times <- sapply(repeated[names(hosts)], per_iteration)
  operations <- problem$n * k * if (diagonal) 9 * d else 2 * d * (d + 4)
  row(list("n, d, k" = toString(count(c(problem$n, d, k))),
           Covariances = if (diagonal) "diagonal" else "full",
           "gmmkl, R" = duration(host_times[["r"]]), Octave = duration(host_times[["octave"]])),
      lapply(peer_times, duration), versus(min(peer_times) / host_times[["r"]], target),
      "Share of peak" = sprintf("%.0f%%", 100 * operations / host_times[["r"]] / peak))
}

rbind(
  measure_shape(1e6, 1, 4, TRUE, 15),
  measure_shape(2e5, 4, 8, FALSE, 14),
  measure_shape(1e5, 16, 16, FALSE, 14),
  measure_shape(2e4, 64, 8, FALSE, 6),
  measure_shape(1e5, 39, 64, TRUE, 7)
)

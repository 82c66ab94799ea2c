# How time grows when n or k is ten times as large.
growth <- function(job, n, d, k, run, rounds) {
  problems <- list(em_problem(n, d, k), em_problem(10 * n, d, k), em_problem(n, d, 10 * k))
  best <- interleave(lapply(problems, function(problem) function() run(problem)), rounds)
  taken <- sapply(best, function(x) if (length(x) == 2) per_iteration(x) else x)
  row(list(Job = job, "n, d, k" = toString(count(c(n, d, k))), Time = duration(taken[1]),
           "With 10 n" = times(taken[2] / taken[1]), "With 10 k" = times(taken[3] / taken[1])))
}

default_fit <- function(problem) seconds(suppressWarnings(gmm_fit(problem$x, problem$k, seed = 1)))

rbind(
  growth("One EM iteration", size(2e5, 2e3), 4, 8, two_runs, 3),
  growth("One EM iteration", size(1e5, 4e3), 16, size(16, 2), two_runs, 1),
  growth("A default fit", size(1e5, 1e3), 8, size(3, 1), default_fit, 2)
)

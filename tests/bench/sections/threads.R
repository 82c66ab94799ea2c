# Two threads beside one.
speed_up <- function(job, run) {
  results <- list()
  contender <- function(threads) function() seconds(results[[threads]] <<- run(threads))
  best <- interleave(list(one = contender(1), two = contender(2)), 3)
  stopifnot(identical(results[[1]], results[[2]]))
  row(list(Job = job, "1 thread" = duration(best$one), "2 threads" = duration(best$two)),
      Ratio = times(best$one / best$two))
}

problem <- em_problem(size(1e5, 5e3), 16, 16)
other <- overlapping_model(16, 16, FALSE, 2)
cells <- head(gvhd()$positive, size(9000, 600))
groups <- seq_len(nrow(cells)) %% (nrow(cells) / 150)
draws <- size(2e6, 2e4)

rbind(
  speed_up(sprintf("50 EM iterations: n = %s, d = 16, k = 16", count(problem$n)),
           function(threads) em_steps(problem, 50, threads = threads)),
  speed_up(sprintf("`mc` with %s draws: d = 16, k = 16", count(draws)), function(threads) {
    gmm_kl(problem$truth, other, "mc", n = draws, seed = 1, threads = threads)
  }),
  speed_up(sprintf("%d fits of 150 rows of GvHD, k = 3", max(groups) + 1), function(threads) {
    suppressWarnings(gmm_fit(cells, 3, by = groups, seed = 1, threads = threads))
  })
)

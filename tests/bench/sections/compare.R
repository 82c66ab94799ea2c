# The time of a whole comparison beside one default fit of its rows, and its memory.
samples <- lapply(gvhd(), head, size(Inf, 200))
pooled <- do.call(rbind, samples)
taken <- interleave(rounds = 2, list(
  ours = function() seconds(gmm_compare(samples$positive, samples$control, seed = 1)),
  fit = function() seconds(suppressMessages(gmm_fit(pooled, seed = 1)))
))
peak <- function(rows) {
  paste(figure(numbers_from("Rscript", "children/compare.R", size(rows, 200))), "MB")
}
row(list("The GvHD samples" = duration(taken$ours), "One default fit" = duration(taken$fit),
         Ratio = times(taken$ours / taken$fit), "Memory, 0.64 MB of data" = peak(2e4),
         "Memory, 3.2 MB of data" = peak(1e5)))

# How often the permutation test rejects when both samples come from one population.
runs <- size(1000, 10)

size_on <- function(name, x, sizes, k) {
  set.seed(1)
  p <- replicate(runs, {
    rows <- sample(nrow(x), sum(sizes))
    first <- seq_len(sizes[1])
    suppressWarnings(gmm_test(x[rows[first], ], x[rows[-first], ], k, B = 19))$p.value
  })
  share <- function(level) sprintf("%.1f%%", 100 * mean(p <= level + 1e-9))
  row(list(Population = name, Rows = paste(sizes, collapse = " + "), k = k, Tests = count(runs),
           "p at most 5%" = share(0.05), "p at most 20%" = share(0.2),
           "p at most 50%" = share(0.5)))
}

rbind(
  size_on("faithful", as.matrix(faithful), c(60, 60), 2),
  size_on("GvHD, positive", gvhd()$positive, c(150, 75), 3)
)

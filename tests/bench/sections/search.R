# The likelihood that a default fit reaches on real data, seed by seed, beside the peers' best.
suppressMessages(library(mclust))
seeds <- seq_len(size(20, 2))

compare_on <- function(name, x, k) {
  x <- as.matrix(x)
  path <- tempfile()
  on.exit(unlink(path))
  write.table(x, path, row.names = FALSE, col.names = FALSE)
  set.seed(1)
  peers <- c(Mclust(x, k, "VVV", verbose = FALSE)$loglik,
             numbers_from(Sys.getenv("BENCH_PYTHON"), "peers/best_of_ten.py", path, k))
  ours <- vapply(seeds, function(seed) gmm_fit(x, k, seed = seed)$loglik, 0)
  shown <- sprintf("%.1f", c(peers, stats::median(ours), min(ours)))
  row(list(Data = name, "n, d, k" = toString(count(c(dim(x), k))), mclust = shown[1],
           "scikit-learn" = shown[2], "gmmkl, median" = shown[3], "gmmkl, worst" = shown[4],
           "At least both" = paste(sum(ours >= max(peers) - 0.05), "of", length(seeds))))
}

rbind(
  compare_on("GvHD, positive", gvhd()$positive, 5),
  compare_on("GvHD, control", gvhd()$control, 5),
  compare_on("GvHD, control", gvhd()$control, size(8, 2)),
  compare_on("iris", iris[1:4], 3),
  compare_on("faithful", faithful, 3),
  compare_on("quakes", quakes[1:4], 5),
  compare_on("crabs", MASS::crabs[4:8], 4),
  compare_on("banknote", mclust::banknote[-1], 3),
  compare_on("thyroid", mclust::thyroid[-1], 3),
  compare_on("wdbc, means", mclust::wdbc[3:12], 5),
  compare_on("wdbc", mclust::wdbc[3:32], 2),
  compare_on("EuStockMarkets, logs", log(EuStockMarkets), 4)
)

# Clusters in labelled data, beside mclust with the true number. Simulated sets are drawn afresh for
# each run.
suppressMessages(library(mclust))
library(mlbench)

indices <- function(set) {
  k <- length(unique(set$classes))
  ours <- function(k) predict(suppressWarnings(gmm_clusters(set$x, k)), set$x)
  found <- list(Mclust(set$x, k, verbose = FALSE)$classification, ours(k), ours(NULL))
  vapply(found, adjustedRandIndex, 0, set$classes)
}

compare_on <- function(name, draw) {
  set.seed(1)
  means <- sprintf("%.2f", rowMeans(replicate(size(10, 1), indices(draw()))))
  row(list(Data = name, "mclust with k" = means[1], "With k" = means[2], "Without k" = means[3]))
}

crabs <- MASS::crabs
rbind(
  compare_on("Two spirals", function() mlbench.spirals(1000, 1.5, 0.05)),
  compare_on("Cassini", function() mlbench.cassini(1000)),
  compare_on("banknote", function() list(x = banknote[-1], classes = banknote$Status)),
  compare_on("thyroid", function() list(x = thyroid[-1], classes = thyroid$Diagnosis)),
  compare_on("crabs", function() list(x = crabs[4:8], classes = paste(crabs$sp, crabs$sex)))
)

# Clusters in labelled data, beside mclust with the true number.
suppressMessages(library(mclust))
library(mlbench)

compare_on <- function(name, x, labels) {
  k <- length(unique(labels))
  index <- function(found) sprintf("%.2f", adjustedRandIndex(found, labels))
  quiet <- function(code) suppressMessages(suppressWarnings(code))
  unaided <- quiet(gmm_clusters(x, seed = 1))
  row(list(Data = name, Classes = k, mclust = index(Mclust(x, k, verbose = FALSE)$classification),
           "With k" = index(predict(quiet(gmm_clusters(x, k, seed = 1)), x)),
           "Without k" = sprintf("%s, from %d", index(predict(unaided, x)), length(unaided))))
}

drawn <- function(name, set) list(name, set$x, set$classes)
set.seed(1)
sets <- list(
  drawn("Two spirals", mlbench.spirals(1000, 1.5, 0.05)),
  drawn("Cassini", mlbench.cassini(1000)),
  list("thyroid", thyroid[-1], thyroid$Diagnosis),
  list("crabs", MASS::crabs[4:8], paste(MASS::crabs$sp, MASS::crabs$sex))
)
do.call(rbind, lapply(head(sets, size(Inf, 1)), do.call, what = compare_on))

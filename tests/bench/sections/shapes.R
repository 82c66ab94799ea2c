# Clusters in labelled data that played no part in choosing the rules for joining components.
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
  drawn("Smiley", mlbench.smiley(1000)),
  drawn("Cassini", mlbench.cassini(1000)),
  list("banknote", banknote[-1], banknote$Status),
  list("thyroid", thyroid[-1], thyroid$Diagnosis),
  list("crabs", MASS::crabs[4:8], paste(MASS::crabs$sp, MASS::crabs$sex))
)
do.call(rbind, lapply(head(sets, size(Inf, 1)), do.call, what = compare_on))

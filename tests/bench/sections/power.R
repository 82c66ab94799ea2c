# How often the default test finds a change, beside the energy test on standardised columns.
runs <- size(200, 3)
populations <- gvhd()
cells <- function(n, from = populations$positive) from[sample(nrow(from), n), ]

energy_p <- function(x, y, permutations = 199) {
  distances <- as.matrix(dist(scale(rbind(x, y))))
  contrast <- rep(c(1 / nrow(x), -1 / nrow(y)), c(nrow(x), nrow(y)))
  contrasts <- cbind(contrast, replicate(permutations, sample(contrast)))
  energies <- -colSums(contrasts * (distances %*% contrasts))
  mean(energies >= energies[1])
}

stretched <- function(column, factor, shift) {
  rows <- cells(100)
  all <- populations$positive[, column]
  rows[, column] <- mean(all) + factor * (rows[, column] - mean(all)) + shift * sd(all)
  rows
}

changes <- list(
  "CD4 shifted by half its sd" = function() stretched("CD4", 1, 0.5),
  "CD8b 1.4 times as wide" = function() stretched("CD8b", 1.4, 0),
  "A quarter of the rows from the control" = function() {
    rbind(cells(75), cells(25, populations$control))
  },
  "Every marker shifted by a quarter of its sd" = function() {
    cells(100) + rep(apply(populations$positive, 2, sd) / 4, each = 100)
  }
)

set.seed(1)
do.call(rbind, unname(Map(function(name, change) {
  p <- replicate(runs, {
    x <- cells(100)
    y <- change()
    c(suppressWarnings(gmm_test(x, y, B = 199))$p.value, energy_p(x, y))
  })
  found <- sprintf("%.0f%%", 100 * rowMeans(p <= 0.05 + 1e-9))
  row(list(Change = name, Runs = count(runs), "`gmm_test`" = found[1], "Energy test" = found[2]))
}, names(changes), changes)))

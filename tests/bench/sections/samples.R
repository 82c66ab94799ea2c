# Distances between samples whose populations are known, beside those of separate fits.
positive <- gvhd()$positive
cells <- function(n) positive[sample(nrow(positive), n), ]
normal <- function(shift = 0, sd = 1) function(n) cbind(rnorm(n, shift, sd), rnorm(n), rnorm(n))
shared <- function(share) function(n) normal()(n) + 8 * (runif(n) < share)

between <- function(name, truth, first, second, n) {
  each <- size(8, 2)
  x <- do.call(rbind, lapply(rep(c(first, second), each = each), function(draw) draw(n)))
  by <- rep(seq_len(2 * each), each = n)
  across <- function(d) sprintf("%.2f", mean(as.matrix(d)[seq_len(each), -seq_len(each)]))
  fits <- gmm_fit(x, 1:6, "full", by = by)
  row(list(Populations = name, "Rows each" = count(n), Jeffreys = sprintf("%.2f", truth),
           "From rows" = across(gmm_dist(x, by = by)), "From fits" = across(gmm_dist(fits))))
}

set.seed(1)
suppressMessages(suppressWarnings(do.call(rbind, lapply(c(100, 1000), function(n) {
  rbind(
    between("GvHD, the same", 0, cells, cells, n),
    between("A cluster of 25% and of 5%", 0.2 * log(0.25 * 0.95 / (0.05 * 0.75)), shared(0.25),
            shared(0.05), n),
    between("Means 1 sd apart", 1, normal(), normal(1), n),
    between("One sd three times the other", (9 + 1 / 9) / 2 - 1, normal(), normal(sd = 3), n),
    between("Means 10 sd apart", 100, normal(), normal(10), n)
  )
}))))

# Whole default fits of GvHD.pos, beside mclust's. Both sides are random, so seeds are averaged.
suppressMessages(library(mclust))
x <- head(gvhd()$positive, size(Inf, 500))
seeds <- 1:size(3, 1)

measure_fit <- function(label, k) {
  scores <- list()
  contender <- function(name, fit) {
    function() {
      taken <- seconds(fits <- lapply(seeds, function(seed) {
        set.seed(seed)
        fit()
      }))
      scores[[name]] <<- sapply(fits, function(one) c(one$loglik, log(nrow(x)) * one$df / 2))
      taken / length(seeds)
    }
  }
  best <- interleave(list(
    ours = contender("ours", function() gmm_fit(x, k, "full")),
    theirs = contender("theirs", function() Mclust(x, k, "VVV", verbose = FALSE))
  ), 1)
  # Half the BIC, so that fits with different k can be compared.
  lead <- min(c(1, -1) %*% scores$ours - c(1, -1) %*% scores$theirs)
  if (!quick && lead < -0.01) stop("mclust's fit is better, by ", -lead)
  cbind(comparison(sprintf("`gmm_fit(GvHD.pos, %s, \"full\")`", label), best$ours,
                   sprintf("`Mclust(GvHD.pos, %s, \"VVV\")`", label), best$theirs),
        "Least lead in log-likelihood" = figure(lead))
}

rbind(measure_fit("5", 5), measure_fit("1:9", 1:9))

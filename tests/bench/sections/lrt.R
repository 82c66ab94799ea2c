# The test of k, beside mclust's with the same model, steps and number of samples.
suppressMessages(library(mclust))
replicates <- size(199, 9)

race <- function(name, x, model, steps) {
  set.seed(1)
  first <- NULL
  best <- interleave(list(
    ours = function() {
      seconds(first <<- gmm_lrt(x, seq_len(steps + 1), replicates, covariance = model)$statistic[1])
    },
    theirs = function() {
      taken <- seconds({
        theirs <- mclustBootstrapLRT(x, model, replicates, level = 1, maxG = steps, verbose = FALSE)
      })
      if (first < theirs$obs[1] - 0.1) stop("mclust found a better maximum", call. = FALSE)
      taken
    }
  ), 2)
  comparison(sprintf("%s, %s, k = 1 to %d, B = %d", name, model, steps + 1, replicates), best$ours,
             "`mclustBootstrapLRT`", best$theirs)
}

rbind(
  race("acidity", mclust::acidity, "V", 2),
  race("faithful", faithful, "EEE", 2),
  race("iris", iris[1:4], "VVV", 2)
)

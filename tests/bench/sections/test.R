# The two tests, beside a refitting test on scikit-learn's default fits.
set.seed(1)
samples <- lapply(gvhd(), function(x) x[sample(nrow(x), 500), ])
refits <- size(49, 9)
write.table(do.call(rbind, samples), path <- tempfile(), row.names = FALSE, col.names = FALSE)

ours <- function(permutations, measure) {
  function() {
    taken <- seconds({
      result <- gmm_test(samples[[1]], samples[[2]], 5, permutations, measure, seed = 1)
    })
    agree("gmm_test", result$p.value, 1 / (permutations + 1), 1e-12)
    taken
  }
}

best <- interleave(list(
  scores = ours(9999, "score"), many_refits = ours(size(199, 9), "jeffreys"),
  refits = ours(refits, "jeffreys"),
  theirs = function() {
    printed <- python("test", path, 5, refits)
    agree("scikit-learn's test", printed[3], 1 / (refits + 1), 0.05)
    printed[1]
  }
), 2)
job <- "`gmm_test`: 500 + 500 rows of GvHD, k = 5,"
rbind(
  comparison(paste(job, "scores, B = 9,999"), best$scores, "refitting, B = 199", best$many_refits),
  comparison(paste(job, "refitting, B =", refits), best$refits, "scikit-learn", best$theirs)
)

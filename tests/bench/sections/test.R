# The permutation test, beside the same test on scikit-learn's default fits.
set.seed(1)
samples <- lapply(gvhd(), function(x) x[sample(nrow(x), 500), ])
permutations <- size(199, 9)
write.table(do.call(rbind, samples), path <- tempfile(), row.names = FALSE, col.names = FALSE)

best <- interleave(list(
  ours = function() {
    taken <- seconds(result <- gmm_test(samples[[1]], samples[[2]], 5, permutations, seed = 1))
    agree("gmm_test", result$p.value, 1 / (permutations + 1), 1e-12)
    taken
  },
  theirs = function() {
    printed <- python("test", path, 5, permutations)
    agree("scikit-learn's test", printed[3], 1 / (permutations + 1), 0.02)
    printed[1]
  }
), 2)
comparison(paste("`gmm_test`: 500 + 500 rows of GvHD, k = 5, B =", permutations), best$ours,
           "scikit-learn", best$theirs, 3)

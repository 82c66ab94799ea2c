# Large models: default fits of speech beside scikit-learn's, and one Gaussian of many variables.
rows <- size(30000, 2000)
speech <- rgmm(2 * rows, speech_model(), seed = 1)
path <- tempfile()
writeBin(c(t(speech)), path)
fitted <- speech[seq_len(rows), ]

speech_fit <- function(k) {
  theirs <- python("default_fit", path, ncol(speech), k)
  fit <- NULL
  ours <- interleave(list(function() {
    seconds(fit <<- suppressWarnings(gmm_fit(fitted, k, "diagonal", seed = 1)))
  }), 2)[[1]]
  held_out <- mean(dgmm(speech[-seq_len(rows), ], fit, log = TRUE))
  cbind(comparison(sprintf("Speech: n = %s, d = 39, k = %d", count(rows), k), ours, "scikit-learn",
                   theirs[1]),
        "Lead per held-out row" = sprintf("%.2f", held_out - theirs[2]))
}

one_gaussian <- function(n, d) {
  set.seed(1)
  x <- matrix(rnorm(n * d), n)
  fit <- NULL
  best <- interleave(list(ours = function() seconds(fit <<- gmm_fit(x, 1)),
                          theirs = function() seconds(chol(crossprod(x)))))
  agree("one Gaussian", c(fit$covariances), c(stats::cov(x)) * (n - 1) / n, 1e-12)
  cbind(comparison(sprintf("One Gaussian: n = %s, d = %s", count(n), count(d)), best$ours,
                   "`chol(crossprod(x))`", best$theirs),
        "Lead per held-out row" = "")
}

rbind(speech_fit(size(64, 12)), speech_fit(size(256, 24)),
      one_gaussian(size(2500, 250), size(1000, 100)))

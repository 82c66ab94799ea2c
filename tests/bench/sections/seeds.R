# How far apart the default fits of one data set are, from seed to seed.
seeds <- seq_len(size(5, 2))

agreement <- function(name, x, k = 1:9) {
  fit <- function(seed) suppressMessages(suppressWarnings(gmm_fit(x, k, seed = seed)))
  fits <- lapply(seeds, fit)
  kl <- suppressWarnings(gmm_dist(fits, "kl", seed = 1))
  criteria <- vapply(fits, BIC, 0)
  at_best <- sum(criteria < min(criteria) + 0.1)
  row(list(Data = name, "n, d" = toString(count(c(NROW(x), NCOL(x)))),
           k = if (length(k) > 1) "chosen" else k,
           "Seeds at the best BIC" = paste(at_best, "of", length(seeds)),
           "Range of BIC" = sprintf("%.1f", diff(range(criteria))),
           "Largest KL" = sprintf("%.3f", max(kl))))
}

photograph <- function() {
  path <- tempfile()
  on.exit(unlink(path))
  script <- "import sklearn.datasets as s; s.load_sample_image('china.jpg').tofile('%s')"
  output_of(Sys.getenv("BENCH_PYTHON"), "-c", sprintf(script, path))
  matrix(as.integer(readBin(path, "raw", file.size(path))), ncol = 3, byrow = TRUE)
}

rbind(
  agreement("quakes", quakes),
  agreement("A photograph's pixels", photograph(), 5),
  agreement("LifeCycleSavings", LifeCycleSavings),
  agreement("EuStockMarkets, daily returns", diff(log(EuStockMarkets))),
  agreement("attenu, three columns", attenu[c("mag", "dist", "accel")]),
  agreement("survey, four columns with gaps", MASS::survey[c("Wr.Hnd", "Pulse", "Height", "Age")]),
  agreement("Boston, four columns", MASS::Boston[c("nox", "rm", "dis", "lstat")]),
  agreement("treering", c(treering))
)

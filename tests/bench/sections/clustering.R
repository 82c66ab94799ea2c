# The default fit of labelled public data, beside mclust's default: BIC, classes found, and time.
suppressMessages(library(mclust))

wine <- function() {
  script <- "import sklearn.datasets as s; print(*s.load_wine().data.ravel())"
  matrix(numbers_from(Sys.getenv("BENCH_PYTHON"), "-c", script), ncol = 13, byrow = TRUE)
}

compare_on <- function(name, x, labels) {
  set.seed(1)
  their_time <- seconds(theirs <- Mclust(x, verbose = FALSE))
  our_time <- seconds(ours <- suppressMessages(suppressWarnings(gmm_fit(x))))
  found <- list(predict(ours, x), theirs$classification)
  index <- if (is.null(labels)) "" else sprintf("%.2f", sapply(found, adjustedRandIndex, labels))
  row(list(Data = name, "n, d" = toString(count(dim(x))),
           Chosen = paste(ours$code, length(ours$weights)),
           "mclust's" = paste(theirs$modelName, theirs$G),
           "BIC below mclust's by" = sprintf("%.1f", -theirs$bic - BIC(ours)),
           "Adjusted Rand index" = index[1], "mclust's index" = index[length(index)],
           Time = duration(our_time), "Times faster" = times(their_time / our_time)))
}

sets <- list(
  list("iris", iris[1:4], iris$Species),
  list("wine", wine(), rep(1:3, c(59, 71, 48))),
  list("banknote", banknote[-1], banknote$Status),
  list("diabetes", diabetes[-1], diabetes$class),
  list("thyroid", thyroid[-1], thyroid$Diagnosis),
  list("wdbc, three columns", wdbc[c("Area_extreme", "Smoothness_extreme", "Texture_mean")],
       wdbc$Diagnosis),
  list("crabs", MASS::crabs[4:8], paste(MASS::crabs$sp, MASS::crabs$sex)),
  list("cats", MASS::cats[2:3], MASS::cats$Sex),
  list("Pima.tr", MASS::Pima.tr[2:7], MASS::Pima.tr$type),
  list("synth.tr", MASS::synth.tr[1:2], MASS::synth.tr$yc),
  list("fgl, five columns", MASS::fgl[1:5], MASS::fgl$type),
  list("state.x77", state.x77, state.region),
  list("GvHD, control", gvhd()$control, NULL)
)
do.call(rbind, lapply(head(sets, size(Inf, 1)), do.call, what = compare_on))

# Prints a default fit's seconds, its seconds of reading, its passes and the peak megabytes; then
# the seconds of one EM pass apart from reading.
library(gmmkl)
source("measure.R")
source("problems.R")
problem <- readRDS(commandArgs(TRUE))

reading <- c(seconds = 0, passes = 0)
pieces <- gmm_chunks(problem$paths, function(path) {
  reading <<- reading + c(seconds(x <- read_piece(path)), 1 / length(problem$paths))
  x
})
taken <- seconds(fit <- gmm_fit(pieces, length(problem$truth$weights), seed = 1))
agree("the fit and the truth", gmm_kl(problem$truth, fit, tol = 0.1), 0, 0.01)
cat(taken, reading, resident("VmHWM"), "\n")

apart_from_reading <- function(iterations) {
  reading[] <<- 0
  taken <- seconds(em_steps(problem, iterations, pieces))
  taken - reading[["seconds"]]
}
cat(per_iteration(sapply(c(1, 4), apart_from_reading), c(1, 4)), "\n")

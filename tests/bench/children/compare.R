# Prints the megabytes by which comparing two samples of so many rows raises the peak.
library(gmmkl)
source("measure.R")
rows <- as.double(commandArgs(TRUE))
set.seed(1)
x <- matrix(rnorm(2 * rows, 0.5), rows)
y <- matrix(rnorm(2 * rows), rows)
before <- resident("VmRSS")
result <- gmm_compare(x, y)
beyond <- resident("VmHWM") - before
agree("the comparison and the truth", result$estimates["kl", "estimate"], 0.25, 5 / sqrt(rows))
cat(beyond, "\n")

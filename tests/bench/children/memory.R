# Prints the seconds of a default fit, and the megabytes by which it raised the peak.
library(gmmkl)
source("measure.R")
source("problems.R")
shape <- as.double(commandArgs(TRUE))
problem <- em_problem(shape[1], 8, shape[2])
invisible(gc())
before <- resident("VmRSS")
taken <- seconds(fit <- gmm_fit(problem$x, problem$k, seed = 1))
beyond <- resident("VmHWM") - before
agree("the fit and the truth", gmm_kl(problem$truth, fit, tol = 0.1), 0, 0.02)
cat(taken, beyond, fit$passes, fit$loglik / shape[1], "\n")

# Prints the seconds of a fit in pieces on one worker and on two. With --mpi, mpirun starts this
# script three times, and ranks 1 and 2 are the workers.
library(gmmkl)
source("measure.R")
source("problems.R")
mpi <- "--mpi" %in% commandArgs(TRUE)
if (mpi && Rmpi::mpi.comm.rank(0) > 0) {
  sink(nullfile())
  snow::workLoop(snow::makeMPImaster(0))
  Rmpi::mpi.quit()
}
set_up <- NULL
if ("--no-delay" %in% commandArgs(TRUE)) {
  options(socketOptions = "no-delay")
  set_up <- c("-e", shQuote("options(socketOptions = 'no-delay')"))
}
cl <- if (mpi) snow::makeMPIcluster() else parallel::makeCluster(2, rscript_args = set_up)

problem <- readRDS(commandArgs(TRUE)[1])
pieces <- gmm_chunks(problem$paths, read_piece)
fits <- list()
contender <- function(workers) {
  fit <- function() em_steps(problem, 10, pieces, cl = cl[1:workers], threads = 1, seed = 1)
  function() seconds(fits[[workers]] <<- fit())
}
best <- interleave(lapply(1:2, contender), 2)
stopifnot(identical(fits[[1]], fits[[2]]))
cat(unlist(best), "\n")
if (mpi) snow::stopCluster(cl) else parallel::stopCluster(cl)
if (mpi) Rmpi::mpi.quit()

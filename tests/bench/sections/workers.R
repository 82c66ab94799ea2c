# Two one-thread workers beside one: over R's default sockets, with "no-delay", and over MPI.
problem <- em_problem(10, 4, 32)
rows <- size(1e6, 1e4)
problem$paths <- write_pieces(problem$truth, 8, rows)
saveRDS(problem, task <- tempfile())
child <- c("children/workers.R", task, if (quick) "--quick")

# MPI's processes stay on this machine, and give up the core while they wait.
mpirun <- c("-np", 3, "--host", "localhost:3", "--oversubscribe", "--bind-to", "none",
            "--mca", "pml", "ob1", "--mca", "btl", "self,vader",
            "--mca", "oob_tcp_if_include", "lo", "--mca", "mpi_yield_when_idle", 1,
            if (Sys.info()[["effective_user"]] == "root") "--allow-run-as-root")
printed <- list("Sockets" = numbers_from("Rscript", child),
                "Sockets with no delay" = numbers_from("Rscript", child, "--no-delay"),
                "MPI" = numbers_from("mpirun", mpirun, "Rscript", child, "--mpi"))
unlink(dirname(problem$paths[1]), recursive = TRUE)

do.call(rbind, Map(function(cluster, best) {
  row(list(Job = sprintf("10 EM iterations: %s rows in 8 files, d = 4, k = 32", count(8 * rows)),
           Cluster = cluster, "1 worker" = duration(best[1]), "2 workers" = duration(best[2]),
           Ratio = times(best[1] / best[2])))
}, names(printed), printed))

# A fit from files, in a process whose address space is capped at 1 GB.
problem <- em_problem(size(4e6, 2e5), 4, 8)
rows <- size(1e6, 5e4)
paths <- write_pieces(problem$truth, size(40, 4), rows)
rows <- rows * length(paths)
saveRDS(c(problem[c("start", "truth", "diagonal")], list(paths = paths)), task <- tempfile())

in_memory <- function() per_iteration(two_runs(problem)) / problem$n
before <- in_memory()
capped <- 'ulimit -v 976562 && exec Rscript children/files.R "$0"'
printed <- numbers_from("bash", "-c", capped, task, env = "OPENBLAS_NUM_THREADS=1")
memory_cost <- min(before, in_memory())
unlink(dirname(paths[1]), recursive = TRUE)

row(list(Job = sprintf("%s rows in %d files, d = 4, k = 8", count(rows), length(paths)),
         "Default fit" = duration(printed[1]), "Of that, reading" = duration(printed[2]),
         Passes = figure(printed[3]), "Peak memory" = paste(figure(printed[4]), "MB"),
         "Per row and pass" = duration(printed[5] / rows), "In memory" = duration(memory_cost)),
    Ratio = times(printed[5] / rows / memory_cost))

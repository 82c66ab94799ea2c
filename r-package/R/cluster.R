# Work on a cluster. A team is a cluster whose workers have been greeted, for the length of one job.

check_cluster <- function(cl) {
  if (is.null(cl)) return(invisible())
  usable <- inherits(cl, "cluster") && is.list(cl) && length(cl) > 0
  if (!usable || !all(vapply(cl, is.object, NA))) {
    refuse("cl", "a cluster from parallel::makeCluster()", cl)
  }
}

# Makes the core's call `name` here or, in parts, on a cluster. A worker can speak only when it
# has finished a part, so progress needs several rounds, each of which repeats the job's set-up.
share_out <- function(cl, name, arguments) {
  check_cluster(cl)
  if (is.null(cl)) return(core_call(name, arguments))
  arguments$seed <- arguments[["seed"]] %||% .Call(C_draw_seed, list())
  team <- open_team(cl, arguments[["threads"]])
  on.exit(close_team(team))
  progress <- progress_line(arguments[["progress"]])
  on.exit(progress$close(), add = TRUE)
  rounds <- if (progress$wanted) 5L else 1L
  size <- length(cl)
  job <- replace(lapply(arguments, with_plain_na), "progress", FALSE)
  results <- list()
  for (round in seq_len(rounds)) {
    progress$show(sprintf("On %s: %d%% done", counted(size, "worker"), 100 * (round - 1) / rounds))
    tasks <- lapply((round - 1L) * size + seq_len(size), function(part) {
      list(c(part, rounds * size), name, if (round == 1) job)
    })
    results <- c(results, ask_team(team, "do_part", tasks))
  }
  progress$close()
  core_call(name, structure(arguments, share = results))
}

# R CMD check wants every entry point spelt out.
core_call <- function(name, arguments) {
  switch(name, compare = .Call(C_compare, arguments), dist = .Call(C_dist, arguments),
         fit = .Call(C_fit, arguments), lrt = .Call(C_lrt, arguments),
         test = .Call(C_test, arguments))
}

# As the core's: a line that comes after two seconds of interactive use, or at once if asked for.
progress_line <- function(asked) {
  wanted <- if (is.null(asked)) interactive() else isTRUE(asked == 1)
  from <- Sys.time() + if (is.null(asked)) 2 else 0
  width <- 0
  show <- function(line) {
    if (!wanted || Sys.time() < from) return()
    cat("\r", formatC(line, width = -width), if (!nzchar(line)) "\r", sep = "", file = stderr())
    width <<- nchar(line)
  }
  list(wanted = wanted, show = show, close = function() if (width > 0) show(""))
}

# What a worker keeps between the requests of one job.
worker <- new.env()

clear_worker <- function() rm(list = names(worker), envir = worker)

do_part <- function(share, name, job) {
  worker$job <- job %||% worker$job
  core_call(name, structure(worker$job, share = share))
}

# The greeting is short, so it reaches a worker that is still busy with an interrupted job, and that
# job's replies are out of the way before anything long is sent.
open_team <- function(cl, threads) {
  team <- list2env(list(cl = cl, idle = TRUE))
  libraries <- c(dirname(getNamespaceInfo(topenv(), "path")), .libPaths())
  hosts <- exchange(team, "greet", rep(list(list()), length(cl)), libraries)
  given <- is_number(threads) && threads >= 1
  team$threads <- if (given) rep(threads, length(cl)) else share_cores(hosts)
  team
}

close_team <- function(team) {
  if (team$idle) exchange(team, "clear_worker", rep(list(list()), length(team$cl)))
}

greet <- function() {
  clear_worker()
  describe_worker()
}

describe_worker <- function() {
  pinned <- if (.Platform$OS.type == "unix") getExportedValue("parallel", "mcaffinity")()
  list(threads = .Call(C_default_threads, list()),
       cores = paste(c(Sys.info()[["nodename"]], pinned), collapse = " "))
}

# Workers that run on the same cores of the same machine divide them.
share_cores <- function(hosts) {
  cores <- vapply(hosts, `[[`, "", "cores")
  pmax(1, vapply(hosts, `[[`, 0, "threads") %/% as.vector(table(cores)[cores]))
}

# Calls the package's function `task` on the first workers, each with its own list of arguments.
# Every reply is in before an error is raised, which leaves the cluster fit for its next use.
ask_team <- function(team, task, arguments) {
  results <- exchange(team, "serve", Map(list, task, arguments, team$threads[seq_along(arguments)]))
  for (result in results) {
    if (inherits(result, "gmmkl_error")) stop(replace(result, "call", list(user_call())))
  }
  results
}

serve <- function(task, arguments, threads) {
  tryCatch(with_threads(threads, do.call(task, arguments, quote = TRUE, envir = topenv())),
           gmmkl_error = function(e) replace(e, "call", list(NULL)))
}

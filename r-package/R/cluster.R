# Work on a cluster. A team is a cluster whose workers have been greeted, for the length of one job.

check_cluster <- function(cl) {
  if (is.null(cl)) return(invisible())
  is_node <- function(node) is.list(node) && is.object(node)
  usable <- inherits(cl, "cluster") && is.list(cl) && length(cl) > 0 && all(vapply(cl, is_node, NA))
  if (!usable) refuse("cl", "a cluster from parallel::makeCluster()", cl)
}

# Calls run(<inputs>, options, share) here or, in parts, on a cluster.
share_out <- function(cl, run, inputs, options) {
  finish <- function(share) do.call(run, c(inputs, list(options, share)), quote = TRUE)
  if (is.null(cl)) return(finish(NULL))
  options$seed <- options[["seed"]] %||% .Call(C_draw_seed)
  threads <- options[["threads"]]
  team <- open_team(cl, if (is_number(threads) && threads >= 1) threads)
  parts <- length(team$nodes)
  tasks <- lapply(seq_len(parts), function(part) c(inputs, list(options, c(part, parts))))
  finish(ask_team(team, run, tasks))
}

# The greeting is short, so it reaches a worker that is still busy with an interrupted job, and that
# job's replies are out of the way before anything long is sent.
open_team <- function(cl, threads) {
  team <- list2env(list(nodes = unname(unclass(cl)), idle = TRUE))
  version <- getNamespaceVersion(topenv())
  libraries <- c(dirname(getNamespaceInfo(topenv(), "path")), .libPaths())
  environment(greet) <- baseenv()
  ports <- vapply(team$nodes, node_port, 0L)
  for (port in unique(ports)) .Call(C_no_delay, port, FALSE)
  hosts <- exchange(team, greet, Map(list, list(libraries), ports))
  for (i in seq_along(hosts)) {
    if (!identical(hosts[[i]]$version, version)) {
      abort("cluster", worker = i, paste0(
        worker_name(team, i), " has gmmkl ", hosts[[i]]$version, ", but this session has ", version
      ))
    }
  }
  team$threads <- if (is.null(threads)) share_cores(hosts) else rep(threads, length(cl))
  team
}

# Runs on a worker that may not have the package, so it uses nothing of it before loading it.
greet <- function(libraries, port) {
  package <- loadNamespace("gmmkl", lib.loc = c(libraries, .libPaths()))
  c(list(version = getNamespaceVersion(package)), package$prepare_worker(port))
}

node_port <- function(node) {
  if (!inherits(node[["con"]], "sockconn") || !is_open_socket(node$con)) return(NA_integer_)
  strtoi(sub(".*:", "", summary(node$con)$description))
}

prepare_worker <- function(port) {
  close_reader()
  .Call(C_no_delay, port, TRUE)
  describe_worker()
}

describe_worker <- function() {
  pinned <- if (.Platform$OS.type == "unix") utils::getFromNamespace("mcaffinity", "parallel")()
  list(cores = paste(c(Sys.info()[["nodename"]], pinned), collapse = " "),
       threads = .Call(C_default_threads))
}

# Workers that run on the same cores of the same machine divide them.
share_cores <- function(hosts) {
  cores <- vapply(hosts, `[[`, "", "cores")
  pmax(1, vapply(hosts, `[[`, 0, "threads") %/% as.vector(table(cores)[cores]))
}

# Calls `task` on the first workers, each with its own list of arguments. Every reply is in before
# an error is raised, which leaves the cluster fit for its next use.
ask_team <- function(team, task, arguments) {
  calls <- Map(list, list(task), arguments, team$threads[seq_along(arguments)])
  results <- exchange(team, serve, calls)
  for (result in results) {
    if (inherits(result, "gmmkl_error")) stop(replace(result, "call", list(user_call())))
  }
  results
}

serve <- function(task, arguments, threads) {
  tryCatch(with_threads(threads, do.call(task, arguments, quote = TRUE)),
           gmmkl_error = function(e) replace(e, "call", list(NULL)))
}

is_idle <- function(team) team$idle

worker_name <- function(team, i) {
  host <- team$nodes[[i]][["host"]]
  paste0("worker ", i, if (is_string(host)) paste(" on", quoted(host)))
}

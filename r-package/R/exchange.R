# Calls to a cluster's workers. They go through parallel::clusterApply(), so any backend serves.

# What a worker evaluates. It may not have loaded the package yet, or have another version. This is
# a call, because a function would travel with its byte code, and short messages are much quicker.
relay <- quote({
  reply <- list(tag = tag)
  tryCatch({
    package <- loadNamespace("gmmkl", lib.loc = c(libraries, .libPaths()))
    own <- getNamespaceVersion(package)
    if (own != version) stop("it has gmmkl ", own, ", but this session has ", version)
    reply$value <- do.call(package[[name]], arguments, quote = TRUE)
  }, error = function(e) reply$fault <<- conditionMessage(e),
  interrupt = function(signal) reply$fault <<- "it was interrupted")
  reply
})

# Calls the package's function `name` on the first workers, each with its own list of arguments, and
# returns their values.
exchange <- function(team, name, arguments, libraries = NULL) {
  cl <- team$cl
  tag <- basename(tempfile("gmmkl"))
  version <- getNamespaceVersion(topenv())
  calls <- lapply(unname(arguments), function(own) {
    list(tag = tag, name = name, arguments = own, libraries = libraries, version = version)
  })
  team$idle <- FALSE
  check_sockets(cl)
  replies <- in_one_piece(team, {
    got <- tryCatch(parallel::clusterApply(cl, calls, eval, expr = relay, enclos = baseenv()),
                    error = function(e) report_loss(cl, e))
    lapply(seq_along(got), function(i) own_reply(cl, i, got[[i]], tag))
  })
  lapply(seq_along(replies), function(i) {
    fault <- replies[[i]][["fault"]]
    if (is.null(fault)) return(replies[[i]][["value"]])
    abort("cluster", paste0(worker_name(cl, i), " failed: ", fault), worker = i)
  })
}

worker_name <- function(cl, i) {
  host <- cl[[i]][["host"]]
  paste0("worker ", i, if (is_string(host)) paste(" on", quoted(host)))
}

lost <- function(cl, i, why) {
  abort("cluster", paste0(worker_name(cl, i), " is lost (", why, "); make a new cluster"),
        worker = i)
}

# parallel does not say which worker failed it, so each is asked in turn.
report_loss <- function(cl, error) {
  for (i in seq_along(cl)) {
    alone <- structure(unclass(cl)[i], class = class(cl))
    tryCatch(parallel::clusterCall(alone, Sys.getpid),
             error = function(e) lost(cl, i, conditionMessage(error)))
  }
  abort("cluster", paste0("the cluster failed (", conditionMessage(error), "); make a new one"))
}

# After an interrupted call, a worker's first replies answer that call. parallel has no function
# that only receives, but a socket can be read directly.
own_reply <- function(cl, i, reply, tag) {
  socket <- cl[[i]][["con"]]
  while (!is.list(reply) || !identical(reply[["tag"]], tag)) {
    if (!inherits(socket, "sockconn")) lost(cl, i, "it did not answer this call")
    reply <- tryCatch(unserialize(socket)$value,
                      error = function(e) lost(cl, i, conditionMessage(e)))
  }
  reply
}

# R reuses the numbers of closed connections, so a stopped cluster's may now be another file's.
check_sockets <- function(cl) {
  for (i in seq_along(cl)) {
    socket <- cl[[i]][["con"]]
    if (!inherits(socket, "sockconn")) next
    open <- socket %in% getAllConnections() &&
      identical(attr(getConnection(socket), "conn_id"), attr(socket, "conn_id"))
    if (!open) lost(cl, i, "its connection is closed")
  }
}

# A connection that stops in the middle of a message can never be read in step again. So the first
# interrupt waits until `code` is done. A second one goes through, for a worker that takes too long.
in_one_piece <- function(team, code) {
  held <- NULL
  value <- withCallingHandlers(code, interrupt = function(signal) {
    if (is.null(held)) {
      held <<- signal
      message("Waiting for the workers to finish this round. Interrupt again to stop at once.")
      tryInvokeRestart("resume")
    }
  })
  team$idle <- TRUE
  if (is.null(held)) return(value)
  signalCondition(held)
  invokeRestart("abort")
}

# Tagged calls to a cluster's workers. parallel::clusterApply() takes whatever reply comes next,
# which after an interrupt is the previous call's, so this uses the two steps beneath it.

traffic <- new.env()
traffic$calls <- 0
traffic$torn <- list()

# Calls `fun` on the first workers, each with its own list of arguments, and returns their values.
exchange <- function(team, fun, arguments) {
  traffic$calls <- traffic$calls + 1
  tag <- paste("gmmkl", Sys.getpid(), format(as.double(Sys.time()), digits = 16), traffic$calls)
  team$idle <- FALSE
  for (i in seq_along(arguments)) transfer(team, i, "sendCall", fun, arguments[[i]], tag = tag)
  replies <- vector("list", length(arguments))
  waiting <- seq_along(arguments)
  while (length(waiting) > 0) {
    i <- waiting[first_ready(team$nodes[waiting])]
    reply <- transfer(team, i, "recvData")
    if (is.list(reply) && identical(reply[["tag"]], tag)) {
      replies[[i]] <- reply
      waiting <- setdiff(waiting, i)
    }
  }
  team$idle <- TRUE
  lapply(seq_along(replies), function(i) reply_value(team, i, replies[[i]]))
}

reply_value <- function(team, i, reply) {
  if (isTRUE(reply$success)) return(reply$value)
  abort("cluster", paste0(worker_name(team, i), " failed: ", trimws(reply$value)), worker = i)
}

# Waits in a way that Ctrl-C can stop between messages, and that notices any worker's death at once.
first_ready <- function(nodes) {
  sockets <- lapply(nodes, `[[`, "con")
  repeat {
    if (all(vapply(sockets, inherits, NA, "sockconn"))) {
      ready <- socketSelect(sockets, timeout = 1)
    } else {
      ready <- vapply(nodes, has_message, NA)
      if (!any(ready)) Sys.sleep(0.0005)
    }
    if (any(ready)) return(which.max(ready))
  }
}

# MPI's own wait spins on a core that a worker needs. Other kinds of node are simply read.
has_message <- function(node) {
  if (!inherits(node, "MPInode")) return(TRUE)
  as.logical(getExportedValue("Rmpi", "mpi.iprobe")(node$rank, node$RECVTAG, node$comm))
}

# Sends or receives one message.
transfer <- function(team, i, step, ...) {
  node <- team$nodes[[i]]
  lost <- function(why) {
    abort("cluster", paste0(worker_name(team, i), " is lost (", why, "); make a new cluster"),
          worker = i)
  }
  id <- attr(node[["con"]], "conn_id")
  if (!is.null(id)) {
    if (!is_open_socket(node$con)) lost("its connection is closed")
    if (any(vapply(traffic$torn, identical, NA, id))) lost("an interrupt cut one of its messages")
  }
  engine <- utils::getFromNamespace(step, if (inherits(node, "MPInode")) "snow" else "parallel")
  tryCatch(in_one_piece(engine(node, ...), id), error = function(e) lost(conditionMessage(e)))
}

# A connection that stops in the middle of a message can never be read in step again, and sockets
# ignore suspendInterrupts(). So the first interrupt waits until `code` is done. A second one goes
# through, for a worker that has frozen, and the connection is refused from then on.
in_one_piece <- function(code, id) {
  held <- NULL
  value <- withCallingHandlers(code, interrupt = function(signal) {
    if (is.null(held)) {
      held <<- signal
      tryInvokeRestart("resume")
    }
    traffic$torn <- c(traffic$torn, id)
  })
  if (is.null(held)) return(value)
  signalCondition(held)
  invokeRestart("abort")
}

# R reuses the numbers of closed connections, so a stopped cluster's may now be another file's.
is_open_socket <- function(con) {
  con %in% getAllConnections() &&
    identical(attr(getConnection(con), "conn_id"), attr(con, "conn_id"))
}

#' Data that come piece by piece
#'
#' Describes data that are too large for memory, for [gmm_fit()]. From the same start, the fit
#' equals that of all the rows in memory, to rounding. Starts, scales and rounding steps come from a
#' sample of all the pieces, so they may be sorted in any way.
#'
#' Without a cluster, one piece is held at a time, and is read again for each pass. With `cl`, each
#' worker reads its own pieces and keeps those that fit in `budget`, so that only parameters and
#' statistics travel. Row weights must be a column, named in `weights`.
#'
#' If a piece cannot be read or has other columns, or a worker dies, the error names it. Its field
#' `model` holds the last good model, if there is one yet, which works as `start`.
#'
#' @param keys A vector or list with an element per piece, such as file names.
#' @param read A function that takes a key, and returns that piece as a numeric matrix or data
#'   frame, the same each time. On a cluster it runs in the workers, which do not see this session's
#'   global variables or attached packages.
#' @param budget The bytes of data that each worker of a cluster may keep between passes.
#' @return An object of class `gmmkl_chunks`.
#' @examples
#' folder <- tempfile()
#' dir.create(folder)
#' files <- file.path(folder, paste0("part", 1:4, ".rds"))
#' invisible(Map(saveRDS, split(faithful, rep(1:4, each = 68)), files))
#' gmm_fit(gmm_chunks(files, readRDS), 2)
#' unlink(folder, recursive = TRUE)
#' @export
gmm_chunks <- function(keys, read, budget = 5e8) {
  wanted <- "a vector or list with an element per piece"
  if (length(keys) == 0) refuse("keys", wanted, found = "an empty one")
  if (!is.atomic(keys) && !is_plain_list(keys)) refuse("keys", wanted, keys)
  if (!is.function(read)) refuse("read", "a function", read)
  if (!is_number(budget) || budget < 0) refuse("budget", "a number of bytes", budget)
  structure(list(keys = keys, read = read, budget = budget), class = "gmmkl_chunks")
}

#' @export
print.gmmkl_chunks <- function(x, ...) {
  labels <- quoted(utils::head(piece_labels(x$keys), 20))
  writeLines(paste0("Data in ", counted(length(x$keys), "piece"), ": ", toString(labels, 60)))
  invisible(x)
}

piece_labels <- function(keys) {
  names <- names(keys) %||% character(length(keys))
  vapply(seq_along(keys), function(i) {
    key <- keys[[i]]
    if (is_string(key) || is.factor(key) && length(key) == 1) return(as.character(key))
    if (isTRUE(nzchar(names[i], keepNA = TRUE))) return(names[i])
    paste("piece", if (is.atomic(key) && length(key) == 1) format(key, scientific = FALSE) else i)
  }, "")
}

# The core puts each of its requests to the pieces in turn, with the best model so far.
fit_chunks <- function(chunks, options, cl) {
  if (!is.list(chunks)) refuse("x", "data, or the result of gmm_chunks()", chunks, "data")
  chunks <- gmm_chunks(chunks[["keys"]], chunks[["read"]], chunks[["budget"]])
  if (!is.null(names(options[["resolution"]]))) {
    refuse("resolution", "in the order of the pieces' columns", found = "named")
  }
  model <- options[["start"]]
  with_model <- function(e) stop(replace(e, "model", list(if (inherits(model, "gmmkl")) model)))
  said <- character()
  answer <- function(request, piece, last, best) {
    model <<- best %||% model
    got <- source$answer(request, piece, last)
    fresh <- setdiff(got$warnings, said) # however many passes repeat them
    said <<- c(said, fresh)
    warn(rep("piece", length(fresh)), fresh)
    got$reply
  }
  replies <- structure(list(count = length(chunks$keys), answer = answer), class = "gmmkl_replies")
  withCallingHandlers(gmmkl_error = with_model, {
    source <- if (is.null(cl)) local_pieces(chunks) else remote_pieces(chunks, options, cl)
    on.exit(source$close())
    .Call(C_fit, c(list(replies), options))
  })
}

# A source has answer(request, piece, last), for each piece up to the last in turn, and close().
local_pieces <- function(chunks) {
  reader <- piece_reader(chunks$keys, chunks$read, 0)
  list(answer = function(request, piece, last) reader(request, piece), close = function() NULL)
}

remote_pieces <- function(chunks, options, cl) {
  team <- open_team(cl, options[["threads"]])
  size <- length(cl)
  ask_team(team, "open_reader", rep(list(unclass(chunks)), size))
  answers <- NULL
  # Pieces are dealt in turn, and asked for in rounds so that few replies are held at once.
  answer <- function(request, piece, last) {
    place <- (piece - 1) %% (64 * size) + 1
    if (place == 1) {
      round <- piece:min(last, piece + 64 * size - 1)
      owners <- (round - 1) %% size + 1
      tasks <- lapply(unname(split(round, owners)), function(own) list(request, own))
      answers <<- unsplit(ask_team(team, "answer_pieces", tasks), owners)
    }
    answers[[place]]
  }
  list(answer = answer, close = function() close_team(team))
}

# A function that answers a request for one piece. It keeps pieces until they fill `budget` bytes.
piece_reader <- function(keys, read, budget) {
  labels <- piece_labels(keys)
  kept <- vector("list", length(keys))
  function(request, piece) {
    got <- kept[[piece]]
    if (is.null(got)) {
      got <- read_piece(read, keys[[piece]], labels[piece])
      bytes <- if (budget > 0) as.double(utils::object.size(got$rows)) else Inf
      if (budget > 0 && bytes <= budget) {
        kept[[piece]] <<- got
        budget <<- budget - bytes
      }
    }
    arguments <- stats::setNames(list(request, piece, got$rows), c("", "", labels[piece]))
    list(reply = .Call(C_answer, arguments), warnings = got$warnings)
  }
}

read_piece <- function(read, key, label) {
  said <- character()
  note <- function(w) {
    said <<- c(said, conditionMessage(w))
    tryInvokeRestart("muffleWarning")
  }
  rows <- tryCatch(withCallingHandlers(read(key), warning = note), error = function(e) {
    why <- paste(c(conditionMessage(e), utils::tail(said, 1)), collapse = "; ")
    abort("data", paste0("cannot read ", quoted(label), ": ", why), key = key)
  })
  list(rows = rows, warnings = paste0("reading ", quoted(label), ": ", said, recycle0 = TRUE))
}

open_reader <- function(...) {
  worker$reader <- piece_reader(...)
  NULL
}

answer_pieces <- function(request, pieces) lapply(pieces, worker$reader, request = request)

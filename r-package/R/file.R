#' Write and read the model file
#'
#' The file is JSON in UTF-8, and the Octave package reads and writes it too. Numbers have 17
#' significant digits, so a model comes back exactly. A fit's figures are kept. A failed write
#' leaves the old file as it was.
#'
#' @inheritParams gmm_marginal
#' @param file The path of the file.
#' @return `read_gmm()` gives the model. `write_gmm()` gives `file`, invisibly.
#' @examples
#' fit <- gmm_fit(faithful, 2)
#' path <- tempfile(fileext = ".json")
#' write_gmm(fit, path)
#' identical(read_gmm(path), fit)
#' unlink(path)
#' @export
write_gmm <- function(model, file) {
  text <- .Call(C_file_text, list(convert_model(model, "model")))
  check_path(file)
  replace_file(file, charToRaw(text))
  invisible(file)
}

check_path <- function(file) {
  if (!is_string(file) || !nzchar(file)) refuse("file", "the path of a file", file)
}

#' @rdname write_gmm
#' @export
read_gmm <- function(file) {
  check_path(file)
  fail <- function(why) abort("file", paste0("cannot read ", quoted(file), ": ", why))
  if (!file.exists(file)) fail("there is no such file")
  if (!.Call(C_is_regular_file, file)) fail("it is not a regular file")
  if (file.access(file, 4) != 0) fail("there is no permission")
  # A full path is never taken for a URL or for "stdin".
  bytes <- readBin(normalizePath(file), "raw", min(file.size(file), .Machine$integer.max))
  skip <- .Call(C_check_file_text, list(file, bytes))
  text <- `Encoding<-`(rawToChar(if (skip > 0) bytes[-seq_len(skip)] else bytes), "UTF-8")
  json <- tryCatch(jsonlite::parse_json(text), error = function(e) {
    why <- iconv(sub("\n.*", "", conditionMessage(e), useBytes = TRUE), "UTF-8", "UTF-8", "byte")
    fail(paste0("it is not valid JSON (", trimws(why), ")"))
  })
  .Call(C_read_file, list(file, json))
}

# Writes beside the file and then renames, so that the file is always whole, old or new.
replace_file <- function(file, bytes) {
  fail <- function(why) abort("file", paste0("cannot write ", quoted(file), ": ", why))
  target <- link_target(path.expand(file))
  existing <- file.exists(target)
  if (existing && !.Call(C_is_regular_file, target)) fail("it is not a regular file")
  if (existing && file.access(target, 2) != 0) fail("it is read-only")
  if (!dir.exists(dirname(target))) fail("its folder does not exist")
  draft <- tempfile(".gmmkl", normalizePath(dirname(target)))
  on.exit(unlink(draft, expand = FALSE))
  problem <- first_problem({
    if (file.create(draft) && existing) Sys.chmod(draft, file.mode(target), use_umask = FALSE)
    writeBin(bytes, draft)
  })
  if (is.null(problem) && file.size(draft) != length(bytes)) problem <- "the write was cut short"
  problem <- problem %||% first_problem(file.rename(draft, target))
  if (!is.null(problem)) fail(problem)
}

# Renaming onto a symbolic link would replace the link, and leave its file out of date.
link_target <- function(path) {
  for (hop in seq_len(40)) {
    link <- Sys.readlink(path)
    if (is.na(link) || !nzchar(link)) return(path)
    path <- if (startsWith(link, "/")) link else file.path(dirname(path), link)
  }
  abort("file", paste0("cannot write ", quoted(path), ": its symbolic links form a loop"))
}

# The message of the first warning or error from `code`, or NULL. R reports most failures of files
# as warnings.
first_problem <- function(code) {
  problems <- NULL
  note <- function(condition) problems <<- c(problems, conditionMessage(condition))
  tryCatch(suppressWarnings(withCallingHandlers(code, warning = note)), error = note)
  problems[1]
}

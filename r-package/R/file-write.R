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
  fit <- checked_fit(model, "model")
  check_path(file)
  replace_file(file, charToRaw(enc2utf8(model_json(fit))))
  invisible(file)
}

check_path <- function(file) {
  if (!is_string(file) || !nzchar(file)) refuse("file", "the path of a file", file)
}

model_json <- function(fit) {
  d <- ncol(fit$means)
  variables <- colnames(fit$means)
  spread <- fit$covariances
  figures <- unclass(fit)[intersect(names(fit_figures), names(fit))]
  fields <- c(
    format = "\"gmmkl\"", version = "1",
    variables = if (!is.null(variables)) jsonlite::toJSON(variables),
    covariance_type = json_values(fit$covariance_type),
    weights = json_array(fit$weights), means = json_array(t(fit$means), d),
    covariances = if (is.matrix(spread)) json_array(t(spread), d) else json_array(spread, c(d, d)),
    fit = if (length(figures) > 0) json_object(mapply(figure_json, figures, names(figures)), "  ")
  )
  paste0(json_object(fields, ""), "\n")
}

figure_json <- function(value, name) {
  if (!is.data.frame(value)) {
    return(if (fit_figures[[name]][2] == "one") json_values(value) else json_array(value))
  }
  if (any(dim(value) == 0)) return("[]")
  cells <- Map(paste0, json_values(names(value)), ": ", lapply(value, json_values))
  rows <- do.call(paste, c(unname(cells), sep = ", "))
  paste0("[\n", paste0("      {", rows, "}", collapse = ",\n"), "\n    ]")
}

# jsonlite stops at 15 digits, so only text goes through it.
json_values <- function(x) {
  if (is.character(x)) {
    return(vapply(enc2utf8(x), jsonlite::toJSON, "", auto_unbox = TRUE, USE.NAMES = FALSE))
  }
  text <- if (is.logical(x)) ifelse(x, "true", "false") else sprintf("%.17g", as.double(x))
  replace(text, !is.finite(x), "null")
}

# `inner` holds the lengths of the nested arrays, from the innermost.
json_array <- function(x, inner = NULL) {
  items <- json_values(c(x))
  for (size in inner) items <- apply(matrix(items, size), 2, json_brackets)
  json_brackets(items)
}

json_brackets <- function(items) paste0("[", paste(items, collapse = ", "), "]")

json_object <- function(fields, indent) {
  members <- paste0(indent, "  ", quoted(names(fields)), ": ", fields, collapse = ",\n")
  paste0("{\n", members, "\n", indent, "}")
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

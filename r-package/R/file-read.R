#' @rdname write_gmm
#' @export
read_gmm <- function(file) {
  check_path(file)
  json <- parse_file(file)
  header <- lapply(c("format", "version", "covariance_type"), function(name) json[[name]])
  .Call(C_check_file, file, header[[1]], header[[2]], header[[3]])
  full <- json[["covariance_type"]] == "full"
  means <- t(json_numbers(json, "means", 2, file))
  spread <- json_numbers(json, "covariances", if (full) 3 else 2, file)
  colnames(means) <- json_variables(json[["variables"]], ncol(means), file)
  model <- list(
    weights = c(json_numbers(json, "weights", 1, file)), means = means,
    covariance_type = json[["covariance_type"]], covariances = if (full) spread else t(spread)
  )
  checked_fit(c(model, json_figures(json[["fit"]], file)), file, "file")
}

bad_file <- function(file, ...) abort("file", paste0("cannot read ", quoted(file), ": ", ...))

parse_file <- function(file) {
  if (!file.exists(file)) bad_file(file, "there is no such file")
  if (!.Call(C_is_regular_file, file)) bad_file(file, "it is not a regular file")
  if (file.access(file, 4) != 0) bad_file(file, "there is no permission")
  if (file.size(file) == 0) bad_file(file, "it is empty")
  # A full path is never taken for a URL or for "stdin". The one warning is for a byte order mark.
  connection <- file(normalizePath(file), "rb")
  on.exit(close(connection))
  json <- tryCatch(suppressWarnings(jsonlite::parse_json(connection)), error = function(e) {
    why <- iconv(sub("\n.*", "", conditionMessage(e), useBytes = TRUE), "UTF-8", "UTF-8", "byte")
    bad_file(file, "it is cut short, or is not JSON in UTF-8 (", trimws(why), ")")
  })
  check_object(json, "it", file)
  json
}

check_object <- function(json, label, file) {
  if (!is.list(json) || is.null(names(json))) bad_file(file, label, " is not a JSON object")
  twice <- anyDuplicated(names(json))
  if (twice > 0) bad_file(file, label, " holds ", quoted(names(json)[twice]), " twice")
}

is_json_array <- function(x) is.list(x) && is.null(names(x))

# Arrays nested `depth` deep, as an array whose first dimension is the innermost.
json_numbers <- function(json, field, depth, file) {
  if (is.null(json[[field]])) bad_file(file, "it has no ", quoted(field))
  items <- list(json[[field]])
  dims <- NULL
  for (level in seq_len(depth)) {
    size <- unique(lengths(items))
    if (!all(vapply(items, is_json_array, NA)) || length(size) != 1 || size == 0) {
      shape <- c("an array of k", "k arrays of d", "k arrays of d arrays of d")[depth]
      bad_file(file, quoted(field), " must be ", shape, " numbers")
    }
    dims <- c(size, dims)
    items <- unlist(items, recursive = FALSE)
  }
  wrong <- match(FALSE, vapply(items, is.numeric, NA))
  if (!is.na(wrong)) {
    bad_file(file, quoted(field), " holds ", describe(items[[wrong]]), " in place of a number, in ",
             "component ", arrayInd(wrong, dims)[depth])
  }
  array(as.double(items), dims)
}

json_variables <- function(variables, d, file) {
  if (length(variables) == 0) return(NULL)
  are_names <- is_json_array(variables) && all(vapply(variables, is_string, NA))
  if (!are_names || length(variables) != d) {
    bad_file(file, "\"variables\" must be an array of ", counted(d, "name"))
  }
  unlist(variables)
}

json_figures <- function(fit, file) {
  if (length(fit) == 0) return(NULL)
  check_object(fit, "\"fit\"", file)
  figures <- Filter(length, fit[intersect(names(fit_figures), names(fit))])
  Map(function(value, name) {
    if (name == "selection") json_table(value, file) else json_vector(value, name, file)
  }, figures, names(figures))
}

# A value, or an array of values of one type. null is a missing one.
json_vector <- function(items, label, file) {
  items <- as.list(items)
  absent <- vapply(items, is.null, NA)
  type <- unique(vapply(items[!absent], mode, ""))
  if (length(type) > 1 || identical(type, "list")) {
    bad_file(file, quoted(label), " must hold plain values of one type")
  }
  as.vector(unlist(replace(items, absent, NA), use.names = FALSE), c(type, "numeric")[1])
}

json_table <- function(rows, file) {
  if (!is_json_array(rows)) bad_file(file, "\"selection\" must be an array of objects")
  for (row in rows) check_object(row, "a row of \"selection\"", file)
  columns <- lapply(stats::setNames(nm = names(rows[[1]])), function(name) {
    json_vector(lapply(rows, `[[`, name), name, file)
  })
  list2DF(columns)
}

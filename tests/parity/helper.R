library(gmmkl)

# A file of cases has paragraphs: perhaps a kind of condition, a line of R, and a line of Octave.
# The two must give the same numbers, and the same condition.
read_cases <- function(folder) {
  files <- lapply(dir(folder, full.names = TRUE), readLines, encoding = "UTF-8")
  lines <- grep("^#", unlist(lapply(files, c, "")), value = TRUE, invert = TRUE)
  paragraphs <- split(lines, cumsum(lines == ""))
  cases <- Filter(length, lapply(paragraphs, function(lines) rev(lines[nzchar(lines)])))
  data.frame(kind = sapply(cases, `[`, 3), r = sapply(cases, `[`, 2),
             octave = sapply(cases, `[`, 1))
}

# Both give, for each line of code, its numbers and its condition's kind and message.
in_octave <- function(lines) {
  request <- withr::local_tempfile()
  writeLines(enc2utf8(lines), request, useBytes = TRUE)
  reply <- withr::local_tempfile()
  said <- system2("octave-cli", shQuote(c("--norc", "--no-history", "answer.m", request, reply)),
                  stdout = TRUE, stderr = TRUE)
  if (!is.null(attr(said, "status"))) stop(paste(said, collapse = "\n"))
  lapply(readLines(reply, encoding = "UTF-8"), function(line) {
    answer <- jsonlite::fromJSON(line)
    list(numbers = scan(text = answer$numbers, quiet = TRUE),
         kind = answer$kind, message = answer$message)
  })
}

in_r <- function(lines) {
  inputs <- new.env()
  sys.source("inputs.R", inputs)
  lapply(lines, function(line) {
    answer <- list(numbers = numeric(), kind = "", message = "")
    note <- function(condition) {
      answer$kind <<- sub("^gmmkl_([a-z]+)_", "\\1 ", class(condition)[1])
      answer$message <<- conditionMessage(condition)
      tryInvokeRestart("muffleWarning")
    }
    value <- tryCatch(suppressMessages(withCallingHandlers(eval(str2lang(line), inputs),
                                                           warning = note)), error = note)
    if (inherits(value, "gmmkl")) value <- value[c("weights", "means", "covariances")]
    if (is.list(value) && identical(dim(value$covariances), dim(value$means))) {
      value$covariances <- if (!is.null(value$means)) t(value$covariances)
    }
    answer$numbers <- as.double(unlist(value))
    answer
  })
}

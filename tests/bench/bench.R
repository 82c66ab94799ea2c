# Runs sections, each a file whose value is a table. Start it with ./run bench.
library(gmmkl)
source("measure.R")
source("problems.R")

arguments <- commandArgs(TRUE)
known <- union(c("machine", "em"), sub("[.]R$", "", dir("sections")))
chosen <- setdiff(arguments, c("--quick", "--write"))
if (!all(chosen %in% known)) stop("the sections are ", toString(known), call. = FALSE)
if (quick && "--write" %in% arguments) stop("a quick run gives no real figures", call. = FALSE)

# A page under docs/ marks each table's place with two comments.
write_table <- function(name, lines) {
  marks <- sprintf(c("<!-- %s -->", "<!-- end of %s -->"), name)
  pages <- dir("../../docs", "[.]md$", full.names = TRUE)
  page <- Find(function(page) all(marks %in% readLines(page)), pages)
  if (is.null(page)) stop("no page has a place for the table ", name, call. = FALSE)
  text <- readLines(page, encoding = "UTF-8")
  at <- match(marks, text)
  text <- c(text[seq_len(at[1])], lines, text[at[2]:length(text)])
  writeLines(enc2utf8(text), page, useBytes = TRUE)
}

# The longest simulation runs only when it is named.
if (length(chosen) == 0) chosen <- setdiff(known, if (!quick) "intervals")

for (name in chosen) {
  taken <- seconds({
    lines <- markdown(source(file.path("sections", paste0(name, ".R")), local = new.env())$value)
  })
  writeLines(enc2utf8(c("", sprintf("== %s (%.0f s)", name, taken), lines)), useBytes = TRUE)
  if ("--write" %in% arguments) write_table(name, lines)
  invisible(gc())
}

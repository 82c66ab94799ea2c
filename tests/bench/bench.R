# Runs sections, each a file whose value is a table. Start it with ./run bench.
library(gmmkl)
source("measure.R")
source("problems.R")

arguments <- commandArgs(TRUE)
known <- union(c("machine", "em"), sub("[.]R$", "", dir("sections")))
chosen <- setdiff(arguments, c("--quick", "--write"))
if (!all(chosen %in% known)) stop("the sections are ", toString(known), call. = FALSE)
if (quick && "--write" %in% arguments) stop("a quick run gives no real figures", call. = FALSE)

# The page marks each table's place with two comments.
write_table <- function(name, lines, page = "../../docs/performance.md") {
  text <- readLines(page, encoding = "UTF-8")
  marks <- match(sprintf(c("<!-- %s -->", "<!-- end of %s -->"), name), text)
  text <- c(text[seq_len(marks[1])], lines, text[marks[2]:length(text)])
  writeLines(enc2utf8(text), page, useBytes = TRUE)
}

for (name in if (length(chosen) > 0) chosen else known) {
  taken <- seconds({
    lines <- markdown(source(file.path("sections", paste0(name, ".R")), local = new.env())$value)
  })
  writeLines(enc2utf8(c("", sprintf("== %s (%.0f s)", name, taken), lines)), useBytes = TRUE)
  if ("--write" %in% arguments) write_table(name, lines)
  invisible(gc())
}

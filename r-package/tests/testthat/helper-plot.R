# The strings that a picture shows, read from an uncompressed PDF.
shown_text <- function(code) {
  path <- withr::local_tempfile(fileext = ".pdf")
  withr::with_pdf(path, compress = FALSE, useKerning = FALSE, code)
  lines <- grep(" Tj$", readLines(path, warn = FALSE), value = TRUE, useBytes = TRUE)
  gsub("\\\\([()\\\\])", "\\1", sub("^.* Tm \\((.*)\\) Tj$", "\\1", lines))
}

expect_shown <- function(code, ...) {
  testthat::expect_equal(setdiff(c(...), shown_text(code)), character())
}

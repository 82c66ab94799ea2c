# The manual's worked examples run in both hosts, and find what their text says.

page <- unlist(lapply(c("../../docs/studies.md", "../../docs/families.md"), readLines,
                      encoding = "UTF-8"))

code_in <- function(language) {
  fence <- startsWith(page, "```")
  page[!fence & c("", page[fence])[cumsum(fence) + 1] == paste0("```", language)]
}

expect_findings <- function(printed) {
  text <- gsub("\\s+", " ", paste(printed, collapse = " "))
  testthat::expect_match(text, "given bmi and age .{30,70} The difference shows in glu and ped[.]")
  testthat::expect_match(text, "overlap [78].% .{20,50} shows in (MathAch and SES|SES and MathAch)")
  testthat::expect_match(text, "6 of 7 groups differ from \"1992\"")
  testthat::expect_match(text, "no clear difference .*200 rows, effective size")
}

test_that("the worked examples run, and Octave reads R's tables", {
  for (package in c("MASS", "nlme", "coda")) skip_if_not_installed(package)
  withr::local_dir(withr::local_tempdir())
  withr::local_pdf(NULL)
  withr::local_seed(1)
  made <- new.env()
  expect_findings(capture.output(
    source(exprs = str2expression(code_in("r")), local = made, echo = FALSE, print.eval = TRUE)
  ))
  tables <- Filter(is.data.frame, as.list(made))
  Map(write.csv, tables, paste0(names(tables), ".csv"), row.names = FALSE)
  writeLines(c("pkg load io", "rng (1);", "set (0, 'defaultfigurevisible', 'off');",
               code_in("octave")), "examples.m")
  printed <- system2("octave-cli", c("--norc", "--no-history", "examples.m"), stdout = TRUE,
                     stderr = FALSE)
  expect_null(attr(printed, "status"))
  expect_findings(printed)
})

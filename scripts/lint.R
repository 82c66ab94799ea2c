# Lints every R file by the package's settings.
library(lintr)
library(gmmkl)
options(lintr.linter_file = normalizePath("r-package/.lintr"))

count_lints <- function(folders) {
  files <- list.files(folders, "[.](R|Rmd)$", recursive = TRUE, full.names = TRUE)
  lints <- parallel::mclapply(files, lint)
  for (found in Filter(length, lints)) print(found)
  sum(lengths(lints))
}

found <- count_lints(c("r-package", "scripts", "tests/install", "tests/parity"))
# The benchmark's sections use what these define.
source("tests/bench/measure.R")
source("tests/bench/divergences.R")
source("tests/bench/problems.R")
quit(status = found + count_lints("tests/bench") > 0)

# Lints every R file by the package's settings.
library(lintr)
options(lintr.linter_file = normalizePath("r-package/.lintr"), warn = 2)
files <- list.files(c("r-package", "scripts", "tests"), "[.](R|Rmd)$", recursive = TRUE,
                    full.names = TRUE)

# lintr looks names up in the installed package.
invisible(loadNamespace("gmmkl"))
lints <- parallel::mclapply(files, lint)
for (found in Filter(length, lints)) print(found)
quit(status = sum(lengths(lints)) > 0)

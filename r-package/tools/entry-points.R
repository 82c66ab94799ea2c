# Calls every entry point with good and bad input, and stops some midway. From the package's folder:
#   R -d "valgrind --leak-check=full --errors-for-leak-kinds=definite" -s -f tools/entry-points.R
library(gmmkl)
source("tests/testthat/helper-calls.R")
folder <- normalizePath("tests/testthat/calls")
setwd(tempdir())
pdf(NULL)

for (call in valid_calls("model.json", folder)) {
  run_call(call)
  if (call[[1]] == "plot.gmmkl") next
  for (argument in names(call)[-1]) {
    for (value in list("text", NULL, -1, list(1), iris)) {
      stopifnot(is.null(stray_error(replace(call, argument, list(value)), argument)))
    }
  }
}

# A time limit leaves the core by the same path as Ctrl-C.
stopped <- function() {
  setTimeLimit(elapsed = 1)
  on.exit(setTimeLimit())
  gmm_kl(gmm(c(0.5, 0.5), 1:2, 1:2), gmm(1, 0, 1), "mc", n = 1e12, threads = 1)
}
broken <- gmm_chunks(1:3, function(key) if (key < 3) 1:50 else stop("lost"))
stopifnot(
  inherits(try(stopped(), silent = TRUE), "try-error"),
  inherits(try(gmm_fit(broken, 2), silent = TRUE), "try-error")
)
invisible(gc())

# One small valid call of each public function and method: its name, then its arguments.
# The files in `folder` list them by topic, and use the variables below.
valid_calls <- function(path, folder = "calls") {
  x <- cbind(a = sin(1:40) + 4 * (1:40 > 20), b = cos(3 * 1:40))
  fit <- gmm_fit(x, 2, seed = 1)
  g <- gmm(c(0.5, 0.5), x[1:2, ], diag(2))
  line <- gmm_marginal(g, 1)
  write_gmm(fit, path)
  inputs <- list(x = x, fit = fit, g = g, line = line, path = path)
  topics <- lapply(dir(folder, full.names = TRUE), function(file) eval(parse(file), inputs))
  do.call(c, topics)
}

run_call <- function(call) {
  fun <- get(call[[1]], asNamespace("gmmkl"))
  utils::capture.output(type = "message", invisible(utils::capture.output(
    value <- suppressWarnings(do.call(fun, call[-1], quote = TRUE))
  )))
  value
}

# A line about a call that fails with anything but the package's own error, or NULL.
stray_error <- function(call, what) {
  tryCatch({
    run_call(call)
    NULL
  }, gmmkl_error = function(e) NULL, error = function(e) {
    paste0(call[[1]], ", ", what, ": ", conditionMessage(e))
  })
}

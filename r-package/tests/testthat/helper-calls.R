# One small valid call of each public function and method: its name, then its arguments.
valid_calls <- function(path) {
  x <- cbind(a = sin(1:40) + 4 * (1:40 > 20), b = cos(3 * 1:40))
  fit <- gmm_fit(x, 2, seed = 1)
  g <- gmm(c(0.5, 0.5), x[1:2, ], diag(2))
  line <- gmm_marginal(g, 1)
  write_gmm(fit, path)
  list(
    list("gmm", weights = c(0.5, 0.5), means = x[1:2, ], covariances = diag(2)),
    list("gmm", weights = 1, means = 1:2, sd = 1:2),
    list("gmm_fit", x = as.data.frame(x), k = 2, covariance = "full", shared = FALSE, nstart = 1,
         max_iter = 50, tol = 1e-3, ridge = 0, weights = rep(1, 40), resolution = 0,
         criterion = "bic", seed = 1, threads = 1, progress = FALSE, cl = NULL),
    list("gmm_fit", x = x, start = fit, fixed = "weights"),
    list("gmm_fit", x = x, k = 1, by = rep(1:2, 20)),
    list("gmm_fit", x = gmm_chunks(1:2, function(key) x), k = 1, threads = 1),
    list("gmm_chunks", keys = 1:2, read = identity, budget = 0),
    list("gmm_kl", f = fit, g = g, method = c("mc", "va"), n = 100, tol = 0.1, details = TRUE),
    list("gmm_similarity", f = fit, g = g, method = c("va", "min")),
    list("gmm_divergence", f = fit, g = g, measure = "cs", method = "auto"),
    list("gmm_explain", f = fit, g = g, by = "variable", tol = 0.1),
    list("gmm_dist", x = list(fit, g), measure = "jeffreys", method = "va", y = NULL, cl = NULL),
    list("gmm_test", x = x, y = x + 1, k = 1, B = 3, measure = "kl", fit = list(nstart = 1)),
    list("gmm_marginal", model = fit, variables = "b"),
    list("gmm_conditional", model = fit, given = c(a = 1)),
    list("gmm_reduce", model = fit, k = 1),
    list("dgmm", x = x, model = fit, log = TRUE),
    list("rgmm", n = 3, model = fit, labels = TRUE, seed = 1),
    list("pgmm", q = 0:1, model = line, lower.tail = TRUE),
    list("qgmm", p = 0.5, model = line),
    list("as_gmm", x = fit),
    list("write_gmm", model = fit, file = paste0(path, "2")),
    list("read_gmm", file = path),
    list("predict.gmmkl", object = fit, newdata = x, type = "posterior"),
    list("predict.gmmkl", object = fit, newdata = x),
    list("simulate.gmmkl", object = fit, nsim = 2, seed = 1),
    list("plot.gmmkl", x = fit, y = g, data = x, what = "model", variables = 1:2, labels = NULL),
    list("plot.gmmkl", x = fit, what = "selection"),
    list("augment.gmmkl", x = fit, data = x),
    list("print.gmmkl", x = fit), list("tidy.gmmkl", x = fit), list("glance.gmmkl", x = fit),
    list("summary.gmmkl", object = fit), list("coef.gmmkl", object = fit),
    list("logLik.gmmkl", object = fit), list("nobs.gmmkl", object = fit)
  )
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

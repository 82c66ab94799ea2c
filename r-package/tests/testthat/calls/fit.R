list(
  list("gmm_fit", x = as.data.frame(x), k = 2, covariance = "full", shared = FALSE, nstart = 1,
       max_iter = 50, tol = 1e-3, ridge = 0, weights = rep(1, 40), resolution = 0,
       criterion = "bic", seed = 1, threads = 1, progress = FALSE, cl = NULL),
  list("gmm_fit", x = x, start = fit, fixed = "weights"),
  list("gmm_fit", x = x, k = 1, by = rep(1:2, 20)),
  list("gmm_fit", x = gmm_chunks(1:2, function(key) x), k = 1, threads = 1),
  list("gmm_chunks", keys = 1:2, read = identity, budget = 0)
)

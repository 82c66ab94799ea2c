list(
  list("gmm_adapt", model = g, x = x, relevance = 4, update = "covariances", by = rep(1:2, 20),
       weights = rep(1:2, each = 20), weight_type = "counts", threads = 1),
  list("gmm_clusters", x = x, k = 2, seed = 1),
  list("vcov.gmmkl", object = fit, data = x),
  list("confint.gmmkl", object = fit, parm = 1:2, level = 0.9, data = x, weights = rep(1, 40),
       weight_type = "counts", fit = list(prior = 0), threads = 1)
)

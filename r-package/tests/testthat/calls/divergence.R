list(
  list("gmm_kl", f = fit, g = g, method = c("mc", "va"), n = 100, tol = 0.1, details = TRUE),
  list("gmm_similarity", f = fit, g = g, method = c("va", "min")),
  list("gmm_divergence", f = fit, g = g, measure = "cs", method = "auto"),
  list("gmm_kl_components", f = fit, g = g),
  list("gmm_kl_gradient", f = fit, g = g, wrt = "f", n = 100),
  list("gmm_entropy", model = fit, tol = 0.1, details = TRUE),
  list("gmm_mi", model = fit, a = "a", b = 2, tol = 0.1),
  list("gmm_mi", model = iris[1:20 * 7, ], a = "Species", b = 2, level = 0.9),
  list("gmm_explain", f = fit, g = g, by = "variable", tol = 0.1),
  list("gmm_dist", x = list(fit, g), measure = "jeffreys", method = "va", y = NULL, cl = NULL)
)

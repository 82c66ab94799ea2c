list(
  list("gmm", weights = c(0.5, 0.5), means = x[1:2, ], covariances = diag(2)),
  list("gmm", weights = 1, means = 1:2, sd = 1:2),
  list("gmm", weights = 2, means = 0, sd = 1, normalize = TRUE, noise = 0.1, noise_box = c(-1, 1)),
  list("as_gmm", x = fit),
  list("write_gmm", model = fit, file = paste0(path, "2")),
  list("read_gmm", file = path)
)

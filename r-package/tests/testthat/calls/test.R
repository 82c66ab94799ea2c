list(
  list("gmm_test", x = x, y = x + 1, k = 1, B = 3, measure = "kl", fit = list(nstart = 1)),
  list("gmm_test", x = x, y = x + 1, k = 1, B = 3, weights = list(NULL, rep(1:2, 20)),
       weight_type = "counts"),
  list("gmm_test", x = x, k = 1, B = 3, group = rep(1:2, 20), subject = rep(1:8, 5)),
  list("gmm_dist", x = x, measure = "kl", by = rep(1:2, 20), k = 1, fit = list(nstart = 1),
       weights = rep(1:4, 10), weight_type = "counts"),
  list("gmm_lrt", x = x, k = 1, B = 3, fit = list(nstart = 1), weights = rep(1:2, 20),
       weight_type = "counts")
)

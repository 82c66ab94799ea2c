list(
  list("gmm_test", x = x, y = x + 1, k = 1, B = 3, measure = "kl", fit = list(nstart = 1))
)

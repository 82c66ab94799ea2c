list(
  list("plot.gmmkl", x = fit, y = g, data = x, what = "model", variables = 1:2, labels = NULL),
  list("plot.gmmkl", x = fit, what = "selection")
)

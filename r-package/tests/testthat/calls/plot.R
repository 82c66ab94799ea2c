list(
  list("plot.gmmkl", x = fit, y = g, data = x, what = "model", variables = 1:2, labels = NULL),
  list("plot.gmmkl", x = fit, mass = 0.5, col = 1:2, lty = 2, pch = 1, lwd = 1, cex = 1,
       legend = TRUE, main = "a", sub = "b", xlim = 0:1, ylim = 0:1, xlab = "c"),
  list("plot.gmmkl", x = fit, what = "selection"),
  list("plot.gmmkl", x = fit, what = "profiles", data = x, variables = 1, labels = c("p", "q"),
       standardise = FALSE, level = 0.9),
  list("plot.gmmkl_fits", x = gmmkl:::as_fits(list(a = fit, b = g)), data = x,
       by = rep(c("a", "b"), 20), variables = 1),
  list("predict.gmmkl_fits", object = gmmkl:::as_fits(list(a = fit, b = g)), newdata = x,
       type = "class", priors = 1:2),
  list("tidy.gmmkl_fits", x = gmmkl:::as_fits(list(a = fit)), data = list(x)),
  list("print.gmmkl_fits", x = gmmkl:::as_fits(list(a = fit, b = g)), digits = 3),
  list("plot.gmmkl_comparison", x = gmm_compare(x, x + 1, k = 1, seed = 1), variables = 1),
  list("tidy.gmmkl", x = fit, data = x, conf.int = TRUE, level = 0.9),
  list("logLik.gmmkl", object = fit, newdata = x)
)

list(
  list("gmm_marginal", model = fit, variables = "b"),
  list("gmm_conditional", model = fit, given = c(a = 1)),
  list("dgmm", x = x, model = fit, log = TRUE),
  list("rgmm", n = 3, model = fit, labels = TRUE, seed = 1),
  list("pgmm", q = 0:1, model = line, lower.tail = TRUE),
  list("qgmm", p = 0.5, model = line),
  list("predict.gmmkl", object = fit, newdata = x, type = "posterior"),
  list("predict.gmmkl", object = fit, newdata = x),
  list("simulate.gmmkl", object = fit, nsim = 2, seed = 1),
  list("augment.gmmkl", x = fit, data = x),
  list("print.gmmkl", x = fit),
  list("tidy.gmmkl", x = fit),
  list("glance.gmmkl", x = fit),
  list("summary.gmmkl", object = fit),
  list("coef.gmmkl", object = fit),
  list("logLik.gmmkl", object = fit),
  list("nobs.gmmkl", object = fit)
)

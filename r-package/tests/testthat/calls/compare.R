local({
  result <- gmm_compare(x[, 1], x[, 1] + 1, k = 1, B = 3, seed = 1)
  list(
    list("gmm_compare", x = x[1:12, 1], y = x[29:40, 1], k = 1, level = 0.9, fit = list(nstart = 1),
         B = 3, weights = list(rep(2, 12), NULL), weight_type = "counts"),
    list("print.gmmkl_comparison", x = result, digits = 2),
    list("tidy.gmmkl_comparison", x = result, what = "variables"),
    list("summary.gmmkl_comparison", object = result),
    list("confint.gmmkl_comparison", object = result, parm = "js", level = 0.95),
    list("glance.gmmkl_comparison", x = result)
  )
})

# Held-out log-likelihood per row of the default fit of wide tables, with and without factors.
classic <- c("EII", "VII", "EEI", "VEI", "EVI", "VVI", "EEE", "VEE", "EVE", "VVE", "EEV", "VEV",
             "EVV", "VVV")

table_of <- function(name, package) get(utils::data(list = name, package = package))

compare_on <- function(name, x) {
  set.seed(1)
  x <- scale(x)
  seen <- sample(nrow(x), min(nrow(x) %/% 2, size(1000, 100)))
  fits <- lapply(list(classic, "auto"), function(covariance) {
    suppressWarnings(gmm_fit(x[seen, ], seq_len(size(6, 1)), covariance))
  })
  held_out <- vapply(fits, function(fit) {
    sprintf("%.1f (%s, k = %d)", mean(dgmm(x[-seen, ], fit, log = TRUE)), fit$code,
            length(fit$weights))
  }, "")
  row(list(Data = name, "Rows fitted, d" = paste0(count(length(seen)), ", ", ncol(x)),
           "Without factors" = held_out[1], "With them" = held_out[2]))
}

rbind(
  compare_on("wdbc", mclust::wdbc[-(1:2)]),
  compare_on("Satellite", table_of("Satellite", "mlbench")[1:36]),
  compare_on("Sonar", table_of("Sonar", "mlbench")[1:60])
)

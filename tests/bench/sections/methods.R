# Each estimator's error and time on the reference cases, on one thread.
cases <- Filter(function(case) case$kl > 1e-20, reference_cases())
real <- startsWith(vapply(cases, `[[`, "", "name"), "real_")
methods <- c("auto", "mc", "va", "unscented", "gaussian", "min", "product", "matched", "vub",
             "durrieu", "lower", "upper")

estimate <- function(case, method, seed = 1) {
  gmm_kl(case$f, case$g, method, seed = seed, threads = 1)
}
percent <- function(x) ifelse(x < 1e-8, "0", paste0(vapply(signif(100 * x, 2), count, ""), "%"))

summarise <- function(method) {
  errors <- vapply(cases, function(case) abs(estimate(case, method) / case$kl - 1), 0)
  calls <- size(if (method %in% c("auto", "mc")) 3 else 100, 1)
  taken <- interleave(list(function() {
    vapply(cases[real], function(case) {
      seconds(for (seed in seq_len(calls)) estimate(case, method, seed)) / calls
    }, 0)
  }))[[1]]
  row(list(Method = sprintf("`%s`", method), "Fitted, median" = percent(median(errors[real])),
           "Fitted, worst" = percent(max(errors[real])),
           "Built, median" = percent(median(errors[!real])),
           "Built, worst" = percent(max(errors[!real])), Time = duration(exp(mean(log(taken))))))
}

do.call(rbind, suppressWarnings(lapply(methods, summarise)))

# The test's size, and the coverage of KL, in studies. A marker is normal with variance 1 in each
# population, and moves by 0 or by 0.8 sd, which is a KL of 0.32.
runs <- size(200, 2)

# Subjects differ by `between`. The first of each pair is on both sides if `paired`.
subjects <- function(counts, rows, paired = FALSE, between = 0.4) {
  function(shift) {
    treated <- rep(0:1, counts)
    id <- if (paired) sequence(counts) else seq_along(treated)
    visit <- rep(seq_along(id), rep_len(rows, length(id)))
    level <- rnorm(length(id), 0, between)[id] + shift * treated
    list(data.frame(marker = rnorm(length(visit), level[visit], sqrt(1 - between^2)),
                    other = rexp(length(visit))), group = treated[visit], subject = id[visit])
  }
}

covariates <- function(shift) {
  draw <- function(n, older, shift, age = rnorm(n, older), site = runif(n) < 0.4 + 0.3 * older) {
    data.frame(age, site = factor(site), marker = rnorm(n, age + age^2 / 4 + site + shift))
  }
  list(draw(500, 0.8, shift), draw(500, 0, 0), given = c("age", "site"))
}

# The treated subjects, or their rows, are older.
aged <- function(of_subjects) {
  function(shift) {
    study <- subjects(c(12, 12), 50)(shift)
    age <- 0.6 * study$group + if (of_subjects) rnorm(24)[study$subject] else rnorm(1200)
    study[[1]] <- transform(cbind(study[[1]], age), marker = study[[1]]$marker + age)
    c(study, given = "age")
  }
}

# Each column has its own correlation.
series <- function(correlations, n, of_y = correlations) {
  column <- function(r) c(stats::filter(rnorm(n) * sqrt(1 - r^2), r, "recursive", init = rnorm(1)))
  function(shift) {
    x <- sapply(correlations, column)
    list(cbind(x[, 1] + shift, x[, -1]), sapply(of_y, column))
  }
}

designs <- list(
  "4 + 4 subjects of 200 rows" = subjects(c(4, 4), 200),
  "12 + 12 subjects of 100 rows" = subjects(c(12, 12), 100),
  "5 + 15 subjects of 50 to 400 rows" = subjects(c(5, 15), c(50, 400, 100)),
  "8 paired subjects" = subjects(c(8, 8), 100, TRUE),
  "Given a number and a factor, both uneven" = covariates,
  "12 + 12 subjects, given a number for each row" = aged(FALSE),
  "The same, given one for each subject" = aged(TRUE),
  "Series of 1,000 rows, correlated by 0.5" = series(c(0.5, 0.5), 1000),
  "Series of 1,000 rows, correlated by 0.9" = series(c(0.9, 0.9), 1000),
  "Series of 200 rows, correlated by 0.7" = series(c(0.7, 0.7), 200),
  "One of 5 variables by 0.9, against independent rows" =
    series(c(0.9, 0, 0, 0, 0), 1000, numeric(5)),
  "300 rows against a model" = function(shift) list(rnorm(300, shift), gmm(1, 0, sd = 1))
)

set.seed(1)
do.call(rbind, unname(Map(function(name, design) {
  run <- function(shift) {
    result <- suppressMessages(suppressWarnings(do.call(gmm_compare, c(design(shift), B = 99))))
    kl <- result$estimates["kl", ]
    c(result$p.value <= 0.05 + 1e-9, kl$conf.low <= shift^2 / 2 && shift^2 / 2 <= kl$conf.high)
  }
  null <- rowMeans(replicate(2 * runs, run(0)))
  moved <- rowMeans(replicate(runs, run(0.8)))
  percent <- sprintf("%.1f%%", 100 * c(null, moved))
  row(list(Design = name, "False alarms" = percent[1], "KL of 0 covered" = percent[2],
           Power = percent[3], "KL of 0.32 covered" = percent[4]))
}, names(designs), designs)))

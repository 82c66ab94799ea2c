# How often the 95% intervals of confint() hold the parameter that the fit estimates.
runs <- size(400, 5)

turned <- function(angle) matrix(c(cos(angle), sin(angle), -sin(angle), cos(angle)), 2)
roots <- list(diag(c(1.4, 0.7)) %*% turned(0.4), 1.2 * diag(c(1.4, 0.7)) %*% turned(-0.9))

# Two clusters of one shape, with 35% and 65% of the rows.
population <- function(n, errors = rnorm) {
  second <- runif(n) < 0.65
  z <- matrix(errors(2 * n), n)
  z %*% roots[[1]] * (1 - second) + (z %*% roots[[2]] + rep(c(4, 1), each = n)) * second
}
gaussian <- gmm(c(0.35, 0.65), rbind(0, c(4, 1)), lapply(roots, crossprod))

plain <- function(n) list(x = population(n))
skewed <- function(n) list(x = population(n, function(n) (rgamma(n, 8) - 8) / sqrt(8)))
heavy <- function(n) list(x = population(n, function(n) rt(n, 10) * sqrt(0.8)))
gappy <- function(n) list(x = replace(population(n), runif(2 * n) < 0.2, NA))
survey <- function(n) {
  x <- population(4 * n)
  chance <- ifelse(x[, 2] > 0.5, 1, 0.25)
  kept <- which(runif(4 * n) < chance)[seq_len(n)]
  list(x = x[kept, ], weights = 1 / chance[kept], weight_type = "sampling")
}
wild <- function(n) {
  x <- population(n)
  outlying <- runif(n) < 0.1
  x[outlying, ] <- runif(2 * sum(outlying), -20, 20)
  list(x = x)
}

coverage <- function(name, draw, n, covariance = "VVV", noise = FALSE) {
  set.seed(1)
  fit_to <- function(rows) {
    do.call(gmm_fit, c(rows, list(start = gaussian, covariance = covariance, noise = noise,
                                  threads = 1)))
  }
  truth <- coef(fit_to(draw(size(4e5, 2e4))))
  covered <- replicate(runs, suppressWarnings({
    rows <- draw(n)
    limits <- confint(fit_to(rows), data = rows$x, weights = rows$weights, threads = 1)
    !is.na(limits[, 1]) & limits[, 1] <= truth & truth <= limits[, 2]
  }))
  share <- function(terms) sprintf("%.1f%%", 100 * mean(covered[grepl(terms, names(truth)), ]))
  row(list(Data = name, Family = covariance, Rows = count(n), Weights = share("^weight|^noise"),
           Means = share("^mean"), Variances = share("x(.)\\.x\\1"), Covariances = share("x1.x2")))
}

rbind(
  coverage("Gaussian", plain, 100),
  coverage("Gaussian", plain, 1000),
  coverage("Gaussian", plain, 300, "VEV"),
  coverage("Gaussian, in the wrong family", plain, 1000, "EEE"),
  coverage("Skewed (gamma, shape 8)", skewed, 1000),
  coverage("Heavy tails (t, 10 df)", heavy, 1000),
  coverage("20% of values missing", gappy, 500),
  coverage("Sampling weights of 1 and 4", survey, 500),
  coverage("10% noise", wild, 500, noise = TRUE)
)

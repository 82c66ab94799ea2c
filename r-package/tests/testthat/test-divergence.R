cases <- jsonlite::read_json(test_path("cases", "kl.json"), TRUE, simplifyDataFrame = FALSE)

from_case <- function(m) {
  if (m$covariance_type == "diagonal") return(gmm(m$weights, m$means, variances = m$covariances))
  gmm(m$weights, m$means, aperm(m$covariances, 3:1))
}

for (case in cases) {
  test_that(paste("the reference case", case$name, "is met"), {
    f <- from_case(case$f)
    g <- from_case(case$g)
    formulas <- unlist(case[c("va", "product", "matched", "min", "gaussian")])
    got <- suppressWarnings(gmm_kl(f, g, names(formulas)))
    expect_named(got, names(formulas))
    expect_near(got, formulas, c(1, 1, 1, 1, 100) * (1e-9 + 1e-8 * abs(formulas)))
    expect_near(gmm_divergence(f, g, "cs"), case$cs, 1e-9 + 1e-8 * case$cs)

    auto <- expect_silent(gmm_kl(f, g, details = TRUE, seed = 1))
    doubt <- 1e-13 + 1e-8 * case$kl + 5 * case$kl_se
    expect_near(auto$estimate, case$kl, doubt + 5 * auto$se)
    expect_lte(auto$se, 1e-3 * auto$estimate + 1e-13)
    expect_true(auto$lower <= case$kl + doubt && case$kl - doubt <= auto$upper)
  })
}

test_that("the published results are reproduced", {
  script <- system.file("demo", "published.R", package = "gmmkl")
  expect_output(source(script, local = new.env()), "All the published results are reproduced")
})

test_that("results are a plain number, a named vector or a table", {
  f <- gmm(1, 0, 1)
  g <- gmm(1, 0, 4)
  exact <- log(2) - 3 / 8
  expect_equal(gmm_kl(f, g), exact)
  expect_equal(gmm_similarity(f, g, c("va", "auto")), c(va = 1, auto = 1) / (1 + exact))
  table <- gmm_kl(f, g, c("mc", "va"), n = 40000, details = TRUE, seed = 1)
  expect_named(table, c("method", "estimate", "se", "lower", "upper", "n"))
  expect_equal(table[c("method", "n")], data.frame(method = c("mc", "va"), n = c(40000, 0)))
  expect_equal(table$se, c(3 / 8 * sqrt(2 / 40000), 0), tolerance = 0.05)
  expect_output(print(table), "gmm_compare()", fixed = TRUE)
})

test_that("the measures agree with numerical integration", {
  f <- gmm(c(0.6, 0.4), c(0, 2), sd = c(1, 0.7))
  g <- gmm(1, 1, sd = 1.5)
  area <- function(h) {
    integrate(function(x) h(0.6 * dnorm(x) + 0.4 * dnorm(x, 2, 0.7), dnorm(x, 1, 1.5)), -15, 15,
              rel.tol = 1e-11)$value
  }
  js <- area(function(p, q) (p * log(2 * p / (p + q)) + q * log(2 * q / (p + q))) / 2)
  overlap <- area(function(p, q) sqrt(p * q))
  want <- c(
    jeffreys = area(function(p, q) (p - q) * log(p / q)), js = js, sqrt_js = sqrt(js),
    l2 = sqrt(area(function(p, q) (p - q)^2)), hellinger = sqrt(1 - overlap),
    tv = area(function(p, q) abs(p - q)) / 2,
    bhattacharyya = -log(overlap), mw2 = sqrt(0.6 * (1 + 0.5^2) + 0.4 * (1 + 0.8^2))
  )
  expect_equal(sapply(names(want), gmm_divergence, f = f, g = g), want, tolerance = 1e-7)
})

test_that("variables are matched by name", {
  set.seed(1)
  f <- random_model(3, 3, names = c("a", "b", "c"))
  expect_equal(gmm_kl(f, gmm_marginal(f, 3:1)), 0)
  expect_refusal(gmm_kl(gmm_marginal(f, 1:2), gmm_marginal(f, 2:3)), "mismatch", "\"a\"")
  expect_refusal(gmm_kl(f, gmm(1, 0, 1)), "mismatch")
})

test_that("bad options are named", {
  f <- gmm(1, 0, 1)
  expect_refusal(gmm_kl(f, f, "exact"), "argument", "\"exact\"")
  expect_refusal(gmm_kl(f, f, "mc", n = 0.5), "argument", "\"n\"", "0.5")
  expect_refusal(gmm_kl(f, f, "mc", n = 1e15), "limit", "\"n\"")
  expect_refusal(gmm_divergence(f, f, "cs", "va"), "argument", "\"cs\"")
  expect_refusal(gmm_similarity(f, f, draws = 5), "argument", "\"draws\"")
  expect_refusal(gmm_similarity(f, f, "mc", 5), "argument", "named")
})

test_that("doubtful values come with a warning", {
  set.seed(2)
  spike <- suppressWarnings(gmm_fit(c(rep(0, 80), rnorm(120, 9)), 2))
  expect_warning(gmm_kl(spike, gmm(1, 5, 25)), class = "gmmkl_warning_collapsed")
  expect_warning(gmm_kl(random_model(3, 3), random_model(4, 3), n = 5000, tol = 1e-9),
                 class = "gmmkl_warning")
})

test_that("an explanation follows the chain rule", {
  f <- gmm(1, c(a = 1, b = 0), diag(2))
  g <- gmm(1, c(a = 0, b = 0), matrix(c(1, 0.6, 0.6, 1), 2))
  whole <- (log(0.64) + 3 / 0.64 - 2) / 2
  want <- data.frame(variable = c("a", "b"), alone = c(0.5, 0), given_rest = whole - c(0, 0.5))
  expect_equal(gmm_explain(f, g)[1:3], want)
  apart <- function(weights) gmm(weights, c(0, 99), 1:2)
  parts <- gmm_explain(apart(c(0.7, 0.3)), apart(c(0.3, 0.7)), "component")
  expect_equal(parts$contribution, c(0.7, -0.3) * log(7 / 3) + c(-0.4, 0.4))
  expect_output(print(parts), "the models only")
})

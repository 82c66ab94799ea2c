silently <- function(code) {
  capture.output(value <- suppressMessages(code))
  value
}

test_that("mclust's fits have mclust's density", {
  skip_if_not_installed("mclust")
  silently(withr::local_package("mclust"))
  several <- c("EII", "VII", "EEI", "VEI", "EVI", "VVI", "EEE", "VEE", "EVE", "VVE", "EEV", "VEV",
               "EVV", "VVV")
  fits <- silently(c(
    lapply(several, function(name) Mclust(iris[1:4], 3, name)),
    lapply(c("EII", "EEI", "EEE"), function(name) Mclust(faithful, 1, name)),
    list(Mclust(precip, 3, "E"), Mclust(precip, 2, "V"), Mclust(precip, 1),
         densityMclust(faithful, 2, plot = FALSE))
  ))
  for (fit in fits) {
    want <- dens(data = fit$data, modelName = fit$modelName, parameters = fit$parameters)
    expect_equal(dgmm(fit$data, fit), unname(want))
  }
  expect_identical(colnames(as_gmm(fits[[4]])$means), names(iris)[1:4])
  expect_identical(as_gmm(fits[[4]])$covariance_type, "diagonal")
  expect_identical(gmm_fit(iris[1:4], start = fits[[12]])$code, "VEV")
})

test_that("mclust's noise has mclust's density", {
  skip_if_not_installed("mclust")
  silently(withr::local_package("mclust"))
  for (x in list(faithful, faithful$waiting)) {
    fit <- silently(Mclust(x, 2, initialization = list(noise = 1:272 %% 20 == 0)))
    want <- dens(data = x, modelName = fit$modelName, parameters = fit$parameters)
    expect_equal(dgmm(x, fit), unname(want))
    expect_equal(as_gmm(fit)$noise, fit$parameters$pro[3])
  }
})

test_that("mclust's made-up names do no harm, and real ones count", {
  skip_if_not_installed("mclust")
  silently(withr::local_package("mclust"))
  x <- y <- unname(as.matrix(faithful))
  names_of <- function(fit) colnames(as_gmm(silently(fit))$means)
  expect_equal(gmm_kl(silently(Mclust(x, 2)), silently(Mclust(y, 2))), 0, ignore_attr = TRUE)
  colnames(x) <- c("x1", "x2")
  colnames(y) <- c("y1", "y2")
  theirs <- silently(Mclust(x, 2))
  expect_lt(gmm_kl(theirs, silently(Mclust(y, 2))), 1e-9)
  expect_lt(gmm_kl(theirs, gmm_fit(faithful, 2)), 0.05)
  expect_lt(gmm_kl(theirs, gmm_fit(x[, 2:1], 2)), 0.05)
  expect_lt(gmm_kl(gmm_fit(x[, 2:1], 2), theirs), 0.05)
  expect_null(names_of(Mclust(faithful$waiting, 2)))
  expect_null(names_of(densityMclust(faithful$waiting, 2, plot = FALSE)))
  expect_identical(names_of(Mclust(faithful["waiting"], 2)), "waiting")
})

test_that("mclust's other results have mclust's density", {
  skip_if_not_installed("mclust")
  silently(withr::local_package("mclust"))
  x <- iris[1:4]
  classes <- silently(list(MclustDA(x, iris$Species, G = 1:2),
                           MclustDA(x, iris$Species, modelType = "EDDA")))
  fits <- c(classes[[1]]$models, classes[[2]]$models, silently(list(
    me(data = x, modelName = "VEV", z = unmap(iris$Species)), summary(mclustBIC(x, 2), x)
  )))
  for (fit in fits) {
    want <- dens(data = x, modelName = fit$modelName, parameters = fit$parameters)
    expect_equal(dgmm(x, fit), unname(want))
  }
  expect_identical(labels(gmm_dist(as_gmm(classes[[2]]))), levels(iris$Species))
  expect_refusal(gmm_kl(classes[[1]], fits[[1]]), "model", "\"f\"", "one model")
})

test_that("mixtools' fits have mixtools' likelihood", {
  skip_if_not_installed("mixtools")
  set.seed(1)
  x <- faithful$waiting
  both <- as.matrix(faithful)
  centres <- list(c(2, 55), c(4, 80))
  fits <- silently(list(
    mixtools::normalmixEM(x, mu = c(55, 80), sigma = c(5, 6)),
    mixtools::normalmixEM(x, mu = c(55, 80), sigma = 5, arbvar = FALSE),
    mixtools::normalmixEM(rnorm(300) * c(5, 5, 1), mu = 0, sigma = c(4, 1), arbmean = FALSE),
    mixtools::normalmixEM2comp(x, 0.5, c(55, 80), c(25, 30)),
    mixtools::normalmixMMlc(x, c(0.5, 0.5), c(55, 80), c(5, 6), var.lincstr = diag(2),
                            gparam = c(0.04, 0.03)),
    mixtools::mvnormalmixEM(both, mu = centres),
    mixtools::mvnormalmixEM(both, mu = centres, arbvar = FALSE),
    mixtools::mvnormalmixEM(matrix(rnorm(200), 100) * c(1, 5), arbmean = FALSE)
  ))
  for (fit in fits) expect_near(sum(dgmm(fit$x, fit, log = TRUE)), fit$loglik, 1e-4)
  lines <- silently(mixtools::regmixEM(x, faithful$eruptions, maxit = 5))
  expect_refusal(as_gmm(lines), "model", "regmixEM")
})

test_that("flexmix's fits have flexmix's likelihood", {
  skip_if_not_installed("flexmix")
  skip_if_not_installed("mvtnorm")
  set.seed(1)
  x <- as.matrix(faithful)
  cluster <- function(y, model, ...) flexmix::flexmix(y ~ 1, k = 2, model = model, ...)
  expect_same <- function(y, model) {
    fit <- cluster(y, model)
    expect_equal(sum(dgmm(y, fit, log = TRUE)), fit@logLik, tolerance = 1e-6)
  }
  expect_same(x, flexmix::FLXMCmvnorm(diagonal = FALSE))
  expect_same(x, flexmix::FLXMCmvnorm())
  expect_same(x[, 2], flexmix::FLXMCnorm1())
  expect_same(x[, 2], flexmix::FLXMRglm())
  expect_refusal(as_gmm(flexmix::flexmix(waiting ~ eruptions, faithful, k = 2)), "model", "flexmix")
  guided <- cluster(x[, 2], flexmix::FLXMCnorm1(), concomitant = flexmix::FLXPmultinom(~ x[, 1]))
  expect_refusal(as_gmm(guided), "model", "concomitant")
})

test_that("ClusterR's fits have ClusterR's density", {
  # Debian lacks it, so it is not among the packages that R CMD check insists on.
  skip_if_not_installed("ClusterR")
  cluster <- getExportedValue("ClusterR", "GMM")
  for (x in list(as.matrix(iris[1:4]), as.matrix(faithful), as.matrix(precip))) {
    for (full in c(FALSE, TRUE)) {
      fit <- cluster(x, 2, full_covariance_matrices = full)
      expect_equal(dgmm(x, fit), c(exp(fit$Log_likelihood) %*% fit$weights))
    }
  }
})

test_that("a plain list is taken, and anything else is refused", {
  model <- gmm(1, 0, 1)
  expect_identical(as_gmm(unclass(model)), model)
  expect_refusal(gmm_kl(lm(dist ~ speed, cars), model), "model", "\"f\"", "\"lm\"")
  expect_refusal(gmm_kl(model, structure(list(), class = "Mclust")), "model", "\"g\"", "parameters")
})

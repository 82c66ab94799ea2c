# Model files travel between the hosts with nothing lost.

awkward <- c("CD4+ (log)", "a \"quoted\" \\ name", "\u00b5g/\u6e05 \U0001f9ea", "50% %s\ttab", "1")

in_files <- function(models) {
  paths <- file.path(withr::local_tempdir(.local_envir = parent.frame()), seq_along(models))
  Map(write_gmm, models, paths)
  paths
}

test_that("a model that R writes, and Octave reads and writes again, comes back the same", {
  x <- rgmm(200, gmm(c(0.5, 0.5), rbind(1:5, 9:5), diag(5)), seed = 1) * 1e-9
  colnames(x) <- awkward
  fit <- gmm_fit(replace(x, 7, NA), c(1:2, 150), seed = 1)
  models <- list(
    fit, gmm_marginal(fit, 3), gmm_fit(x[, 5, drop = FALSE], 1),
    gmm_fit(unname(x), 2, "spherical", seed = 1), gmm(1, 1e-300, 1e300),
    gmm(1, x[1, , drop = FALSE], sd = 1:5), gmm(c(1, 0), 1:2, variances = 1:2)
  )
  paths <- in_files(models)
  answers <- in_octave(sprintf("gmmwrite (gmmread ('%1$s'), '%1$s.back')", paths))
  for (i in seq_along(models)) {
    expect_equal(answers[[i]]$message, "")
    back <- read_gmm(paste0(paths[i], ".back"))
    # In one dimension, Octave's Sigma has the same shape for both kinds of storage.
    if (ncol(back$means) == 1) {
      back$covariance_type <- models[[i]]$covariance_type
      attributes(back$covariances) <- attributes(models[[i]]$covariances)
    }
    expect_equal(back, models[[i]], tolerance = 1e-15)
    expect_equal(c(back$covariances / models[[i]]$covariances)[1], 1, tolerance = 1e-15)
  }
})

test_that("R reads a fit that Octave made as the fit that it makes itself", {
  path <- withr::local_tempfile()
  in_octave(sprintf(
    "gmmwrite (gmmfit (x, 1:3, 'VariableNames', {'%s', '%s'}, 'Seed', 1), '%s')",
    awkward[2], awkward[3], path
  ))
  inputs <- new.env()
  sys.source("inputs.R", inputs)
  colnames(inputs$x) <- awkward[2:3]
  expect_equal(read_gmm(path), gmm_fit(inputs$x, 1:3, seed = 1), tolerance = 1e-9)
})

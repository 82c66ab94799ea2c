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
    gmm(1, x[1, , drop = FALSE], sd = 1:5), gmm(c(1, 0), 1:2, variances = 1:2),
    gmm(1, 1:2, diag(2), noise = 0.2, noise_box = rbind(-1:0, 5:6)),
    gmm(1, 0, sd = 1, noise = 0.2, noise_box = c(-3, 3))
  )
  paths <- in_files(models)
  answers <- in_octave(sprintf("gmmwrite (gmmread ('%1$s'), '%1$s.back')", paths))
  for (i in seq_along(models)) {
    expect_equal(answers[[i]]$message, "")
    back <- read_gmm(paste0(paths[i], ".back"))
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

test_that("both readers take the same files, and refuse the others in the same words", {
  good <- paste('{"format": "gmmkl", "version": 1, "covariance_type": "diagonal",',
                '"weights": [0.5, 0.5], "means": [[0], [5]], "covariances": [[2], [1]],',
                '"fit": {"n": 9, "resolution": [1], "selection": [{"k": 1}, {"k": 2}]}}')
  edits <- matrix(ncol = 3, byrow = TRUE, c(
    "[[0], [5]]", "[0, 5]", "",
    '"n": 9', '"n": null, "my own": {"a:b": "}"}', "",
    '"n": 9', '"n": 9, "n": 8', '"n" twice',
    '"version": 1', '"version": 1, "weights": [1]', '"weights" twice',
    '"resolution": [1]', '"resolution": [1, 1]', '"resolution" must be 1 number',
    "[0.5, 0.5]", "[1]", '"means" must be',
    "[[0], [5]]", "[[0], [null]]", "item 2",
    "[[0], [5]]", "[[0], [5, 1]]", "item 2",
    "[[2], [1]]", "[[2], [NaN]]", "line 1",
    "[[2], [1]]", "[[2], [-1]]", "component 2",
    '"n": 9', '"n": 9 /* rows */', "comments",
    '{"k": 2}', '{"k": "two"}', '"k" must be',
    '"version": 1', '"version": 2, "noise": 0.5', '"noise_box"'
  ))
  paths <- file.path(withr::local_tempdir(), seq_len(nrow(edits)))
  Map(writeLines, Map(sub, edits[, 1], edits[, 2], good, fixed = TRUE), paths)
  from_r <- in_r(sprintf("read_gmm('%s')", paths))
  from_octave <- in_octave(sprintf("gmmread ('%s')", paths))
  for (i in seq_along(paths)) {
    from_octave[[i]]$message <- sub("^gmmread: ", "", from_octave[[i]]$message)
    expect_equal(from_octave[[i]], from_r[[i]])
    expect_equal(nzchar(from_r[[i]]$message), nzchar(edits[i, 3]))
    expect_match(from_r[[i]]$message, edits[i, 3], fixed = TRUE)
  }
})

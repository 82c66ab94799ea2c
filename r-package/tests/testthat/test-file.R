written <- function(text, envir = parent.frame()) {
  path <- withr::local_tempfile(.local_envir = envir)
  writeBin(charToRaw(text), path)
  path
}

round_trip <- function(model) read_gmm(write_gmm(model, withr::local_tempfile()))

small <- paste('{"format": "gmmkl", "version": 1, "variables": ["x", "y"],',
               '"covariance_type": "diagonal", "weights": [0.25, 0.75],',
               '"means": [[1, 2], [3, 4]], "covariances": [[5, 6], [7, 8]]}')

test_that("models and fits come back exactly", {
  set.seed(1)
  awkward <- c("NA", "a \"b\" \\ %s", "\u00b5\u4e2d\U0001f600", "line\nbreak\t", "1")
  fit <- gmm_fit(airquality[1:2], c(1, 2, 200), c("full", "spherical"))
  models <- list(
    random_model(1, 1), random_model(1, 1, TRUE, "NA"), random_model(3, 1),
    random_model(1, 3, TRUE),
    random_model(2, 5, names = awkward), gmm(c(1, 1e-300), c(1e-16, -1e22), c(1e-200, 2^53)),
    fit, gmm_marginal(fit, 2), gmm_fit(precip, 1),
    gmm(1, c(a = 0, b = 1), sd = 1:2, noise = 0.1, noise_box = rbind(c(-5, -6), 7:8))
  )
  for (model in models) expect_identical(round_trip(model), model)
})

test_that("the layout is by component, and arrays stay arrays", {
  expect_equal(read_gmm(written(small)),
               gmm(c(0.25, 0.75), cbind(x = c(1, 3), y = c(2, 4)), variances = rbind(5:6, 7:8)))
  json <- jsonlite::read_json(write_gmm(gmm_fit(faithful[1], 1), withr::local_tempfile()))
  expect_equal(json$variables, list("eruptions"))
  expect_equal(json$fit$collapsed, list(FALSE))
  expect_equal(json$covariances, list(list(list(var(faithful[[1]]) * 271 / 272))))
})

test_that("stored models of version 1 still work", {
  json <- read_gmm(test_path("stored", "version-1.json"))
  saved <- readRDS(test_path("stored", "version-1.rds"))
  expect_identical(json, saved$fit)
  expect_length(json, 19)
  expect_equal(sum(dgmm(airquality, json, log = TRUE)), json$loglik)
  expect_output(print(summary(json)), "37 missing values.*Candidates")
  expect_equal(dgmm(c(1, 2), saved$diagonal), dnorm(1, 0, 2) * dnorm(2, 1, 3))
})

test_that("stored models of version 2 still work", {
  model <- read_gmm(test_path("stored", "version-2.json"))
  expect_equal(model$noise, 0.125)
  expect_equal(model$noise_box, cbind(x = c(-10, 10), y = c(-5, 20)))
  expect_equal(gmm_marginal(model, "y")$noise_box, cbind(y = c(-5, 20)))
})

test_that("only a model that a reader of version 1 would misread gets version 2", {
  version <- function(noise) {
    model <- gmm(1, 0, 1, noise = noise, noise_box = c(-1, 1))
    jsonlite::read_json(write_gmm(model, withr::local_tempfile()))$version
  }
  expect_equal(c(version(0), version(0.01)), 1:2)
})

test_that("a byte order mark, Windows line ends and unknown fields do no harm", {
  edited <- paste0("\ufeff", gsub(", ", ",\r\n", sub("{", '{"note": [1], ', small, fixed = TRUE)))
  expect_identical(expect_silent(read_gmm(written(edited))), read_gmm(written(small)))
})

test_that("a wrong file is refused with its cause", {
  refused <- function(from, to, ..., kind = "file") {
    expect_refusal(read_gmm(written(sub(from, to, small, fixed = TRUE))), kind, ...)
  }
  refused('"gmmkl"', '"other"', "format")
  refused('"version": 1', '"version": 3', "newer")
  refused('"weights"', '"w"', 'no "weights"')
  refused('"means"', '"weights"', "twice")
  refused("[3, 4]", "[3]", '"means"')
  refused("[7, 8]", '[7, "8"]', '"covariances"', "item 2")
  refused("[3, 4]", "[null, 4]", '"means"', "item 2")
  refused('"diagonal"', '"full"', '"covariances"')
  refused('["x", "y"]', '["x"]', '"variables"')
  refused("]]}", ']], "fit": {"loglik": "high"}}', "loglik")
  refused("0.75", "0.9", "weights", kind = "model")
  for (end in seq(0, nchar(small) - 1, 7)) {
    expect_refusal(read_gmm(written(substr(small, 1, end))), "file")
  }
  expect_refusal(read_gmm(written("[1, 2]")), "file", "one JSON object")
  expect_refusal(read_gmm(written(paste0(strrep("[", 1e4), strrep("]", 1e4)))), "file")
  expect_refusal(read_gmm(test_path("stored", "version-1.rds")), "file", "not JSON")
  expect_refusal(read_gmm(tempfile()), "file", "no such file")
  expect_refusal(read_gmm(tempdir()), "file", "not a regular file")
})

test_that("a failed write leaves the old file, and nothing beside it", {
  folder <- withr::local_tempdir()
  path <- file.path(folder, "model.json")
  model <- gmm(1, 0, 1)
  write_gmm(model, path)
  expect_refusal(write_gmm(replace(model, "weights", 2), path), "model")
  full_disk <- replace_file
  environment(full_disk) <- list2env(parent = environment(replace_file), list(
    writeBin = function(bytes, file) base::writeBin(bytes[1:2], file)
  ))
  expect_refusal(full_disk(path, raw(9)), "file", "cut short")
  expect_refusal(write_gmm(model, folder), "file", "not a regular file")
  expect_refusal(write_gmm(model, file.path(folder, "no", "model.json")), "file", "folder")
  expect_identical(read_gmm(path), model)
  expect_identical(dir(folder, all.files = TRUE, no.. = TRUE), "model.json")
})

test_that("writing keeps a file's permissions and its links", {
  skip_on_os("windows")
  path <- written("old")
  link <- withr::local_tempfile()
  Sys.chmod(path, "600")
  file.symlink(basename(path), link)
  write_gmm(gmm(1, 5, 1), link)
  expect_equal(c(read_gmm(path)$means), 5)
  expect_equal(format(file.mode(path)), "600")
})

folder <- withr::local_tempdir()
calls <- valid_calls(file.path(folder, "model.json"))

junk <- c(list(
  NULL, NA, NaN, -Inf, -1, 0, 2.5, 1e300, 1:3, TRUE, "text", "", NA_character_, letters, numeric(),
  character(), 1i, matrix(1i, 2, 2), as.raw(1:2), factor(1:2), Sys.Date(), matrix(0, 0, 2),
  matrix(0, 2, 0), matrix(NA, 40, 2), matrix("a", 2, 2), matrix(list(), 2, 2), array(1, rep(2, 3)),
  array(1, rep(2, 4)), table(1:2), list(), list(1, "a"), list(a = NULL), list(list()), pairlist(1),
  data.frame(), iris, data.frame(a = I(list(1, 2)), b = 1:2), mean, globalenv(), quote(x), y ~ x,
  expression(1), structure(1, class = c("gmmkl", "gmm")), structure(list(), class = "gmmkl"),
  structure(list(a = 1:9, b = 1), class = "data.frame", row.names = 1:9), getClass("numeric"),
  structure(list(1), class = "cluster"), structure(1, class = "gmmkl_chunks")
), if (requireNamespace("Matrix", quietly = TRUE)) list(Matrix::Diagonal(2)))

test_that("the calls below are valid, and cover every public function", {
  for (call in calls) expect_error(run_call(call), NA)
  covered <- sub(".gmmkl", "", sapply(calls, `[[`, 1), fixed = TRUE)
  expect_equal(setdiff(getNamespaceExports("gmmkl"), covered), character())
})

test_that("any value in any argument gives a result or the package's error", {
  withr::local_dir(folder)
  set.seed(1)
  strays <- NULL
  for (call in calls) {
    for (argument in names(call)[-1]) {
      for (i in seq_along(junk)) {
        strays <- c(strays, stray_error(replace(call, argument, junk[i]), paste(argument, i)))
      }
    }
  }
  expect_null(strays)
})

test_that("so does any damage to a model", {
  set.seed(2)
  strays <- NULL
  for (call in calls) {
    for (argument in names(Filter(function(value) inherits(value, "gmmkl"), call))) {
      for (field in rep(names(call[[argument]]), 3)) {
        i <- sample(length(junk), 1)
        damaged <- call
        damaged[[argument]][field] <- junk[i]
        strays <- c(strays, stray_error(damaged, paste(argument, field, i)))
      }
    }
  }
  expect_null(strays)
})

test_that("a request that cannot fit in memory is refused before it is read", {
  expect_refusal(gmm_fit(1:1e12, 2), "limit")
  expect_refusal(gmm_fit(faithful, 1e6), "limit", "\"k\"")
  previous <- mem.maxVSize()
  mem.maxVSize(2000)
  withr::defer(mem.maxVSize(previous))
  expect_refusal(rgmm(5e8, gmm(1, 0, 1)), "memory", "4000 MB")
})

test_that("the entry points give the same results under gctorture", {
  session <- local_session()
  thin <- Filter(function(call) grepl("^(gmm|.gmm$|predict)", call[[1]]), calls)
  differing <- session$run(args = list(thin), function(calls) {
    compiler::enableJIT(0)
    outcome <- function(call, torture) {
      fun <- get(call[[1]], asNamespace("gmmkl"))
      set.seed(1)
      gctorture(torture)
      on.exit(gctorture(FALSE))
      suppressWarnings(do.call(fun, call[-1]))
    }
    Filter(function(call) !identical(outcome(call, FALSE), outcome(call, TRUE)), calls)
  })
  expect_length(differing, 0)
})

# Starts `code` in the session, and sends a real Ctrl-C after `delay` seconds.
expect_interruptible <- function(session, code, delay = 0.4) {
  started <- withr::local_tempfile()
  session$call(args = list(substitute(code), started), function(code, started) {
    tryCatch({
      file.create(started)
      eval(code, globalenv())
      "finished"
    }, interrupt = function(signal) "interrupted")
  })
  while (!file.exists(started) && session$is_alive()) Sys.sleep(0.01)
  Sys.sleep(delay)
  session$interrupt()
  testthat::expect_equal(session$poll_process(10000), "ready")
  testthat::expect_equal(session$read()$result, "interrupted")
}

in_session <- function(session, code) {
  session$run(function(code) eval(code, globalenv()), list(substitute(code)))
}

test_that("Ctrl-C stops every long call, and the session goes on", {
  session <- local_session()
  in_session(session, {
    x <- matrix(rnorm(4e5), ncol = 8)
    f <- gmm(rep(0.1, 10), x[1:10, ], diag(8))
    g <- gmm(rep(0.1, 10), x[11:20, ], diag(8))
  })
  expect_interruptible(session, gmm_kl(f, g, "mc", n = 1e12))
  expect_interruptible(session, gmm_fit(x, 40:60))
  expect_interruptible(session, gmm_fit(x, 30:40, by = rep(1:5, 1e4)))
  expect_interruptible(session, gmm_fit(gmm_chunks(1:2, function(key) x), 40:60))
  expect_interruptible(session, gmm_dist(rep(list(f, g), 20), method = "mc", n = 1e10))
  expect_interruptible(session, gmm_test(x[1:500, ], x[501:1000, ], 3, B = 1e6))
  expect_equal(in_session(session, gmm_kl(gmm(1, 0, 1), gmm(1, 1, 1))), 0.5)
})

test_that("a time limit stops a long call too", {
  f <- gmm(c(0.5, 0.5), 0:1, 1:2)
  limited <- function() {
    setTimeLimit(elapsed = 0.2)
    on.exit(setTimeLimit())
    gmm_kl(f, gmm(1, 0, 1), "mc", n = 1e12)
  }
  expect_error(limited(), "time limit")
})

test_that("after Ctrl-C a cluster gives the next call its own answers", {
  session <- local_session()
  in_session(session, {
    cl <- parallel::makeCluster(2)
    half <- function(key) gmmkl::rgmm(20000, gmmkl::gmm(1, 10 * key, 1), seed = key)
    slow <- function(key) {
      Sys.sleep(1)
      1:1000
    }
    want <- gmm_fit(gmm_chunks(1:2, half), 2, seed = 1)
    rerun <- function() identical(gmm_fit(gmm_chunks(1:2, half), 2, seed = 1, cl = cl), want)
    rerun()
  })
  withr::defer(in_session(session, parallel::stopCluster(cl)))
  expect_interruptible(session, gmm_fit(gmm_chunks(1:2, slow), 2, cl = cl))
  expect_true(in_session(session, rerun()))
  expect_interruptible(session, parallel::clusterCall(cl, Sys.sleep, 0.8))
  expect_true(in_session(session, rerun()))
  # With quick passes, the signal often comes in the middle of a message.
  for (delay in seq(0.05, 0.15, 0.01)) {
    expect_interruptible(delay = delay, session, {
      gmm_fit(gmm_chunks(1:2, half), start = want, tol = 0, max_iter = 1e6, cl = cl)
    })
    expect_true(in_session(session, rerun()))
  }
  expect_equal(in_session(session, parallel::clusterApply(cl, 1:2, `-`)), list(-1, -2))
})

test_that("a fork uses one thread even if it is the first to load the package", {
  skip_on_cran()
  skip_on_os("windows")
  threads <- callr::r(function() {
    count <- function(i) asNamespace("gmmkl")$describe_worker()$threads
    parallel::mclapply(1:2, count, mc.cores = 2)
  })
  expect_equal(threads, list(1, 1))
})

test_that("R CMD check's limit of two threads is kept", {
  withr::local_envvar("_R_CHECK_LIMIT_CORES_" = "TRUE")
  expect_lte(describe_worker()$threads, 2)
})

# Too many rows for the first sample to hold them all, so that every step is a pass over the pieces.
sorted <- simulate(gmm_fit(faithful, 2, seed = 1), 40000, seed = 1)
sorted <- data.frame(sorted[order(sorted$waiting), ], row.names = NULL)
pieces <- split(sorted, rep(letters[1:5], c(6000, 15000, 1, 9000, 9999)))
start <- gmm(c(0.5, 0.5), cbind(eruptions = 2:3, waiting = c(50, 70)), diag(c(1, 100)))
steps <- function(x, ...) gmm_fit(x, start = start, max_iter = 6, tol = 0, ...)
compared <- c("weights", "means", "covariances", "loglik", "n", "missing")

test_that("pieces give the fit of the whole", {
  expect_equal(steps(list_chunks(pieces))[compared], steps(sorted)[compared], tolerance = 1e-10)
  varied <- c(pieces[1:3], list(d = as.matrix(pieces$d), e = pieces$e[2:1], f = sorted[0, ]))
  expect_equal(steps(list_chunks(varied))[compared], steps(sorted)[compared], tolerance = 1e-10)
  expect_output(print(list_chunks(pieces)), "5 pieces: \"a\", \"b\"")
})

test_that("weights, missing values and selection work as in memory", {
  set.seed(1)
  data <- cbind(sorted, n = runif(40000))
  data$eruptions[seq(1, 40000, 9)] <- NA
  chunks <- list_chunks(split(data, rep(1:4, each = 10000)))
  expect_equal(steps(chunks, weights = "n")[compared], steps(data, weights = "n")[compared])
  criteria <- function(x) suppressMessages(gmm_fit(x, 1:2, "full"))$selection$BIC
  expect_equal(criteria(list_chunks(pieces)), criteria(sorted))
  expect_refusal(steps(chunks, resolution = c(waiting = 1)), "argument", "\"resolution\"")
})

test_that("a bad piece is named, and the error carries a model to resume from", {
  odd <- replace(pieces, "d", list(setNames(pieces$d, c("eruptions", "wait"))))
  expect_refusal(steps(list_chunks(odd)), "mismatch", "\"d\"")
  expect_refusal(steps(list_chunks(replace(pieces, "b", "text"))), "data", "\"b\"")
  expect_refusal(steps(gmm_chunks("lost.rds", readRDS)), "data", "\"lost.rds\"")

  reads <- 0
  failing <- function(key) if ((reads <<- reads + 1) > 28) stop("disk gone") else pieces[[key]]
  error <- expect_refusal(steps(gmm_chunks(names(pieces), failing)), "data", "disk gone")
  expect_gt(sum(dgmm(sorted, error$model, log = TRUE)), sum(dgmm(sorted, start, log = TRUE)))
  resumed <- gmm_fit(list_chunks(pieces), start = error$model)
  expect_near(resumed$loglik, gmm_fit(sorted, 2)$loglik, 1e-3)
})

test_that("a reader's warning is passed on once", {
  noisy <- function(key) {
    if (key == "b") warning("odd line")
    pieces[[key]]
  }
  expect_equal(capture_warnings(steps(gmm_chunks(names(pieces), noisy))), "reading \"b\": odd line")
})

test_that("conditions from a piece name the user's call", {
  noisy <- gmm_chunks(1:2, function(key) rbind(faithful, as.numeric("odd")))
  lost <- gmm_chunks(1:2, function(key) stop("gone"))
  call_of <- function(code) conditionCall(tryCatch(code, condition = identity))
  expect_equal(call_of(gmm_fit(noisy, 2)), quote(gmm_fit(noisy, 2)))
  expect_equal(call_of(gmm_fit(lost, 2)), quote(gmm_fit(lost, 2)))
})

test_that("a cluster changes no result", {
  cl <- local_cluster(2)
  many <- list_chunks(split(sorted, rep(1:160, each = 250)))
  jobs <- list(
    function(cl) steps(many, cl = cl),
    function(cl) gmm_fit(list_chunks(pieces), 1:3, c("full", "EEE"), cl = cl),
    function(cl) gmm_fit(faithful, 2, by = rep(1:4, 68), cl = cl),
    function(cl) gmm_dist(replicate(4, random_model(2, 3), FALSE), cl = cl),
    function(cl) gmm_test(faithful[1:99, ], faithful[100:272, ], 2, B = 7, cl = cl)
  )
  for (job in jobs) {
    alone <- withr::with_seed(1, job(NULL))
    expect_identical(withr::with_seed(1, job(cl)), alone)
    expect_identical(withr::with_seed(1, job(cl[2])), alone)
  }
  expect_refusal(steps(list_chunks(replace(pieces, "a", "text")), cl = cl), "data", "\"a\"")
  expect_refusal(gmm_dist(list(start, start), "none", cl = cl), "argument", "\"none\"")
  expect_equal(parallel::clusterApply(cl, 1:2, `-`), list(-1, -2))
})

test_that("workers keep their pieces within the budget, and free them after", {
  cl <- local_cluster(2)
  logged <- function(key) {
    cat(key, "\n", file = file.path(folder, Sys.getpid()), append = TRUE)
    pieces[[key]]
  }
  reads <- function(budget) {
    folder <- withr::local_tempdir()
    environment(logged) <- list2env(list(folder = folder, pieces = pieces), parent = baseenv())
    steps(gmm_chunks(names(pieces), logged, budget), cl = cl)
    c(table(unlist(lapply(dir(folder, full.names = TRUE), scan, "", quiet = TRUE))))
  }
  expect_true(all(reads(1e7) == 1))
  expect_true(all(reads(0) > 6))
  expect_equal(names(which(reads(as.double(object.size(pieces$a))) == 1)), "a")
  expect_equal(parallel::clusterEvalQ(cl, asNamespace("gmmkl")$worker$reader), list(NULL, NULL))
})

test_that("workers on one machine divide its cores", {
  host <- function(cores, threads) list(cores = cores, threads = threads)
  hosts <- c(rep(list(host("big", 16)), 3), rep(list(host("small", 1)), 2), list(host("own", 4)))
  expect_equal(share_cores(hosts), c(5, 5, 5, 1, 1, 4))
  team <- open_team(local_cluster(2), NULL)
  threads <- ask_team(team, "describe_worker", list(list(), list()))
  expect_lte(threads[[1]]$threads + threads[[2]]$threads, max(2, describe_worker()$threads))
})

test_that("progress on a cluster changes no result", {
  cl <- local_cluster(2)
  fit <- function(...) gmm_fit(iris, 1, by = "Species", seed = 1, ...)
  said <- capture.output(shown <- fit(cl = cl, progress = TRUE), type = "message")
  expect_match(paste(said, collapse = ""), "On 2 workers: 0% done.*80% done")
  expect_identical(shown, fit())
  expect_equal(parallel::clusterEvalQ(cl, names(asNamespace("gmmkl")$worker)),
               list(character(), character()))
})

test_that("a cluster of mirai's serves too", {
  # Debian lacks it, so it is not among the packages that R CMD check insists on.
  skip_if_not_installed("mirai")
  cl <- getExportedValue("mirai", "make_cluster")(2)
  withr::defer(parallel::stopCluster(cl))
  chunks <- list_chunks(pieces)
  expect_identical(steps(chunks, seed = 1, cl = cl), steps(chunks, seed = 1))
  fit <- function(...) gmm_fit(faithful, 2, by = rep(1:2, 136), seed = 1, ...)
  expect_identical(fit(cl = cl), fit())
  expect_refusal(steps(list_chunks(replace(pieces, "a", "text")), cl = cl), "data", "\"a\"")
})

test_that("a worker that dies, or a cluster that was stopped, is an error", {
  cl <- local_cluster(2)
  fatal <- function(key) if (key == "d") quit("no") else pieces[[key]]
  environment(fatal) <- list2env(list(pieces = pieces), parent = baseenv())
  error <- expect_refusal(steps(gmm_chunks(names(pieces), fatal), cl = cl), "cluster", "worker 2")
  expect_s3_class(error$model, "gmmkl")
  expect_equal(steps(list_chunks(pieces), cl = cl[1])$means, steps(sorted)$means)
  parallel::stopCluster(cl[1])
  expect_refusal(steps(list_chunks(pieces), cl = cl[1]), "cluster", "worker 1", "closed")
})

test_that("forks work after the parent has used threads", {
  skip_on_os("windows")
  merged <- gmm_reduce(start, 1)
  estimate <- function(...) gmm_kl(start, merged, "mc", n = 1e6, seed = 1, threads = 2)
  want <- estimate()
  expect_identical(parallel::mclapply(1:2, estimate, mc.cores = 2), list(want, want))
})

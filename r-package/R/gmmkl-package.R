# The help page's \Sexpr makes R CMD build install the package, even without vignettes. So a build
# that cannot reach the core stops, where it would write a tarball without one.

#' Fit Gaussian mixtures and measure how they differ
#'
#' [gmm_compare()] gives the Kullback-Leibler divergence between the populations behind two samples,
#' with an interval, and says where they differ. [gmm_test()] tests conditions across subjects, and
#' [gmm_dist()] compares many samples or models. [gmm_fit()] fits a mixture, and [gmm_kl()] gives
#' the divergence between two given models. `vignette("gmmkl")` works through an analysis, and
#' `demo("published", "gmmkl")` reproduces the published results.
#'
#' @section Random numbers and threads:
#' A random call takes its seed from R's generator, so [set.seed()] governs it. An explicit `seed`
#' leaves that generator alone, and gives the same result as in the Octave package. Results do not
#' depend on the number of threads. A forked process, as in [parallel::mclapply()], uses one.
#'
#' @section Conditions:
#' Errors have the class `gmmkl_error` and one of these:
#'
#' | Class | Cause |
#' |---|---|
#' | `gmmkl_error_argument` | An option, or another plain argument |
#' | `gmmkl_error_model` | A model that is not valid |
#' | `gmmkl_error_data` | Data that are not numbers, or a piece that cannot be read |
#' | `gmmkl_error_file` | A model file |
#' | `gmmkl_error_mismatch` | Two models, or a model and data, with different variables |
#' | `gmmkl_error_fit` | Data that cannot support the fit |
#' | `gmmkl_error_limit` | A request past the limits |
#' | `gmmkl_error_memory` | Too little memory |
#' | `gmmkl_error_cluster` | A worker that died or cannot run the package |
#'
#' Warnings have the class `gmmkl_warning` and a subclass, such as `gmmkl_warning_collapsed` or
#' `gmmkl_warning_convergence`. Messages have the class `gmmkl_note`.
#'
#' @section Limits:
#' A model may have 10,000 components, and 100,000 variables, or 2,000 with full covariances. One
#' model or result may hold 1e9 numbers, and one estimate may use 1e12 draws.
#'
#' @section Version:
#' This is version \Sexpr[stage=build]{utils::packageDescription("gmmkl")$Version}.
#'
#' @useDynLib gmmkl, .registration = TRUE, .fixes = "C_"
#' @keywords internal
"_PACKAGE"

.onLoad <- function(libname, pkgname) .Call(C_set_up, topenv(), interactive())

# Runs `code` on at most `threads` threads.
with_threads <- function(threads, code) {
  previous <- .Call(C_limit_threads, threads)
  on.exit(.Call(C_limit_threads, previous))
  if (previous > 0) .Call(C_limit_threads, min(previous, threads))
  code
}

# The options of a job that have a fixed default in the core.
core_defaults <- function(job) Filter(length, .Call(C_defaults, list(job)))

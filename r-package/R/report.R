# The core words results, and refuses one that is not whole.
check_comparison <- function(x) invisible(.Call(C_report, list(x)))

#' @rdname gmm_compare
#' @param digits The significant digits to show.
#' @export
print.gmmkl_comparison <- function(x, digits = max(3, getOption("digits") - 4), ...) {
  refuse_dots(...)
  writeLines(.Call(C_report, list(x, digits = digits)), sep = "")
  invisible(x)
}

#' @export
print.gmmkl_comparisons <- print.gmmkl_comparison

#' @export
print.gmmkl_test <- function(x, ...) {
  NextMethod()
  writeLines(.Call(C_report, list(x)))
  invisible(x)
}

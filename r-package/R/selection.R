# Words for a fit's candidates and families.

plain_families <- c(VVV = "full", EEE = "shared full", VVI = "diagonal", EEI = "shared diagonal",
                    VII = "spherical", EII = "shared spherical", VVF = "factor",
                    EEF = "shared factor")

# "VEV", or "VVV (full)" for a family that has a name too. Fits of 0.1.0 have no code.
fit_family <- function(fit) {
  code <- fit[["code"]]
  if (is.null(code)) {
    return(paste0(if (isTRUE(fit[["shared"]])) "shared ", fit[["family"]] %||% fit$covariance_type))
  }
  paste0(code, ifelse(code %in% names(plain_families), paste0(" (", plain_families[code], ")"), ""))
}

# The table of candidates with each one's `family` label and `value` of the criterion, and a
# `remark` on why the least value did not win. NULL if the fit has no whole table.
candidates <- function(fit) {
  table <- fit[["selection"]]
  found <- tryCatch(.Call(C_candidates, list(table, fit[["criterion"]])),
                    gmmkl_error = function(e) NULL)
  if (is.null(found)) return(NULL)
  table[c("family", "value")] <- found[c("family", "value")]
  structure(table, criterion = found$criterion, remark = if (nzchar(found$remark)) found$remark)
}

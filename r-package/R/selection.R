# Words for a fit's candidates, which print() and the selection plot share.

plain_families <- c(VVV = "full", EEE = "shared full", VVI = "diagonal", EEI = "shared diagonal",
                    VII = "spherical", EII = "shared spherical")

# "VEV", or "VVV (full)" for a family that has a name too. Fits of 0.1.0 have no code.
family_label <- function(code, family, shared) {
  if (is.null(code)) return(paste0(ifelse(shared %in% TRUE, "shared ", ""), family))
  paste0(code, ifelse(code %in% names(plain_families), paste0(" (", plain_families[code], ")"), ""))
}

fit_family <- function(fit) {
  family_label(fit[["code"]], fit[["family"]] %||% fit$covariance_type, isTRUE(fit[["shared"]]))
}

# The table of candidates with each one's `family` label and `value` of the criterion. NULL if the
# fit has no such table, or only part of one.
candidates <- function(fit) {
  table <- fit[["selection"]]
  criterion <- toupper(fit[["criterion"]] %||% "bic")
  needed <- c("k", "covariance", "shared", "collapsed", "chosen", "note", criterion)
  if (!all(needed %in% names(table)) || !is.numeric(table[[criterion]]) || !is.numeric(table$k)) {
    return(NULL)
  }
  table$family <- family_label(table[["code"]], table$covariance, table$shared)
  table$value <- replace(table[[criterion]], !is.finite(table[[criterion]] + table$k), NA)
  table$chosen <- table$chosen %in% TRUE & !is.na(table$value)
  if (sum(table$chosen) != 1) return(NULL)
  # Criteria are printed with two decimals.
  table$passed_over <- (round(table$value, 2) < round(table$value[table$chosen], 2)) %in% TRUE
  structure(table, criterion = criterion)
}

# Why the candidate with the least criterion is not the chosen one; NULL if it is.
passed_over_text <- function(table) {
  if (!any(table$passed_over)) return(NULL)
  best <- table[which.min(table$value), ]
  reason <- sub("^passed over: ", "", best$note)
  sprintf("k = %g, %s, has the least %s, %.2f, but was passed over%s.", best$k, best$family,
          attr(table, "criterion"), best$value, if (nzchar(reason)) paste(":", reason) else "")
}

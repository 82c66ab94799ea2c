# Fails on any finding of R CMD check, but the notes that say nothing about the package.
findings <- tools::check_packages_in_dir_details(logs = commandArgs(TRUE))
harmless <- c(
  "^Maintainer: ", "^New submission$", "^$",
  "^Packages? suggested but not available for checking:"
)
findings <- findings[!findings$Status %in% c("OK", "INFO", "SKIPPED"), ]
writeLines(sprintf("%s from %s: %s", findings$Status, findings$Check, findings$Output))
stopifnot(grepl("^note", findings$Status, ignore.case = TRUE),
          grepl(paste(harmless, collapse = "|"), unlist(strsplit(findings$Output, "\n"))))
writeLines("R CMD check has found no fault.")

# Fails on any finding of R CMD check, but the notes that say nothing about the package.
findings <- tools::check_packages_in_dir_details(logs = commandArgs(TRUE))
harmless <- c(
  "^Maintainer: ", "^New submission$", "^$",
  "^Packages? suggested but not available for checking:"
)
for (i in which(!findings$Status %in% c("OK", "INFO", "SKIPPED"))) {
  lines <- strsplit(findings$Output[i], "\n")[[1]]
  writeLines(paste0(findings$Status[i], " from ", findings$Check[i], ": ", findings$Output[i]))
  stopifnot(grepl("^note", findings$Status[i], ignore.case = TRUE),
            grepl(paste(harmless, collapse = "|"), lines))
}
writeLines("R CMD check has found no fault.")

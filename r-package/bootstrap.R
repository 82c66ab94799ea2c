# Puts copies in place of the package's symbolic links, in a checkout that has none, as on Windows.
# R CMD build needs that, since it sees only this folder. pkgbuild runs this by itself.
links <- c("src/core" = "../core", "tests/testthat/cases" = "../tests/cases")
for (link in names(links)[dir.exists(links) & Sys.readlink(names(links)) %in% c("", NA)]) {
  unlink(link, recursive = TRUE)
  stopifnot(file.copy(links[[link]], dirname(link), recursive = TRUE))
}

# An empty repository, so that R CMD check asks no server for its index.
local({
  index <- file.path(tempdir(), "repository", "src", "contrib")
  dir.create(index, recursive = TRUE)
  file.create(file.path(index, "PACKAGES"))
  # Where a suggested package is absent, the check also looks up its maintainer.
  web <- file.path(tempdir(), "repository", "web", "packages")
  dir.create(web, recursive = TRUE)
  saveRDS(cbind(Package = character(), Maintainer = character()), file.path(web, "packages.rds"))
  options(repos = c(CRAN = paste0("file://", file.path(tempdir(), "repository"))))
})

# An empty repository, so that R CMD check asks no server for its index.
local({
  index <- file.path(tempdir(), "repository", "src", "contrib")
  dir.create(index, recursive = TRUE)
  file.create(file.path(index, "PACKAGES"))
  options(repos = c(CRAN = paste0("file://", file.path(tempdir(), "repository"))))
})

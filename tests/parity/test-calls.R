# The same calls give the same numbers, errors and warnings in R and in Octave.

# Octave puts the function's name first, has no plain vectors, and spells names differently.
without_spellings <- function(message) {
  same <- list(
    c("f", "a", "model", "object"), c("g", "b"), c("x", "X", "newdata"), c("y", "Y"),
    c("given", "values"), c("covariance", "CovarianceType"), c("shared", "SharedCovariance"),
    c("nstart", "Replicates"), c("max_iter", "MaxIter"), c("ridge", "RegularizationValue"),
    c("n", "NumDraws"), c("B", "NumPermutations"), c("tol", "TolFun")
  )
  for (names in same) {
    message <- gsub(paste0("\"(", paste(names, collapse = "|"), ")\""), dQuote(names[1], FALSE),
                    message)
  }
  message <- gsub("(\"[a-z]+)_([a-z]+\")", "\\1\\2", message)
  tolower(sub("a 1 x ([0-9]+) matrix", "\\1 numbers", sub("^gmm[a-z]*: ", "", message)))
}

values <- read_cases("values")
conditions <- read_cases("conditions")
cases <- rbind(values, conditions)
from_r <- in_r(cases$r)
from_octave <- in_octave(cases$octave)

for (i in seq_len(nrow(cases))) {
  test_that(cases$r[i], {
    r <- from_r[[i]]
    octave <- from_octave[[i]]
    kind <- if (is.na(cases$kind[i])) "" else cases$kind[i]
    expect_equal(c(r$kind, octave$kind), c(kind, kind), info = r$message)
    expect_equal(without_spellings(octave$message), without_spellings(r$message))
    expect_equal(length(r$numbers) == 0, startsWith(kind, "error"))
    # Two compilers may round differently, and a fit then stops a little earlier or later.
    expect_equal(octave$numbers, r$numbers, tolerance = 1e-6)
  })
}

test_that("the cases reach every function that both hosts have", {
  uncalled <- function(names, code) {
    names[!vapply(paste0("\\b", names, "\\b"), function(name) any(grepl(name, code)), NA)]
  }
  r_names <- grep("gmm", getNamespaceExports("gmmkl"), value = TRUE)
  expect_equal(sort(uncalled(r_names, values$r)), c("as_gmm", "read_gmm", "write_gmm"))
  octave_names <- sub("[.]m$", "", dir("../../octave/inst", "^gmm.*[.]m$"))
  expect_equal(sort(uncalled(octave_names, values$octave)),
               c("gmmdistribution", "gmmplot", "gmmpublished", "gmmread", "gmmwrite"))
})

library(testthat)
library(gmmkl)

test_check("gmmkl")

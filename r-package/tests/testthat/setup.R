withr::local_pdf(NULL, .local_envir = testthat::teardown_env())

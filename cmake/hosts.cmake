# The packages for whichever hosts are there.
find_program(MKOCTFILE mkoctfile)
if(MKOCTFILE AND EXISTS "${PROJECT_SOURCE_DIR}/octave/CMakeLists.txt")
  add_subdirectory(octave)
endif()

# R builds its package by its own rules, into r-library/ here.
find_program(R_COMMAND R)
if(R_COMMAND AND EXISTS "${PROJECT_SOURCE_DIR}/r-package/DESCRIPTION")
  set(r_library "${PROJECT_BINARY_DIR}/r-library")
  file(MAKE_DIRECTORY "${r_library}")
  file(GLOB r_files CONFIGURE_DEPENDS r-package/DESCRIPTION r-package/NAMESPACE r-package/R/*
       r-package/src/*.[ch] r-package/src/Makevars r-package/man/* r-package/demo/*
       r-package/inst/*/* core/include/* core/src/*/*)
  add_custom_command(
    OUTPUT "${r_library}/gmmkl/DESCRIPTION"
    COMMAND "${R_COMMAND}" CMD INSTALL --preclean --clean "--library=${r_library}"
            "${PROJECT_SOURCE_DIR}/r-package"
    DEPENDS ${r_files}
    VERBATIM)
  add_custom_target(r-package ALL DEPENDS "${r_library}/gmmkl/DESCRIPTION")

  add_test(NAME r_package
           COMMAND "${R_COMMAND}" --no-echo --no-save --no-restore -e
                   "testthat::test_dir('testthat', package = 'gmmkl', load_package = 'installed')"
           WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/r-package/tests")
  set_tests_properties(r_package PROPERTIES LABELS r TIMEOUT 900
                       ENVIRONMENT "R_LIBS=${r_library}:$ENV{R_LIBS};NOT_CRAN=true")
endif()

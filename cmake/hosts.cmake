# The packages for whichever hosts are there.
find_program(MKOCTFILE mkoctfile)
if(MKOCTFILE)
  add_subdirectory(octave)
endif()

# R builds its package by its own rules, into r-library/ here.
find_program(R_COMMAND R)
if(R_COMMAND)
  set(r_library "${PROJECT_BINARY_DIR}/r-library")
  file(MAKE_DIRECTORY "${r_library}")
  file(GLOB r_files CONFIGURE_DEPENDS r-package/DESCRIPTION r-package/NAMESPACE r-package/R/*
       r-package/src/*.[ch] r-package/src/Makevars r-package/man/* r-package/demo/*
       r-package/inst/*/*)
  file(GLOB_RECURSE core_files CONFIGURE_DEPENDS core/*)
  add_custom_command(
    OUTPUT "${r_library}/gmmkl/DESCRIPTION"
    COMMAND "${R_COMMAND}" CMD INSTALL --preclean --clean "--library=${r_library}"
            "${PROJECT_SOURCE_DIR}/r-package"
    DEPENDS ${r_files} ${core_files}
    VERBATIM)
  add_custom_target(r-package ALL DEPENDS "${r_library}/gmmkl/DESCRIPTION")

  function(add_r_test name folder arguments)
    add_test(NAME "${name}" WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/${folder}"
             COMMAND "${R_COMMAND}" --no-echo --no-save --no-restore
                     -e "testthat::test_dir('.', reporter = 'summary', ${arguments})")
    set(environment "R_LIBS=${r_library}:$ENV{R_LIBS}" NOT_CRAN=true TESTTHAT_EDITION=3
                    "OCTAVE_PATH=${PROJECT_BINARY_DIR}/octave/inst")
    set_tests_properties("${name}" PROPERTIES LABELS r TIMEOUT 900 ENVIRONMENT "${environment}")
  endfunction()

  add_r_test(r_package r-package/tests/testthat "package = 'gmmkl', load_package = 'installed'")
  if(MKOCTFILE)
    add_r_test(parity tests/parity "load_package = 'none'")
  endif()
endif()

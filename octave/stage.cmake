# Copies the package's files from the tree at ROOT: its scripts, data and copies of STUB into INST
# or, with PACKAGE, everything into that folder and from there into TARBALL.
if(PACKAGE)
  set(top "${PACKAGE}/gmmkl")
  set(INST "${top}/inst")
  file(REMOVE_RECURSE "${PACKAGE}")
endif()

# A script that has left the source must not live on here.
file(GLOB_RECURSE stale "${INST}/*.m" "${INST}/*.mex")
list(FILTER stale EXCLUDE REGEX "__gmm_core__[.]mex$")
if(stale)
  file(REMOVE ${stale})
endif()
file(COPY "${ROOT}/octave/inst/" DESTINATION "${INST}" PATTERN "*.mex" EXCLUDE)
file(COPY "${ROOT}/r-package/inst/extdata/em-sample.csv" DESTINATION "${INST}/data")
file(COPY "${ROOT}/tests/cases/kl.json" DESTINATION "${INST}/tests")

# A function whose .m file holds only help and tests is a copy of the stub.
if(STUB)
  file(GLOB scripts "${INST}/*.m")
  foreach(script IN LISTS scripts)
    file(STRINGS "${script}" code REGEX "^function" LIMIT_COUNT 1)
    if(NOT code)
      file(COPY_FILE "${STUB}" "${script}ex")
    endif()
  endforeach()
endif()

if(PACKAGE)
  file(COPY "${ROOT}/octave/src" "${ROOT}/core" DESTINATION "${top}"
       FILES_MATCHING REGEX "([.][ch]|[.]cc|/Makefile|-licence[.]txt)$")
  file(RENAME "${top}/core" "${top}/src/core")
  file(COPY "${ROOT}/octave/INDEX" DESTINATION "${top}")
  file(READ "${ROOT}/LICENSE" own)
  file(READ "${ROOT}/core/src/divergence/integrate/joe-kuo-licence.txt" direction_numbers)
  file(WRITE "${top}/COPYING" "${own}\n\n${direction_numbers}")
  configure_file("${ROOT}/octave/DESCRIPTION.in" "${top}/DESCRIPTION" @ONLY)
  execute_process(COMMAND "${CMAKE_COMMAND}" -E tar czf "${TARBALL}" gmmkl
                  WORKING_DIRECTORY "${PACKAGE}" COMMAND_ERROR_IS_FATAL ANY)
endif()

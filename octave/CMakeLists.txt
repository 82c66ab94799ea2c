# Builds the package into inst/ here, for `octave-cli --path`, and packs it for `pkg install`.
find_program(MKOCTFILE mkoctfile REQUIRED)
find_program(OCTAVE_CLI octave-cli REQUIRED)
list(TRANSFORM OpenMP_C_LIBRARIES PREPEND "-Wl," OUTPUT_VARIABLE openmp_libraries)
execute_process(COMMAND "${MKOCTFILE}" -p OCTINCLUDEDIR OUTPUT_VARIABLE octave_headers
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "${MKOCTFILE}" -p OCTLIBDIR OUTPUT_VARIABLE octave_libraries
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

set(inst "${CMAKE_CURRENT_BINARY_DIR}/inst")
file(GLOB_RECURSE public_headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/core/include/*.h")
file(GLOB binding_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER binding_sources EXCLUDE REGEX "/stub[.]c$")

# mkoctfile knows the C++ dialect that Octave's headers need.
add_custom_command(
  OUTPUT internals.o
  COMMAND "${MKOCTFILE}" "-I${PROJECT_SOURCE_DIR}/core/include" -c
          "${CMAKE_CURRENT_SOURCE_DIR}/src/internals.cc" -o internals.o
  DEPENDS src/internals.cc src/internals.h ${public_headers}
  VERBATIM)

add_library(gmmkl_octave OBJECT ${binding_sources})
add_library(gmmkl_stub OBJECT src/stub.c)
target_include_directories(gmmkl_octave SYSTEM PUBLIC "${octave_headers}")
target_compile_options(gmmkl_octave PUBLIC -fexceptions)
target_link_libraries(gmmkl_octave PUBLIC gmmkl)
target_link_libraries(gmmkl_stub PRIVATE gmmkl_octave)
set_target_properties(gmmkl_octave gmmkl_stub PROPERTIES POSITION_INDEPENDENT_CODE ON)
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT GMMKL_SANITIZE)
  set(no_undefined -Wl,--no-undefined) # as a DLL demands
endif()

# Octave 10 loads only what mkoctfile has linked.
set(libraries "-L${octave_libraries}" -loctinterp -loctave ${no_undefined})
add_custom_command(
  OUTPUT "${inst}/__gmm_core__.mex"
  COMMAND "${MKOCTFILE}" --mex -o "${inst}/__gmm_core__.mex" "$<TARGET_OBJECTS:gmmkl_octave>"
          internals.o "$<TARGET_FILE:gmmkl>" ${libraries} ${openmp_libraries} -lm
  DEPENDS gmmkl gmmkl_octave "$<TARGET_OBJECTS:gmmkl_octave>" internals.o
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_command(
  OUTPUT stub.mex
  COMMAND "${MKOCTFILE}" --mex -o stub.mex "$<TARGET_OBJECTS:gmmkl_stub>" ${libraries}
  DEPENDS gmmkl_stub "$<TARGET_OBJECTS:gmmkl_stub>"
  VERBATIM)

set(stage "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DPROJECT_VERSION=${PROJECT_VERSION}")
add_custom_target(octave-scripts
  COMMAND ${stage} "-DINST=${inst}" "-DSTUB=${CMAKE_CURRENT_BINARY_DIR}/stub.mex"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/stage.cmake"
  DEPENDS stub.mex VERBATIM)
add_custom_target(octave-mex ALL DEPENDS "${inst}/__gmm_core__.mex")
add_dependencies(octave-mex octave-scripts)
add_custom_target(octave-package
  COMMAND ${stage} "-DPACKAGE=${CMAKE_CURRENT_BINARY_DIR}/package"
          "-DTARBALL=${CMAKE_BINARY_DIR}/gmmkl-octave-${PROJECT_VERSION}.tar.gz"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/stage.cmake"
  VERBATIM)

function(add_octave_test name pattern)
  add_test(NAME "octave_${name}"
           COMMAND "${OCTAVE_CLI}" --norc --no-history --path "${inst}"
                   --eval "gmmkl_test.run ('${pattern}')")
  set_tests_properties("octave_${name}" PROPERTIES LABELS octave TIMEOUT 600)
endfunction()

add_octave_test(functions "*.m")
file(GLOB test_files CONFIGURE_DEPENDS inst/tests/test_*.m)
foreach(file IN LISTS test_files)
  string(REGEX REPLACE ".*/test_(.*)[.]m$" "\\1" name "${file}")
  add_octave_test("${name}" "tests/test_${name}.m")
endforeach()

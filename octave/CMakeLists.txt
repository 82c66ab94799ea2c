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
file(GLOB shared_sources CONFIGURE_DEPENDS src/*.c)
file(GLOB gateway_sources CONFIGURE_DEPENDS src/gateways/*.c)

# mkoctfile knows the C++ dialect that Octave's headers need.
add_custom_command(
  OUTPUT internals.o
  COMMAND "${MKOCTFILE}" "-I${PROJECT_SOURCE_DIR}/core/include" -c
          "${CMAKE_CURRENT_SOURCE_DIR}/src/internals.cc" -o internals.o
  DEPENDS src/internals.cc src/internals.h ${public_headers}
  VERBATIM)

add_library(gmmkl_octave STATIC ${shared_sources} "${CMAKE_CURRENT_BINARY_DIR}/internals.o")
add_library(gmmkl_gateways OBJECT ${gateway_sources})
target_include_directories(gmmkl_octave SYSTEM PUBLIC "${octave_headers}")
target_compile_options(gmmkl_octave PUBLIC -fexceptions)
target_link_libraries(gmmkl_octave PUBLIC gmmkl)
target_link_libraries(gmmkl_gateways PRIVATE gmmkl_octave)
set_target_properties(gmmkl_octave gmmkl_gateways PROPERTIES POSITION_INDEPENDENT_CODE ON)

# Octave 10 loads only what mkoctfile has linked.
foreach(source IN LISTS gateway_sources)
  get_filename_component(name "${source}" NAME_WE)
  set(object "$<FILTER:$<TARGET_OBJECTS:gmmkl_gateways>,INCLUDE,/${name}[.]c[.]o>")
  add_custom_command(
    OUTPUT "${inst}/${name}.mex"
    COMMAND "${MKOCTFILE}" --mex -o "${inst}/${name}.mex" "${object}" "$<TARGET_FILE:gmmkl_octave>"
            "$<TARGET_FILE:gmmkl>" "-L${octave_libraries}" -loctinterp -loctave ${openmp_libraries} -lm
    DEPENDS gmmkl gmmkl_octave gmmkl_gateways "${object}"
    VERBATIM)
  list(APPEND mex_files "${inst}/${name}.mex")
endforeach()

set(stage "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DPROJECT_VERSION=${PROJECT_VERSION}")
add_custom_target(octave-scripts
  COMMAND ${stage} "-DINST=${inst}" -P "${CMAKE_CURRENT_SOURCE_DIR}/stage.cmake" VERBATIM)
add_custom_target(octave-mex ALL DEPENDS ${mex_files})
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

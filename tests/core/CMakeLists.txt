# One cmocka program per test_*.c. They may include the core's internal headers.
find_library(CMOCKA_LIBRARY cmocka)
find_path(CMOCKA_HEADERS cmocka.h)
find_library(JANSSON_LIBRARY jansson)
find_path(JANSSON_HEADERS jansson.h)
if(NOT (CMOCKA_LIBRARY AND CMOCKA_HEADERS AND JANSSON_LIBRARY AND JANSSON_HEADERS))
  message(STATUS "The core's tests are left out: they need cmocka and Jansson")
  return()
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC . "${PROJECT_SOURCE_DIR}/core/src")
target_include_directories(test_support SYSTEM PUBLIC "${CMOCKA_HEADERS}" "${JANSSON_HEADERS}")
target_compile_definitions(test_support PRIVATE "CASES=\"${PROJECT_SOURCE_DIR}/tests/cases\"")
target_link_libraries(test_support PUBLIC gmmkl "${CMOCKA_LIBRARY}" "${JANSSON_LIBRARY}")
if(MINGW) # whose printf has no long double, which only the messages of failed tests use
  target_compile_options(test_support PUBLIC -Wno-format)
endif()

file(GLOB test_sources CONFIGURE_DEPENDS test_*.c)
if(APPLE) # whose linker cannot wrap a function
  list(FILTER test_sources EXCLUDE REGEX "test_(failures|limits)")
endif()
foreach(source IN LISTS test_sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable("${name}" "${source}")
  target_link_libraries("${name}" PRIVATE test_support)
  add_test(NAME "${name}" COMMAND "${name}")
  set_tests_properties("${name}" PROPERTIES LABELS core TIMEOUT 600)
endforeach()

target_compile_definitions(test_parallel PRIVATE "CASES=\"${PROJECT_SOURCE_DIR}/tests/cases\"")
if(NOT APPLE)
  target_link_options(test_failures PRIVATE
                      "LINKER:--wrap=malloc,--wrap=calloc,--wrap=free,--wrap=gk_poll")
  target_link_options(test_limits PRIVATE "LINKER:--wrap=calloc")
endif()

add_subdirectory(simde EXCLUDE_FROM_ALL)

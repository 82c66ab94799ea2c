cmake_minimum_required(VERSION 3.21)

file(STRINGS core/include/gmmkl/calls.h version_line REGEX "define GMMKL_VERSION ")
string(REGEX MATCH "[0-9]+[.][0-9]+[.][0-9]+" version "${version_line}")
project(gmmkl VERSION "${version}" LANGUAGES C
        DESCRIPTION "Gaussian mixtures and the divergences between them")

option(GMMKL_OPENMP "Use threads, if the compiler has OpenMP" ON)
option(GMMKL_TESTS "Build the tests, if cmocka and Jansson are there" "${PROJECT_IS_TOP_LEVEL}")
option(GMMKL_HOSTS "Build for R and Octave, if they are there" "${PROJECT_IS_TOP_LEVEL}")
option(GMMKL_STRICT "Turn on many warnings, as errors" OFF)
option(GMMKL_SANITIZE "Use the address and undefined-behaviour sanitizers" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
# As R compiles: the kernels are tuned at -O2, and the dialect decides what gcc fuses, and so the
# last bits of results.
string(REPLACE "-O3" "-O2" CMAKE_C_FLAGS_RELEASE "${CMAKE_C_FLAGS_RELEASE}")
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(GMMKL_STRICT)
  add_compile_options(-Wall -Wextra -Wconversion -Werror)
endif()
if(GMMKL_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -fno-omit-frame-pointer -g1)
  add_link_options(${sanitizers})
endif()

include(GNUInstallDirs)
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS core/src/*.c)
add_library(gmmkl STATIC ${core_sources})
add_library(gmmkl::gmmkl ALIAS gmmkl)
set_target_properties(gmmkl PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(gmmkl
  PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include>"
         "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>"
  PRIVATE core/src)
target_link_libraries(gmmkl PUBLIC m)
# Octave's errors pass through the frames of gmmkl_run().
file(GLOB call_sources core/src/bridge/*.c core/src/calls/*.c)
set_source_files_properties(${call_sources} PROPERTIES COMPILE_OPTIONS -fexceptions)

if(NOT GMMKL_OPENMP)
  set(CMAKE_DISABLE_FIND_PACKAGE_OpenMP ON)
endif()
find_package(OpenMP COMPONENTS C)
if(OpenMP_C_FOUND)
  # By path, so that a program built by another compiler links the runtime that the core needs.
  separate_arguments(openmp_flags NATIVE_COMMAND "${OpenMP_C_FLAGS}")
  target_compile_options(gmmkl PRIVATE ${openmp_flags})
  target_include_directories(gmmkl SYSTEM PRIVATE ${OpenMP_C_INCLUDE_DIRS})
  target_link_libraries(gmmkl PRIVATE ${OpenMP_C_LIBRARIES})
endif()

include(cmake/install.cmake)
enable_testing()
if(GMMKL_TESTS)
  add_subdirectory(tests/core)
endif()
if(GMMKL_HOSTS)
  include(cmake/hosts.cmake)
endif()

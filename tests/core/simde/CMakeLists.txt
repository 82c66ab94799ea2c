# The target test-simde runs the kernels' tests on the AVX-512 source, emulated by SIMDe.
add_library(emulated_avx512 OBJECT "${PROJECT_SOURCE_DIR}/core/src/kernels/avx512.c" dispatch.c)
target_include_directories(emulated_avx512 SYSTEM PRIVATE .)
target_compile_options(emulated_avx512 PRIVATE -O1 -Wno-psabi)
target_link_libraries(emulated_avx512 PUBLIC test_support)

foreach(name kernels elementary panel_kernels linalg pass gaps)
  add_executable("simde_${name}" "../test_${name}.c")
  target_link_libraries("simde_${name}" PRIVATE emulated_avx512)
  list(APPEND commands COMMAND "simde_${name}")
endforeach()
add_custom_target(test-simde ${commands})

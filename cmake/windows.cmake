# Cross-compiles for 64-bit Windows with a MinGW that uses the UCRT, as R's does, and runs the tests
# under wine.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
# MinGW's isnan() and isfinite() are macros that draw this warning.
set(CMAKE_C_FLAGS_INIT -Wno-float-conversion)

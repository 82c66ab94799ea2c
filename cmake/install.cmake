# What `cmake --install` gives: the headers, the library, and files for CMake and pkg-config.
include(CMakePackageConfigHelpers)
set(config_dir "${CMAKE_INSTALL_LIBDIR}/cmake/gmmkl")

install(DIRECTORY core/include/ TYPE INCLUDE)
install(FILES LICENSE core/src/divergence/integrate/joe-kuo-licence.txt TYPE DOC)
install(TARGETS gmmkl EXPORT gmmkl)
install(EXPORT gmmkl NAMESPACE gmmkl:: FILE gmmkl-config.cmake DESTINATION "${config_dir}")
write_basic_package_version_file(gmmkl-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/gmmkl-config-version.cmake" DESTINATION "${config_dir}")

# Paths are relative to the file, so that `cmake --install --prefix` works.
file(RELATIVE_PATH pkg_config_headers "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig"
     "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(JOIN OpenMP_C_LIBRARIES " " pkg_config_openmp)
configure_file(cmake/gmmkl.pc.in gmmkl.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/gmmkl.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

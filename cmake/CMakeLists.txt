include(CMakePackageConfigHelpers)
write_basic_package_version_file(everprof-config-version.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)

foreach(file cross.cmake everprof-config.cmake instrument.cmake toolchain.cmake
    ctest.cmake.in tests.cmake
    "${CMAKE_CURRENT_BINARY_DIR}/everprof-config-version.cmake")
  cmake_path(GET file FILENAME name)
  ep_stage("${file}" lib/cmake/everprof/${name} COPYONLY)
endforeach()

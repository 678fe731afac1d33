include(CMakePackageConfigHelpers)
write_basic_package_version_file(everprof-config-version.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)

foreach(file adapters.cmake cross.cmake ctest.cmake.in everprof-config.cmake external.cmake
    instrument.cmake precompiled.cmake project.cmake strip.cmake tests.cmake toolchain.cmake
    "${CMAKE_CURRENT_BINARY_DIR}/everprof-config-version.cmake")
  cmake_path(GET file FILENAME name)
  ep_stage("${file}" lib/cmake/everprof/${name} COPYONLY)
endforeach()

# The plugin's second name.
set(staged "${EP_STAGE}/${EP_LLVM_DIR}")
add_custom_command(OUTPUT "${staged}/plugin-name"
  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${staged}" "-DRUNTIME=$<TARGET_FILE:everprof_runtime>"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/name_plugin.cmake"
  DEPENDS everprof_pass everprof_runtime "${staged}/pages.ld" name_plugin.cmake
  COMMENT "Naming the plugin after its contents" VERBATIM)
add_custom_target(everprof_plugin_name ALL DEPENDS "${staged}/plugin-name")

# As a package manager would, this removes the name that it replaces.
string(CONFIGURE [[
  set(installed "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/@EP_LLVM_DIR@")
  if(EXISTS "${installed}/plugin-name")
    file(STRINGS "${installed}/plugin-name" previous)
    file(REMOVE "${installed}/${previous}" "${installed}/plugin-name")
  endif()
  file(STRINGS "@staged@/plugin-name" name)
  file(INSTALL "@staged@/${name}" "@staged@/plugin-name"
    DESTINATION "${CMAKE_INSTALL_PREFIX}/@EP_LLVM_DIR@")
]] install_name @ONLY)
install(CODE "${install_name}" COMPONENT llvm)

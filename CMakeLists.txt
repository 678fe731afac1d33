cmake_minimum_required(VERSION 3.20)
project(everprof VERSION 0.2.0 LANGUAGES C CXX)

option(EVERPROF_TESTS "Build the tests, which need cmocka and lit" OFF)
option(EVERPROF_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build" FORCE)
endif()

include(cmake/FindMatchingLLVM.cmake)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
add_compile_definitions(_GNU_SOURCE EP_RAW_VERSION=${EP_RAW_VERSION})
set(EP_WARNINGS -Wall -Wextra)
if(EVERPROF_WERROR)
  list(APPEND EP_WARNINGS -Werror)
endif()
add_compile_options(${EP_WARNINGS})

# The build folder is laid out like an installation, and can be used as one.
# Neither follows GNUInstallDirs: the parts find each other by relative paths.
set(EP_STAGE "${PROJECT_BINARY_DIR}")
set(EP_LLVM_DIR "lib/everprof/llvm-${LLVM_VERSION_MAJOR}")

# What goes in EP_LLVM_DIR is the component "llvm". The rest is the same for all LLVMs.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME command)

# Puts a file in the build folder, and installs it from there.
function(ep_stage source destination)
  configure_file("${source}" "${EP_STAGE}/${destination}" ${ARGN})
  cmake_path(GET destination PARENT_PATH folder)
  if(folder STREQUAL EP_LLVM_DIR)
    set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME llvm)
  endif()
  install(FILES "${EP_STAGE}/${destination}" DESTINATION "${folder}")
endfunction()

add_subdirectory(adapters)
add_subdirectory(bazel)
add_subdirectory(cmake)
add_subdirectory(common)
add_subdirectory(pass)
add_subdirectory(runtime)
add_subdirectory(tool)
ep_stage(LICENSE share/doc/everprof/LICENSE COPYONLY)
install(FILES CHANGELOG.md README.md DESTINATION share/doc/everprof)
install(DIRECTORY docs DESTINATION share/doc/everprof)
include(cmake/package.cmake)

if(EVERPROF_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()

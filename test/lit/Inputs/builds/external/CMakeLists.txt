# Has each kind of ExternalProject.
cmake_minimum_required(VERSION 3.20)
project(external NONE)

include(ExternalProject)
function(add name)
  ExternalProject_Add(${name} SOURCE_DIR "${PROJECT_SOURCE_DIR}/../abc" BINARY_DIR ${name}-build
    INSTALL_COMMAND "" ${ARGN})
endfunction()

add(plain)
add(same_file CMAKE_ARGS "-DCMAKE_TOOLCHAIN_FILE=${CMAKE_TOOLCHAIN_FILE}")
add(written_file
  CMAKE_CACHE_ARGS "-DCMAKE_TOOLCHAIN_FILE:FILEPATH=${CMAKE_BINARY_DIR}/everprof-toolchain.cmake")
add(autotools CONFIGURE_COMMAND ./configure)
ExternalProject_Add(headers SOURCE_DIR "${PROJECT_SOURCE_DIR}"
  CONFIGURE_COMMAND "" BUILD_COMMAND "" INSTALL_COMMAND "")

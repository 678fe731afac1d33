# The runtime for the compiler at hand. This folder is also a project by itself,
# for those who cannot load the plugin; docs/windows.md shows how to use it.

cmake_minimum_required(VERSION 3.20)
if(NOT DEFINED EP_STAGE)
  project(everprof_runtime C)
endif()
include(options.cmake)

add_library(everprof_runtime STATIC everprof.c)
add_library(everprof::runtime ALIAS everprof_runtime)
ep_runtime_options(options "${CMAKE_SYSTEM_PROCESSOR}-${CMAKE_SYSTEM_NAME}"
  "${CMAKE_C_COMPILER_ID}" "${CMAKE_C_COMPILER_VERSION}")
if(CMAKE_C_COMPILER_FRONTEND_VARIANT STREQUAL "MSVC")
  list(TRANSFORM options PREPEND "/clang:")
  list(APPEND options /GS- /Zl)
endif()
# An incremental link would pad the records, and lld lets no object say so.
if(CMAKE_C_SIMULATE_ID STREQUAL "MSVC")
  target_link_options(everprof_runtime INTERFACE LINKER:/incremental:no)
endif()
if(WIN32 AND NOT MINGW)
  target_sources(everprof_runtime PRIVATE os/windows/tls.c)
endif()
target_compile_options(everprof_runtime PRIVATE ${options})
set_target_properties(everprof_runtime PROPERTIES
  OUTPUT_NAME everprof INTERPROCEDURAL_OPTIMIZATION OFF MSVC_RUNTIME_LIBRARY "")

if(NOT DEFINED EP_STAGE)
  include(alone.cmake)
  return()
endif()

set_target_properties(everprof_runtime PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY "$<1:${EP_STAGE}/${EP_LLVM_DIR}/${EP_TARGET}>")
install(TARGETS everprof_runtime DESTINATION ${EP_LLVM_DIR}/${EP_TARGET} COMPONENT llvm)

add_library(everprof_tests SHARED tests_library.c)
target_compile_options(everprof_tests PRIVATE ${options})
target_link_options(everprof_tests PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/tests_library.map")
set_target_properties(everprof_tests PROPERTIES
  OUTPUT_NAME everprof-tests LIBRARY_OUTPUT_DIRECTORY "$<1:${EP_STAGE}/lib>")
install(TARGETS everprof_tests DESTINATION lib)

ep_stage(pages.ld ${EP_LLVM_DIR}/pages.ld COPYONLY)
include(targets.cmake)

# For the runtime as a project by itself: its raw version, and its installation.

set(EVERPROF_RAW_VERSION "" CACHE STRING
  "The raw profile version; by default, that of the clang which builds this")
if(WIN32 AND NOT CMAKE_C_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "everprof: on Windows, the runtime needs clang. Configure "
    "a new build folder with -DCMAKE_C_COMPILER=clang-cl, or clang.")
endif()

set(raw "${EVERPROF_RAW_VERSION}")
if(NOT raw AND CMAKE_C_COMPILER_ID STREQUAL "Clang")
  # The first major version of LLVM to have raw version 8, 9, 10, 11 and any later.
  set(raw 7)
  foreach(first 14 18 19 23 24)
    if(CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL first)
      math(EXPR raw "${raw} + 1")
    endif()
  endforeach()
endif()
if(NOT raw MATCHES "^(8|9|10|11)$")
  message(FATAL_ERROR "everprof: the raw profile version is not one from 8 to 11, or "
    "not known for this compiler. Set EVERPROF_RAW_VERSION to "
    "INSTR_PROF_RAW_VERSION in InstrProfData.inc of the clang that instruments.")
endif()
message(STATUS "everprof: the runtime alone, for raw profile version ${raw}")
target_compile_definitions(everprof_runtime PRIVATE EP_RAW_VERSION=${raw})
target_include_directories(everprof_runtime INTERFACE "${PROJECT_SOURCE_DIR}/include")

install(TARGETS everprof_runtime DESTINATION lib)
install(FILES include/everprof.h DESTINATION include)

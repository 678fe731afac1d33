# For the runtime as a project by itself: its raw version, and its installation.

set(EVERPROF_RAW_VERSION "" CACHE STRING
  "The raw profile version; by default, that of the clang which builds this")
if(WIN32 AND NOT CMAKE_C_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "everprof: on Windows, the runtime needs clang. Configure "
    "a new build folder with -DCMAKE_C_COMPILER=clang-cl, or clang.")
endif()

set(raw "${EVERPROF_RAW_VERSION}")
if(NOT raw AND CMAKE_C_COMPILER_ID STREQUAL "Clang")
  file(STRINGS format/llvm_versions.h rows REGEX "^  X\\(|NEWEST_KNOWN_LLVM")
  string(REGEX MATCHALL "[0-9]+" numbers "${rows}")
  list(POP_BACK numbers newest)
  string(REGEX MATCH "^[0-9]+" llvm "${CMAKE_C_COMPILER_VERSION}")
  while(numbers AND llvm LESS_EQUAL newest)
    list(POP_FRONT numbers first version)
    if(llvm GREATER_EQUAL first)
      set(raw ${version})
    endif()
  endwhile()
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

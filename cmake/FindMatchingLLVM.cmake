# For everprof's own build: finds LLVM; sets EP_RAW_VERSION and EP_TARGET.

find_package(LLVM CONFIG QUIET)
if(NOT LLVM_FOUND OR LLVM_VERSION_MAJOR LESS 15)
  message(FATAL_ERROR
    "everprof needs the development files of LLVM 15 or later (on Debian, "
    "llvm-N-dev). Name them with -DLLVM_DIR=/usr/lib/llvm-N/lib/cmake/llvm.")
endif()

option(EVERPROF_UNTESTED "Try an LLVM that is newer than any that has been tested" OFF)
file(STRINGS "${PROJECT_SOURCE_DIR}/runtime/format/llvm_versions.h" definition
  REGEX "^#define EP_NEWEST_TESTED_LLVM ")
string(REGEX MATCH "[0-9]+$" newest "${definition}")
if(LLVM_VERSION_MAJOR GREATER newest AND NOT EVERPROF_UNTESTED)
  message(FATAL_ERROR
    "everprof has been tested up to LLVM ${newest}, and could give wrong counts with "
    "LLVM ${LLVM_VERSION_MAJOR}. Use a later everprof, or try anyway with -DEVERPROF_UNTESTED=ON.")
endif()

list(GET LLVM_INCLUDE_DIRS 0 llvm_include)
file(STRINGS "${llvm_include}/llvm/ProfileData/InstrProfData.inc" definition
  REGEX "^#define INSTR_PROF_RAW_VERSION [0-9]+")
string(REGEX MATCH "[0-9]+$" EP_RAW_VERSION "${definition}")
message(STATUS "everprof: LLVM ${LLVM_PACKAGE_VERSION}, "
  "raw profile version ${EP_RAW_VERSION}")

# The name of the folder for the native runtime.
string(REGEX MATCH "^[^-]+" architecture "${LLVM_HOST_TRIPLE}")
set(EP_TARGET "${architecture}-linux-gnu")

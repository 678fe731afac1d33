// The versions of LLVM and of its formats that everprof knows. CMake reads this
// file too.

#ifndef EVERPROF_LLVM_VERSIONS_H
#define EVERPROF_LLVM_VERSIONS_H

/// Calls X(llvm, raw) with the first LLVM that writes each raw version.
// clang-format off
#define EP_RAW_VERSIONS(X) \
  X(14, 8) \
  X(18, 9) \
  X(19, 10) \
  X(23, 11)
// clang-format on

/// The command can read what this LLVM writes.
#define EP_NEWEST_KNOWN_LLVM 23
/// The plugin is not built for a later one, unless EVERPROF_UNTESTED is set.
#define EP_NEWEST_TESTED_LLVM 22

/// Of the coverage mapping, as it is stored: one less than LLVM's name for it.
#define EP_NEWEST_MAPPING_VERSION 6

/// With the value 1, this has the plugin and the command try a newer mapping.
#define EP_UNTESTED_VARIABLE "EVERPROF_UNTESTED"

#endif

// The builds of everprof, one for each LLVM, in the prefix that this command is
// installed in. The prefix is found from the command's own path, so it can
// move.

#ifndef EVERPROF_TOOLCHAIN_INSTALLATION_H
#define EVERPROF_TOOLCHAIN_INSTALLATION_H

#include <stddef.h>

struct build {
  unsigned llvm;
  const char *prefix;
  const char *folder; ///< PREFIX/lib/everprof/llvm-N
  // From the file "settings" there.
  unsigned raw_version;
  const char *llvm_bin, *target, *register_symbol;
};

struct installation {
  struct build *builds; ///< Newest LLVM first; never empty.
  size_t count;
};

/// Only the first call reads the prefix.
struct installation find_installation(void);

/// The build for the LLVM major version in `text`, or else fails.
const struct build *find_build(struct installation installation,
                               const char *text);

/// The path of the build's plugin, under a name that has a hash of its
/// contents; or else fails. cmake/name_plugin.cmake says why.
const char *find_plugin(const struct build *build);

unsigned raw_version_of(unsigned llvm);

/// The folder that holds `tool` of the build's LLVM, or null. Only `llvm` need
/// be set.
const char *find_llvm_tool(const struct build *build, const char *tool);

#endif

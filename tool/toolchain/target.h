// The machine that a build is for.

#ifndef EVERPROF_TOOLCHAIN_TARGET_H
#define EVERPROF_TOOLCHAIN_TARGET_H

#include <stdbool.h>

enum abi { ABI_LINUX, ABI_MINGW, ABI_MSVC };

struct target {
  const char *triple; ///< As the user spelled it.
  const char *name;   ///< The same for all spellings; names a runtime's folder.
  enum abi abi;
  bool is_aarch64;
};

struct target parse_target(const char *triple);

#endif

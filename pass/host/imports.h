// The symbols that the plugin takes from its host, the clang or opt that has
// loaded it.

#ifndef EVERPROF_PASS_HOST_IMPORTS_H
#define EVERPROF_PASS_HOST_IMPORTS_H

#include <link.h>
#include <stdbool.h>
#include <string.h>

/// `names` is the string table that goes with the dynamic symbols.
static inline bool ep_is_llvm_import(const ElfW(Sym) * symbol,
                                     const char *names) {
  const char *name = names + symbol->st_name;
  return symbol->st_shndx == SHN_UNDEF &&
         (strstr(name, "llvm") || strstr(name, "LLVM"));
}

#endif

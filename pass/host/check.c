// Refuses to run inside another LLVM than the plugin was built for, where it
// would crash or miscompile. This must come before its C++ constructors.

#include "check.h"
#include "imports.h"

#include <dlfcn.h>
#include <llvm/Config/llvm-config.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/// Returns 0 for a host that does not tell: LLVM 15, or one linked statically.
static unsigned host_major(void) {
  void (*get_version)(unsigned *, unsigned *, unsigned *);
  *(void **)&get_version = dlsym(RTLD_DEFAULT, "LLVMGetVersion");
  unsigned major = 0, minor, patch;
  if (get_version)
    get_version(&major, &minor, &patch);
  return major;
}

/// The address of one of the tables in the plugin's dynamic section.
static const void *own_table(int tag) {
  extern const char __ehdr_start[] __attribute__((visibility("hidden")));
  const ElfW(Dyn) *entry = _DYNAMIC;
  while (entry->d_tag != tag)
    ++entry;
  // glibc has added the plugin's address to these entries; musl has not.
  uintptr_t base = (uintptr_t)__ehdr_start, table = entry->d_un.d_ptr;
  return (const void *)(table < base ? base + table : table);
}

struct imports {
  bool found_any;
  const char *missing; ///< One that the host lacks, or null.
};

static struct imports look_up_imports(void) {
  const ElfW(Sym) *symbols = own_table(DT_SYMTAB);
  const char *names = own_table(DT_STRTAB);
  const uint32_t *hash_table = own_table(DT_HASH);
  uint32_t count = hash_table[1];

  struct imports imports = {0};
  for (uint32_t i = 0; i < count; ++i) {
    if (!ep_is_llvm_import(&symbols[i], names))
      continue;
    if (dlsym(RTLD_DEFAULT, names + symbols[i].st_name))
      imports.found_any = true;
    else
      imports.missing = names + symbols[i].st_name;
  }
  return imports;
}

/// Says why the host will not do, if it will not.
static bool accepts_host(void) {
  enum { OURS = LLVM_VERSION_MAJOR };
  unsigned major = host_major();
  if (major && major != OURS) {
    fprintf(stderr,
            "everprof: this plugin is for LLVM %d, but the compiler is LLVM "
            "%u; use clang-%d, or the plugin built for this compiler "
            "(everprof flags --llvm N)\n",
            OURS, major, OURS);
    return false;
  }

  struct imports imports = look_up_imports();
  if (!imports.found_any) {
    fprintf(stderr,
            "everprof: the compiler exports none of LLVM's functions, so no "
            "pass plugin can work in it; use a clang %d that was built with "
            "CLANG_PLUGIN_SUPPORT=ON\n",
            OURS);
    return false;
  }
  if (!imports.missing && ep_host_has_same_intrinsics())
    return true;
  fprintf(stderr,
          "everprof: this plugin is for LLVM %d, but the compiler has another "
          "version or build of LLVM (%s%s); choose its version with 'everprof "
          "flags --llvm N', or build everprof with the compiler's own LLVM "
          "headers and static libraries\n",
          OURS, imports.missing ? "it lacks " : "its intrinsics differ",
          imports.missing ? imports.missing : "");
  return false;
}

__attribute__((constructor(101))) static void check_host(void) {
  if (!accepts_host())
    _Exit(EXIT_FAILURE);
}

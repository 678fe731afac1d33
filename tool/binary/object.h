// An executable, library or object file, as sections and symbols.

#ifndef EVERPROF_OBJECT_H
#define EVERPROF_OBJECT_H

#include "binary/llvm/library.h"
#include "support/basics.h"
#include "support/bytes.h"
#include "support/files.h"

enum container {
  NOT_BINARY,
  ELF_OBJECT,
  ELF_LINKED,
  COFF_OBJECT,
  PE_LINKED,
  BITCODE,
  ARCHIVE,
  OTHER_BINARY, ///< For a machine that everprof does not support.
};

/// By the first few bytes.
enum container container_of(struct bytes file);
enum container container_at(const char *path);

static inline bool is_linked(enum container container) {
  return container == ELF_LINKED || container == PE_LINKED;
}

struct object {
  struct object_visitor visitor;
  struct bytes file;
  enum container container;
  EP_LIST(struct section) sections;
  EP_LIST(struct symbol) symbols;
  uint64_t profile_version; ///< The value of __llvm_profile_raw_version, or 0.
};

/// That of the newest installed LLVM that can be loaded; or else fails.
const struct llvm_library *llvm_library(void);

/// Reads the file, and calls `study`, which updates `result`. LLVM aborts on
/// many damaged files, so this happens in a child process, whose other changes
/// to memory are lost. Returns null, or what is wrong with the file.
const char *study_object(struct bytes file,
                         void (*study)(const struct object *object,
                                       void *result),
                         void *result, size_t result_size);

/// The first section whose name starts so, or null.
const struct section *find_section(const struct object *object,
                                   const char *prefix);

#endif

// All that the command asks of LLVM. It is a library of its own, one for each
// LLVM, so that the command starts quickly and outlives any one of them.

#ifndef EVERPROF_LLVM_LIBRARY_H
#define EVERPROF_LLVM_LIBRARY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// A name from a COFF file that has just 8 characters may run on into others.
struct section {
  const char *name;
  uint64_t address, size;
  const uint8_t *bytes; ///< Null if it has none in the file.
};

struct symbol {
  const char *name;
  uint64_t address;
  bool is_defined;
};

/// Only bitcode is asked for its sections: one for each variable that names
/// one, with no size.
struct object_visitor {
  void (*section)(struct object_visitor *visitor, struct section section);
  /// `value` is that of __llvm_profile_raw_version, and 0 for all others.
  void (*symbol)(struct object_visitor *visitor, struct symbol symbol,
                 uint64_t value);
};

/// Builds of different ages share a prefix, so change the name with the struct.
#define LLVM_LIBRARY everprof_llvm_library_2

struct llvm_library {
  /// Returns null, or what is wrong. LLVM may also end the process. What the
  /// visitor is shown stays valid.
  const char *(*read_object)(const uint8_t *bytes, size_t size,
                             struct object_visitor *visitor);
  /// Writes an AArch64 instruction as text. Fails if the word is none, or if
  /// this LLVM lacks that target.
  bool (*disassemble)(uint32_t word, char *text, size_t capacity);
};

#endif

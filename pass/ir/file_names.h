// The global in which clang lists the files that a module's mappings refer to:
//
//   @__llvm_coverage_mapping = private constant
//       { { i32 0, i32 size, i32 0, i32 version }, [size x i8] }
//
// The bytes are the number of names, their size, their compressed size or 0,
// and then each name after its length. The first name is that of the folder in
// which the compiler ran. A mapping finds the list by a hash of those bytes.

#ifndef EVERPROF_IR_FILE_NAMES_H
#define EVERPROF_IR_FILE_NAMES_H

#include "numbering.h"

#include <llvm-c/Types.h>

#define EP_FILE_NAMES_GLOBAL "__llvm_coverage_mapping"

typedef EP_LIST(char *) ep_file_names;

/// The globals with such lists. The first is clang's. The caller frees the
/// items.
ep_values ep_find_file_lists(LLVMModuleRef module);

/// There are none if `list` is null. The caller frees each name, and the items.
ep_file_names ep_read_file_names(LLVMValueRef list);

uint64_t ep_hash_of_file_names(LLVMValueRef list);

/// Adds another list to a module that has one, and returns its hash.
uint64_t ep_add_file_names(LLVMModuleRef module, const ep_file_names *names);

/// As the module stores it, or 0 if it has no mapping.
uint64_t ep_mapping_version(LLVMModuleRef module);

#endif

// What the passes need and the C API lacks. plugin.cpp defines it.

#ifndef EVERPROF_IR_CXX_API_H
#define EVERPROF_IR_CXX_API_H

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// The hash by which profiles and mappings know a function, or a list of files.
uint64_t ep_hash_name(const char *name, size_t length);

/// The line of a function's opening brace.
unsigned ep_line_of_body(LLVMMetadataRef subprogram);

/// Replaces allocas of one function, which are only loaded and stored, by phis.
void ep_promote(LLVMValueRef *variables, size_t count);

/// What a constant address is based on. The rest is added to `offset`.
LLVMValueRef ep_strip_offsets(LLVMValueRef address, LLVMModuleRef module,
                              int64_t *offset);

/// Whether a call writes to no memory but what its arguments point to.
bool ep_writes_only_arguments(LLVMValueRef call);

/// Erases `first` and the rest of its block, and ends the block with `exit`,
/// which is a return that is in no block yet.
void ep_replace_rest_of_block(LLVMValueRef first, LLVMValueRef exit);

#endif

// What the passes need and the C API lacks. plugin.cpp defines it.

#ifndef EVERPROF_IR_CXX_API_H
#define EVERPROF_IR_CXX_API_H

#include <llvm-c/Types.h>
#include <stddef.h>
#include <stdint.h>

/// The hash by which profiles and mappings know a function, or a list of files.
uint64_t ep_hash_name(const char *name, size_t length);

/// The line of a function's opening brace.
unsigned ep_line_of_body(LLVMMetadataRef subprogram);

/// Replaces an alloca that is only loaded and stored by phis.
void ep_promote(LLVMValueRef variable);

/// Erases `first` and the rest of its block, and ends the block with `exit`,
/// which is a return that is in no block yet.
void ep_replace_rest_of_block(LLVMValueRef first, LLVMValueRef exit);

#endif

// The globals in which clang keeps a module's mappings, one for each function:
//
//   @__covrec_5CF8C24CDB18BDACu = linkonce_odr hidden constant
//       <{ i64 name_hash, i32 size, i64 hash, i64 file_names_hash, [N x i8] }>
//   @llvm.used = [ ptr @__covrec_5CF8C24CDB18BDACu, ... ]

#ifndef EVERPROF_COVERAGE_RECORDS_H
#define EVERPROF_COVERAGE_RECORDS_H

#include "mapping/mapping.h"

#include <llvm-c/Types.h>

struct ep_record {
  LLVMValueRef global;
  size_t list_index; ///< In llvm.used.
  uint64_t name_hash, hash, file_names_hash;
  struct ep_mapping mapping;
  /// One of the function's llvm.instrprof intrinsics, or null if it has none.
  LLVMValueRef intrinsic;
  bool is_in_several_functions;
  enum { EP_KEPT, EP_CHANGED, EP_REMOVED } fate; ///< For the caller to set.
};

typedef EP_LIST(struct ep_record) ep_records;

/// Leaves out any whose mapping cannot be decoded.
ep_records ep_read_records(LLVMModuleRef module);

/// Only those of the functions that clang has not emitted.
ep_records ep_read_unused_records(LLVMModuleRef module);

/// Changes or removes each as its fate says, and frees all. One with a new hash
/// gets new symbols, for its counters too, so that the linker keeps it apart
/// from copies of the function that have other counters. The symbols end in a
/// dot and the lower half of the hash, as eight hexadecimal digits.
void ep_write_records(LLVMModuleRef module, ep_records records);

/// The lower half of the hash that the symbol of some counters ends in. If it
/// has none, this is a number with more bits.
uint64_t ep_hash_in_symbol(LLVMValueRef counters);

#endif

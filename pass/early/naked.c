#include "naked.h"

#include "ir/coverage_records.h"
#include "ir/edit.h"
#include "ir/target.h"

#include <llvm-c/Core.h>

static bool has_naked_function(LLVMModuleRef module) {
  LLVMValueRef function = LLVMGetFirstFunction(module);
  while (function && !ep_has_attribute(function, "naked"))
    function = LLVMGetNextFunction(function);
  return function;
}

bool ep_unmap_naked_functions(LLVMModuleRef module) {
  if (ep_target_of(module) == EP_GPU || !has_naked_function(module))
    return false;
  bool changed = false;
  ep_records records = ep_read_records(module);
  for (size_t i = 0; i < records.count; ++i) {
    struct ep_record *record = &records.items[i];
    if (record->intrinsic &&
        ep_has_attribute(ep_function_of(record->intrinsic), "naked")) {
      record->fate = EP_REMOVED;
      changed = true;
    }
  }
  ep_write_records(module, records);
  return changed;
}

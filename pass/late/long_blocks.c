// The code generator would join two blocks that only a jump lies between, so
// each cut is a test that it cannot see through:
//
//   %flag = load volatile i8, ptr @never
//   %is_set = icmp ne i8 %flag, 0
//   br i1 %is_set, label %then, label %rest

#include "long_blocks.h"

#include "ir/counters.h"
#include "ir/edit.h"

#include <llvm-c/Core.h>

enum { UPDATES_IN_LONG_BLOCK = 256, UPDATES_IN_PIECE = 32 };

/// Appends the calls before which to cut, if the block is long.
static void find_cuts(LLVMBasicBlockRef block, ep_values *cuts) {
  size_t updates = 0, known = cuts->count;
  for (LLVMValueRef it = LLVMGetFirstInstruction(block); it;
       it = LLVMGetNextInstruction(it))
    if (LLVMIsAStoreInst(it) || LLVMIsAAtomicRMWInst(it))
      updates +=
          ep_section_of(LLVMGetOperand(it, LLVMIsAStoreInst(it) != NULL)) ==
          EP_COUNTER_SECTION;
    else if (updates / UPDATES_IN_PIECE > cuts->count - known &&
             LLVMIsACallInst(it))
      EP_APPEND(*cuts, it);
  if (updates < UPDATES_IN_LONG_BLOCK)
    cuts->count = known;
}

static ep_values cuts_in(LLVMValueRef function) {
  ep_values cuts = {0};
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block))
    find_cuts(block, &cuts);
  return cuts;
}

bool ep_has_long_block(LLVMValueRef function) {
  ep_values cuts = cuts_in(function);
  free((void *)cuts.items);
  return cuts.count != 0;
}

static LLVMValueRef build_load(LLVMBuilderRef builder, LLVMValueRef flag) {
  LLVMValueRef load =
      LLVMBuildLoad2(builder, LLVMGlobalGetValueType(flag), flag, "flag");
  LLVMSetVolatile(load, true);
  return ep_unsanitized(load);
}

bool ep_split_long_blocks(LLVMModuleRef module) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
  LLVMValueRef flag = NULL;
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function)) {
    ep_values cuts = cuts_in(function);
    if (cuts.count && !flag) {
      flag = LLVMAddGlobal(module, LLVMInt8TypeInContext(context), "never");
      LLVMSetInitializer(flag, LLVMConstNull(LLVMInt8TypeInContext(context)));
      LLVMSetLinkage(flag, LLVMPrivateLinkage);
    }
    if (cuts.count) // They must stay in the entry block.
      ep_first_after_allocas(builder, function);
    for (size_t i = 0; i < cuts.count; ++i) {
      LLVMPositionBuilderBefore(builder, cuts.items[i]);
      ep_insert_if(
          builder,
          LLVMBuildIsNotNull(builder, build_load(builder, flag), "is_set"),
          cuts.items[i]);
      build_load(builder, flag);
    }
    free((void *)cuts.items);
  }
  LLVMDisposeBuilder(builder);
  return flag;
}

// A function finds its thread's bias on entry, in the table that abi.h defines:
//
//   id   = *(uint32_t *)(thread pointer + table.id_offset);
//   bias = table.ids[id % SLOTS] == id ? table.biases[id % SLOTS] : claim();
//
// While `id_offset` is 0, it goes straight to claim(). There may be no thread
// pointer yet: a static program runs its ifunc resolvers, and whatever they
// call, before libc has set one up.
//
// Clang has made each update atomic, which keeps it in one piece through the
// optimiser. Here it becomes
//
//   if (bias & EP_SHARED_LANE)      // seldom: the thread has no lane
//     atomic_add(counter + bias - EP_SHARED_LANE, step);
//   else
//     *(counter + bias) += step;

#include "threads.h"

#include "abi.h"
#include "edit.h"
#include "target.h"

#include <llvm-c/Core.h>
#include <llvm/Config/llvm-config.h>
#include <stddef.h>

bool ep_can_use_thread_bias(LLVMValueRef function) {
  // A coroutine that is yet to be split would carry the bias to other threads.
  if (ep_has_attribute(function, "presplitcoroutine"))
    return false;
  // These must keep even the registers that they were not compiled to use, and
  // so would not save around a call.
  return LLVMGetFunctionCallConv(function) != LLVMX86INTRCallConv &&
         !ep_has_string_attribute(function, "no_caller_saved_registers");
}

/// Loads the element `index` of the array at `offset` in the table.
static LLVMValueRef load_from_table(LLVMBuilderRef builder,
                                    LLVMModuleRef module, size_t offset,
                                    LLVMTypeRef type, LLVMValueRef index) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMTypeRef byte = LLVMInt8TypeInContext(context);
  LLVMValueRef table = ep_hidden_global(module, EP_QUOTE(EP_THREADS), byte);
  LLVMValueRef start = LLVMConstInt(LLVMTypeOf(index), offset, false);
  LLVMValueRef array = LLVMConstBitCast(LLVMConstGEP2(byte, table, &start, 1),
                                        LLVMPointerType(type, 0));
  return ep_unsanitized(LLVMBuildLoad2(
      builder, type, LLVMBuildGEP2(builder, type, array, &index, 1, ""), ""));
}

static LLVMValueRef build_thread_pointer(LLVMBuilderRef builder,
                                         LLVMModuleRef module) {
  static const char name[] = "llvm.thread.pointer";
  unsigned id = LLVMLookupIntrinsicID(name, sizeof name - 1);
  LLVMTypeRef pointer =
      LLVMPointerType(LLVMInt8TypeInContext(LLVMGetModuleContext(module)), 0);
  LLVMValueRef intrinsic = LLVMGetIntrinsicDeclaration(
      module, id, &pointer, LLVMIntrinsicIsOverloaded(id) != 0);
  return LLVMBuildCall2(builder, LLVMGlobalGetValueType(intrinsic), intrinsic,
                        NULL, 0, "");
}

static LLVMValueRef load_id_offset(LLVMBuilderRef builder,
                                   LLVMModuleRef module) {
  LLVMTypeRef i64 = LLVMInt64TypeInContext(LLVMGetModuleContext(module));
  return ep_target_of(module) == EP_WINDOWS
             ? LLVMConstInt(i64, EP_WINDOWS_ID_OFFSET, false)
             : load_from_table(builder, module,
                               offsetof(struct ep_threads, id_offset), i64,
                               LLVMConstNull(i64));
}

static LLVMValueRef load_thread_id(LLVMBuilderRef builder, LLVMModuleRef module,
                                   LLVMValueRef offset) {
  enum { X86_GS_SEGMENT = 256, X86_FS_SEGMENT = 257 };
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMTypeRef i32 = LLVMInt32TypeInContext(context);
  LLVMTypeRef i64 = LLVMInt64TypeInContext(context);
  enum ep_target target = ep_target_of(module);
  unsigned space = target == EP_WINDOWS ? X86_GS_SEGMENT : X86_FS_SEGMENT;
  if (target == EP_LINUX_ARM) {
    space = 0;
    offset = LLVMBuildAdd(
        builder,
        LLVMBuildPtrToInt(builder, build_thread_pointer(builder, module), i64,
                          ""),
        offset, "");
  }
  LLVMValueRef address =
      LLVMBuildIntToPtr(builder, offset, LLVMPointerType(i32, space), "");
  return ep_unsanitized(LLVMBuildLoad2(builder, i32, address, "thread.id"));
}

/// The runtime's claim function, behind a wrapper that keeps the caller's
/// registers; or else every function would have to save its arguments. Each
/// object has its own, since which registers are kept depends on the version of
/// LLVM and on flags such as -ffixed-x9.
static LLVMValueRef claim_function(LLVMModuleRef module, LLVMTypeRef type) {
  static const char name[] = EP_QUOTE(EP_CLAIM_THREAD) ".cold";
  LLVMValueRef wrapper = LLVMGetNamedFunction(module, name);
  if (wrapper)
    return wrapper;
  LLVMValueRef claim = LLVMAddFunction(module, EP_QUOTE(EP_CLAIM_THREAD), type);
  LLVMSetVisibility(claim, LLVMHiddenVisibility);
  wrapper = ep_add_local_helper(module, name, type);
  ep_add_attribute(wrapper, "cold");
  ep_add_attribute(wrapper, "noinline");
  // A function that made no call of its own may have run on a misaligned stack.
  ep_add_string_attribute(wrapper, "stackrealign");
  // Before LLVM 17, this convention also restores the result's register. On
  // Windows it has not always kept the vector registers that callers count on.
  if (LLVM_VERSION_MAJOR >= 17 && ep_target_of(module) != EP_WINDOWS)
    LLVMSetFunctionCallConv(wrapper, LLVMPreserveMostCallConv);

  LLVMBuilderRef builder =
      LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  LLVMPositionBuilderAtEnd(builder, LLVMGetEntryBasicBlock(wrapper));
  LLVMBuildRet(builder, LLVMBuildCall2(builder, type, claim, NULL, 0, ""));
  LLVMDisposeBuilder(builder);
  return wrapper;
}

LLVMValueRef ep_build_thread_bias(LLVMBuilderRef builder, LLVMValueRef place) {
  LLVMModuleRef module = LLVMGetGlobalParent(
      LLVMGetBasicBlockParent(LLVMGetInstructionParent(place)));
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMTypeRef i32 = LLVMInt32TypeInContext(context);
  LLVMTypeRef i64 = LLVMInt64TypeInContext(context);

  LLVMPositionBuilderBefore(builder, place);
  LLVMValueRef offset = load_id_offset(builder, module);
  LLVMValueRef id = load_thread_id(builder, module, offset);
  LLVMValueRef mask = LLVMConstInt(i32, EP_THREAD_SLOTS - 1, false);
  LLVMValueRef slot =
      LLVMBuildZExt(builder, LLVMBuildAnd(builder, id, mask, ""), i64, "slot");
  LLVMValueRef holder = load_from_table(
      builder, module, offsetof(struct ep_threads, ids), i32, slot);
  struct ep_choice choice = ep_insert_choice(
      builder, LLVMBuildICmp(builder, LLVMIntNE, holder, id, ""), place);
  if (!LLVMIsAConstant(offset)) {
    LLVMValueRef rest = LLVMGetNextInstruction(offset);
    LLVMPositionBuilderBefore(builder, rest);
    ep_insert_jump(builder, LLVMBuildIsNull(builder, offset, "early"),
                   choice.rare, rest);
  }

  LLVMValueRef biases[2];
  LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(choice.usual));
  biases[0] = load_from_table(builder, module,
                              offsetof(struct ep_threads, biases), i64, slot);

  LLVMTypeRef type = LLVMFunctionType(i64, NULL, 0, false);
  LLVMValueRef claim = claim_function(module, type);
  LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(choice.rare));
  biases[1] = LLVMBuildCall2(builder, type, claim, NULL, 0, "");
  LLVMSetInstructionCallConv(biases[1], LLVMGetFunctionCallConv(claim));

  ep_position_at_start(builder, LLVMGetInstructionParent(place));
  LLVMValueRef bias = LLVMBuildPhi(builder, i64, "bias");
  LLVMAddIncoming(bias, biases,
                  (LLVMBasicBlockRef[]){choice.usual, choice.rare}, 2);
  return bias;
}

bool ep_can_join_updates(LLVMValueRef earlier, LLVMValueRef update) {
  if (LLVMGetInstructionParent(earlier) != LLVMGetInstructionParent(update) ||
      !LLVMIsAConstant(LLVMGetOperand(update, 0)) ||
      !LLVMIsAConstant(LLVMGetOperand(update, 1)))
    return false;
  // A call may never return, or may fork.
  for (LLVMValueRef it = earlier; it != update; it = LLVMGetNextInstruction(it))
    if (LLVMIsACallInst(it) && !LLVMIsAIntrinsicInst(it))
      return false;
  return true;
}

/// Each arm works out its own address, so that it folds into the instruction.
static LLVMValueRef build_address(LLVMBuilderRef builder, LLVMValueRef update,
                                  LLVMValueRef bias) {
  LLVMValueRef counter = LLVMGetOperand(update, 0);
  return LLVMIsAConstant(counter) ? ep_build_offset(builder, counter, bias)
                                  : counter;
}

/// Relaxed accesses are plain instructions, but no later pass will keep the
/// count in a register, and no sanitizer will object to the runtime's reads.
static LLVMValueRef relaxed(LLVMValueRef access) {
  LLVMSetOrdering(access, LLVMAtomicOrderingMonotonic);
  LLVMSetAlignment(access, 8);
  return ep_unsanitized(access);
}

void ep_relax_updates(LLVMBuilderRef builder, const LLVMValueRef *updates,
                      size_t count, LLVMValueRef bias) {
  LLVMTypeRef i64 = LLVMTypeOf(bias);
  LLVMValueRef flag = LLVMConstInt(i64, EP_SHARED_LANE, false);
  LLVMPositionBuilderBefore(builder, updates[0]);
  LLVMValueRef shared = LLVMBuildIsNotNull(
      builder, LLVMBuildAnd(builder, bias, flag, ""), "shared");
  struct ep_choice choice = ep_insert_choice(builder, shared, updates[0]);

  for (size_t i = 0; i < count; ++i) {
    LLVMValueRef step = LLVMGetOperand(updates[i], 1);
    LLVMPositionBuilderBefore(builder,
                              LLVMGetBasicBlockTerminator(choice.usual));
    LLVMValueRef counter = build_address(builder, updates[i], bias);
    LLVMValueRef old = relaxed(LLVMBuildLoad2(builder, i64, counter, "count"));
    relaxed(
        LLVMBuildStore(builder, LLVMBuildAdd(builder, old, step, ""), counter));

    LLVMPositionBuilderBefore(builder,
                              LLVMGetBasicBlockTerminator(choice.rare));
    counter = build_address(builder, updates[i], bias);
    ep_unsanitized(LLVMBuildAtomicRMW(
        builder, LLVMAtomicRMWBinOpAdd,
        ep_build_offset(builder, counter, LLVMConstNeg(flag)), step,
        LLVMAtomicOrderingMonotonic, false));
    LLVMInstructionEraseFromParent(updates[i]);
  }
}

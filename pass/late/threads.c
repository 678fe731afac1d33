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
//
// A thread gets its lane only once it has been busy for a while. So in a loop,
// the first arm also does `bias = claim()`.

#include "threads.h"

#include "abi.h"
#include "ir/cxx_api.h"
#include "ir/cycles.h"
#include "ir/edit.h"
#include "ir/target.h"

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

static LLVMValueRef build_claim(LLVMBuilderRef builder) {
  LLVMModuleRef module =
      LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
  LLVMTypeRef type = LLVMFunctionType(
      LLVMInt64TypeInContext(LLVMGetModuleContext(module)), NULL, 0, false);
  LLVMValueRef claim = claim_function(module, type);
  LLVMValueRef call = LLVMBuildCall2(builder, type, claim, NULL, 0, "");
  LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(claim));
  return call;
}

/// `place` is in the entry block.
static LLVMValueRef build_look_up(LLVMBuilderRef builder, LLVMValueRef place) {
  LLVMModuleRef module = LLVMGetGlobalParent(ep_function_of(place));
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

  LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(choice.rare));
  biases[1] = build_claim(builder);

  ep_position_at_start(builder, LLVMGetInstructionParent(place));
  LLVMValueRef bias = LLVMBuildPhi(builder, i64, "bias");
  LLVMAddIncoming(bias, biases,
                  (LLVMBasicBlockRef[]){choice.usual, choice.rare}, 2);
  return bias;
}

/// Whether `update` can be done along with an earlier one.
static bool can_join(LLVMValueRef earlier, LLVMValueRef update) {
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

/// Relaxed accesses are plain instructions, but no later pass will keep the
/// count in a register, and no sanitizer will object to the runtime's reads.
static LLVMValueRef relaxed(LLVMValueRef access) {
  LLVMSetOrdering(access, LLVMAtomicOrderingMonotonic);
  LLVMSetAlignment(access, 8);
  return ep_unsanitized(access);
}

/// Each arm works out its own addresses, so that they fold into instructions.
static void relax_update(LLVMBuilderRef builder, LLVMValueRef update,
                         LLVMValueRef bias, struct ep_choice choice) {
  LLVMTypeRef i64 = LLVMTypeOf(bias);
  LLVMValueRef unbiased = LLVMGetOperand(update, 0),
               step = LLVMGetOperand(update, 1);
  LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(choice.usual));
  LLVMValueRef counter = ep_build_offset(builder, unbiased, bias);
  LLVMValueRef old = relaxed(LLVMBuildLoad2(builder, i64, counter, "count"));
  relaxed(
      LLVMBuildStore(builder, LLVMBuildAdd(builder, old, step, ""), counter));

  LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(choice.rare));
  counter = ep_build_offset(builder, ep_build_offset(builder, unbiased, bias),
                            LLVMConstInt(i64, -(uint64_t)EP_SHARED_LANE, true));
  ep_unsanitized(LLVMBuildAtomicRMW(builder, LLVMAtomicRMWBinOpAdd, counter,
                                    step, LLVMAtomicOrderingMonotonic, false));
  LLVMInstructionEraseFromParent(update);
}

/// Updates that share one test of the bias.
struct run {
  size_t first, end;
  bool asks_again;
};

static void relax_run(LLVMBuilderRef builder, const LLVMValueRef *updates,
                      struct run run, LLVMValueRef variable) {
  LLVMTypeRef i64 = LLVMGetAllocatedType(variable);
  LLVMValueRef flag = LLVMConstInt(i64, EP_SHARED_LANE, false);
  LLVMPositionBuilderBefore(builder, updates[run.first]);
  LLVMValueRef bias = LLVMBuildLoad2(builder, i64, variable, "");
  LLVMValueRef shared = LLVMBuildIsNotNull(
      builder, LLVMBuildAnd(builder, bias, flag, ""), "shared");
  struct ep_choice choice =
      ep_insert_choice(builder, shared, updates[run.first]);
  for (size_t i = run.first; i < run.end; ++i)
    relax_update(builder, updates[i], bias, choice);
  LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(choice.rare));
  if (run.asks_again)
    LLVMBuildStore(builder, build_claim(builder), variable);
}

/// A call in one of Microsoft's funclets would have to say which it is in.
static bool has_funclets(LLVMValueRef function) {
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block))
    if (LLVMIsAFuncletPadInst(ep_first_after_phis(block)))
      return true;
  return false;
}

void ep_use_thread_bias(LLVMBuilderRef builder, ep_values updates) {
  LLVMValueRef function = ep_function_of(*updates.items);
  struct ep_cycles cycles = ep_find_cycles(function);
  bool may_ask_again = cycles.any && !has_funclets(function);
  EP_LIST(struct run) runs = {0};
  for (size_t first = 0, end; first < updates.count; first = end) {
    for (end = first + 1; end < updates.count; ++end)
      if (!can_join(updates.items[end - 1], updates.items[end]))
        break;
    LLVMBasicBlockRef block = LLVMGetInstructionParent(updates.items[first]);
    EP_APPEND(runs,
              (struct run){first, end,
                           may_ask_again && ep_is_on_cycle(&cycles, block)});
  }
  ep_free_cycles(&cycles);

  LLVMValueRef place = ep_first_after_allocas(builder, function);
  LLVMValueRef variable = LLVMBuildAlloca(
      builder, LLVMInt64TypeInContext(LLVMGetTypeContext(LLVMTypeOf(function))),
      "bias");
  LLVMValueRef bias = build_look_up(builder, place);
  LLVMPositionBuilderBefore(builder, place);
  LLVMBuildStore(builder, bias, variable);
  for (size_t i = 0; i < runs.count; ++i)
    relax_run(builder, updates.items, runs.items[i], variable);
  free(runs.items);
  ep_promote(variable);
}

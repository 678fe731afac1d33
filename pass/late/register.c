// Gives each executable or library one bias, and one call to the runtime:
//
//   $everprof.counter_bias = comdat any
//   @__llvm_profile_counter_bias = hidden global i64 0,
//                                  comdat($everprof.counter_bias)
//
//   define linkonce_odr hidden void @__everprof_register_N.constructor() {
//     call void @__everprof_register_N(ptr @__llvm_profile_counter_bias, ...)
//   }
//
// LLVM's own bias is weak, and so loses to an alias in stock's runtime if that
// is linked first. This one is strong, so it always wins; hidden, so no other
// library interposes it; and in a COMDAT, so every object can define it.

#include "register.h"

#include "abi.h"
#include "ir/counters.h"
#include "ir/edit.h"
#include "ir/target.h"
#include "threads.h"

#include <inttypes.h>
#include <llvm-c/Comdat.h>
#include <llvm-c/Core.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// With the versions in its name, an object of another version keeps its own
// constructor, and with it the reference that fails the link.
#define CONSTRUCTOR EP_QUOTE(EP_REGISTER) ".constructor"

enum { CONSTRUCTOR_PRIORITY = 0 };

static LLVMValueRef define_bias(LLVMModuleRef module, enum ep_section section) {
  LLVMValueRef bias = ep_bias(module, section);
  LLVMSetInitializer(bias, LLVMConstNull(LLVMGlobalGetValueType(bias)));
  LLVMSetLinkage(bias, LLVMExternalLinkage);
  LLVMSetVisibility(bias, LLVMHiddenVisibility);
  LLVMSetUnnamedAddress(bias, LLVMNoUnnamedAddr);
  // In LLVM's group, it would be discarded if a stock object came first. But a
  // COFF group is its symbol, and there any one of the copies will do.
  const char *group = ep_target_of(module) == EP_WINDOWS ? ep_bias_name(section)
                      : section == EP_COUNTER_SECTION ? "everprof.counter_bias"
                                                      : "everprof.bitmap_bias";
  LLVMSetComdat(bias, LLVMGetOrInsertComdat(module, group));
  return bias;
}

static bool is_in(LLVMValueRef global, const char *section) {
  const char *name = LLVMGetSection(global);
  return name && ep_starts_with(name, section);
}

#define KIND_GUARD "everprof_needs_one_kind_of_instrumentation_per_module"

/// A module's profile has one header, and so one kind. Each object defines the
/// same symbol in a group named after its kind: two kinds are a link error.
/// COFF has a linker option for just that.
static void declare_kind(LLVMModuleRef module, bool has_hits) {
  // Context-sensitive records say so themselves, and mix with other IR ones.
  uint64_t kind = ep_profile_version(module) & ~EP_KIND_CONTEXT_SENSITIVE;
  bool correlated = false;
  for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
       global = LLVMGetNextGlobal(global))
    correlated |= is_in(global, "__llvm_covdata") || is_in(global, ".lcovd");
  bool coff = ep_target_of(module) == EP_WINDOWS;
  char group[128];
  snprintf(group, sizeof group, "%severprof.kind.%" PRIx64 "%s%s",
           coff ? "-failifmismatch:" KIND_GUARD "=" : "", kind >> 32,
           has_hits ? ".hit" : "", correlated ? ".correlated" : "");
  if (coff) {
    ep_add_linker_option(module, group);
    return;
  }

  LLVMTypeRef byte = LLVMInt8TypeInContext(LLVMGetModuleContext(module));
  LLVMValueRef symbol = LLVMAddGlobal(module, byte, KIND_GUARD);
  LLVMSetInitializer(symbol, LLVMConstNull(byte));
  LLVMSetVisibility(symbol, LLVMHiddenVisibility);
  LLVMSetComdat(symbol, LLVMGetOrInsertComdat(module, group));
}

/// For MinGW, LLVM does not tell the linker to keep the coverage records.
/// --gc-sections would drop them all, and reports would be empty.
static void keep_coverage_records(LLVMModuleRef module) {
  for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
       global = LLVMGetNextGlobal(global)) {
    if (!is_in(global, ".lcovfun") || !LLVMGetComdat(global))
      continue;
    size_t length;
    char option[64];
    if (snprintf(option, sizeof option, "-include:%s",
                 LLVMGetValueName2(global, &length)) < (int)sizeof option)
      ep_add_linker_option(module, option);
  }
}

static LLVMValueRef define_constructor(LLVMModuleRef module) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMTypeRef nothing = LLVMVoidTypeInContext(context);
  LLVMTypeRef pointer = LLVMPointerType(LLVMInt64TypeInContext(context), 0);

  LLVMTypeRef parameters[] = {pointer, pointer};
  LLVMTypeRef register_type = LLVMFunctionType(nothing, parameters, 2, false);
  LLVMValueRef callee =
      ep_hidden_function(module, EP_QUOTE(EP_REGISTER), register_type);

  LLVMValueRef constructor = ep_add_shared_helper(module, CONSTRUCTOR);

  if (ep_target_of(module) == EP_WINDOWS) {
    LLVMSetSection(constructor, EP_PLUGIN_SECTION);
    ep_add_linker_option(module, "-include:" CONSTRUCTOR);
  }

  bool has_bitmaps = EP_RAW_VERSION >= 9;
  LLVMValueRef biases[] = {define_bias(module, EP_COUNTER_SECTION),
                           has_bitmaps ? define_bias(module, EP_BITMAP_SECTION)
                                       : LLVMConstNull(pointer)};
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
  LLVMPositionBuilderAtEnd(builder, LLVMGetEntryBasicBlock(constructor));
  LLVMBuildCall2(builder, register_type, callee, biases, 2, "");
  LLVMBuildRetVoid(builder);
  LLVMDisposeBuilder(builder);
  return constructor;
}

/// It goes first among the constructors of its priority.
static void run_at_load(LLVMModuleRef module, LLVMValueRef constructor) {
  static const char name[] = "llvm.global_ctors";
  LLVMContextRef context = LLVMGetModuleContext(module);
  // The last field ties the entry to the constructor's COMDAT.
  LLVMValueRef fields[] = {
      LLVMConstInt(LLVMInt32TypeInContext(context), CONSTRUCTOR_PRIORITY,
                   false),
      constructor,
      LLVMConstBitCast(constructor,
                       LLVMPointerType(LLVMInt8TypeInContext(context), 0))};
  LLVMValueRef entry = LLVMConstStructInContext(context, fields, 3, false);
  ep_values old = ep_list_items(module, name), entries = {0};
  EP_APPEND(entries, entry);
  for (size_t i = 0; i < old.count; ++i)
    EP_APPEND(entries, old.items[i]);
  free((void *)old.items);
  ep_set_list(module, name, LLVMTypeOf(entry), entries);
}

/// A constructor that reads a variable, which no optimiser can remove.
static void add_reader(LLVMModuleRef module, const char *name,
                       LLVMValueRef variable) {
  LLVMValueRef reader = ep_add_shared_helper(module, name);
  LLVMBuilderRef builder = ep_builder_for(reader);
  LLVMPositionBuilderAtEnd(builder, LLVMGetEntryBasicBlock(reader));
  LLVMSetVolatile(
      LLVMBuildLoad2(builder, LLVMGlobalGetValueType(variable), variable, ""),
      true);
  LLVMBuildRetVoid(builder);
  LLVMDisposeBuilder(builder);
  run_at_load(module, reader);
}

bool ep_is_registered(LLVMModuleRef module) {
  return LLVMGetNamedFunction(module, EP_QUOTE(EP_REGISTER));
}

bool ep_register(LLVMModuleRef module, enum ep_counters counters) {
  if (ep_is_registered(module))
    return false;
  declare_kind(module, ep_are_hits(counters));
  keep_coverage_records(module);
  // Only the linker script defines this symbol.
  if (!ep_has_bias(counters))
    add_reader(module, "everprof.check_layout",
               ep_hidden_global(
                   module,
                   "everprof_direct_counters_need_its_lld_or_bfd_link_flags",
                   LLVMInt8TypeInContext(LLVMGetModuleContext(module))));
  if (ep_uses_thread_lanes(module))
    add_reader(module, EP_THREAD_MARK, ep_bias(module, EP_COUNTER_SECTION));
  run_at_load(module, define_constructor(module));
  return true;
}

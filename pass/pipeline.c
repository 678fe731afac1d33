// Decides whether a module needs anything done, and does it in order.

#include "pipeline.h"

#include "abi.h"
#include "format/llvm_versions.h"
#include "ir/counters.h"
#include "ir/edit.h"
#include "ir/file_names.h"
#include "ir/target.h"
#include "late/bias.h"
#include "late/hit_stores.h"
#include "late/long_blocks.h"
#include "late/naked.h"
#include "late/register.h"
#include "late/threads.h"
#include "late/updates.h"
#include "pgo/training.h"

#include <llvm-c/Core.h>

static bool has_unlowered_counters(LLVMModuleRef module) {
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function)) {
    size_t length;
    if (ep_starts_with(LLVMGetValueName2(function, &length),
                       "llvm.instrprof.") &&
        LLVMGetFirstUse(function))
      return true;
  }
  return false;
}

static bool has_counters(LLVMModuleRef module) {
  for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
       global = LLVMGetNextGlobal(global))
    if (ep_section_of(global) != EP_NO_SECTION)
      return true;
  return false;
}

/// Returns whether the module has changed.
static bool rewrite(LLVMModuleRef module, struct ep_options options) {
  bool changed = ep_uncount_naked_functions(module);
  ep_clear_addresses_of_branches(module);
  bool has_threads = options.counters == EP_THREAD_LANES;
  bool has_hits = ep_are_hits(options.counters);
  if (has_threads)
    changed |= ep_make_updates_atomic(module);
  if (has_threads || has_hits)
    changed |= ep_make_bitmaps_atomic(module);
  changed |= ep_split_long_blocks(module);

  bool uses_assembly = ep_is_x86(module) && !options.is_for_bolt;
  if (has_hits && !ep_is_registered(module))
    ep_guard_hit_stores(module, uses_assembly);
  // A coverage byte or a time stamp is only ever set, so threads can share it.
  // Atomic updates in the module's lane are exact too, though slow.
  if (has_threads && ep_target_of(module) != EP_LINUX_OTHER &&
      !(ep_profile_version(module) &
        (EP_KIND_BYTE_COVERAGE | EP_KIND_TEMPORAL)))
    changed |= ep_use_thread_lanes(module, !uses_assembly);
  bool has_bias = ep_has_bias(options.counters);
  return ep_add_biases(module, has_bias && !ep_uses_thread_lanes(module),
                       has_bias) ||
         changed;
}

struct ep_outcome ep_run(LLVMModuleRef module, enum ep_stage stage,
                         struct ep_options options) {
  enum ep_target target = ep_target_of(module);
  if (target == EP_GPU)
    return (struct ep_outcome){0};
  // A default pipeline may well be followed by "instrprof,everprof".
  if (stage == EP_BY_NAME && has_unlowered_counters(module))
    return (struct ep_outcome){
        .error = "this IR's instrumentation has not been lowered to counters; "
                 "run instrprof first, as in -passes=instrprof,everprof"};
  if (!has_counters(module))
    return (struct ep_outcome){0};
  if (target == EP_UNSUPPORTED)
    return (struct ep_outcome){
        .error = "there is no runtime for this target; build for 64-bit "
                 "Linux or x86-64 Windows, or leave the plugin out"};
  const char *untested = getenv(EP_UNTESTED_VARIABLE);
  if (ep_mapping_version(module) > EP_NEWEST_MAPPING_VERSION &&
      !(untested && !strcmp(untested, "1")))
    return (struct ep_outcome){
        .error =
            "this coverage mapping is newer than any that has been tested; use "
            "a later everprof, or try anyway with " EP_UNTESTED_VARIABLE "=1"};
  if (!ep_has_bias(options.counters) && target == EP_WINDOWS)
    return (struct ep_outcome){
        .error =
            "direct counters cannot be mapped on Windows; use thread counters"};

  if (ep_are_hits(options.counters) &&
      !(ep_profile_version(module) & EP_KIND_BYTE_COVERAGE))
    return (struct ep_outcome){
        .error = "hit counters are for coverage, not for PGO, and are made "
                 "before counters are lowered; use thread counters, or in opt "
                 "run everprof-lines before instrprof"};

  struct ep_outcome outcome = {.changed = rewrite(module, options)};
  // The linker would take definitions made this late for duplicates. The
  // runtime has the biases too, and starts without being called.
  if (stage != EP_LINKING)
    outcome.changed |= ep_register(module, options.counters);
  return outcome;
}

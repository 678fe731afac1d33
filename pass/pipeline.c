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

struct ep_outcome ep_run(LLVMModuleRef module, struct ep_options options) {
  enum ep_target target = ep_target_of(module);
  if (target == EP_GPU)
    return (struct ep_outcome){0};
  // A default pipeline may well be followed by "instrprof,everprof".
  if (options.stage == EP_BY_NAME && has_unlowered_counters(module))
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
            "direct counters cannot be mapped on Windows; use bias counters"};

  if (ep_are_hits(options.counters) &&
      !(ep_profile_version(module) & EP_KIND_BYTE_COVERAGE))
    return (struct ep_outcome){
        .error = "hit counters are for coverage, not for PGO, and are made "
                 "before counters are lowered; use bias counters, or in opt "
                 "run everprof-lines before instrprof"};

  // A coverage byte or a time stamp is only ever set, so threads can share it.
  if (options.counters == EP_THREAD_BIAS &&
      ep_profile_version(module) & (EP_KIND_BYTE_COVERAGE | EP_KIND_TEMPORAL))
    options.counters = EP_MODULE_BIAS;
  if (options.counters == EP_THREAD_BIAS && target == EP_LINUX_OTHER)
    return (struct ep_outcome){
        .error =
            "thread counters need x86-64 or AArch64; use bias counters, with "
            "-fprofile-update=atomic for exact counts"};

  bool changed = ep_uncount_naked_functions(module);
  // Hits and thread counters have a branch at each update anyway.
  if (options.counters == EP_MODULE_BIAS || options.counters == EP_NO_BIAS)
    changed |= ep_split_long_blocks(module);
  if (ep_are_hits(options.counters) && !ep_is_registered(module))
    ep_guard_hit_stores(module);
  struct ep_outcome outcome = ep_rewrite(module, options.counters);
  outcome.changed |= changed;
  // The linker would take definitions made this late for duplicates. The
  // runtime has the biases too, and starts without being called.
  if (options.stage != EP_LINKING)
    outcome.changed |= ep_register(module, options.counters);
  return outcome;
}

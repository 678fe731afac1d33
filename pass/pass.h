// The passes, as plugin.cpp sees them.

#ifndef EVERPROF_PASS_H
#define EVERPROF_PASS_H

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Takes naked functions out of the coverage mapping. ep_run will erase their
/// counting, and a report would show them as never run. It finds nothing to do
/// once counters have been lowered. Returns whether the module has changed.
bool ep_unmap_naked_functions(LLVMModuleRef module);

enum ep_line_mode { EP_MEASURED_LINES, EP_DERIVED_LINES };

/// Adds counters and rewrites the coverage mapping, so that no count depends on
/// a call's returning. It finds nothing to do once counters have been lowered.
/// Returns whether the module has changed.
bool ep_measure_lines(LLVMModuleRef module);

/// Makes each counter a byte that says only whether its code has run. It comes
/// after measuring, and before lowering. Returns whether the module may have
/// changed.
bool ep_make_hit_counters(LLVMModuleRef module);

// The C API lacks these three, so plugin.cpp defines them for the passes.

/// The hash by which profiles and mappings know a function.
uint64_t ep_hash_name(const char *name, size_t length);
/// The line of a function's opening brace.
unsigned ep_line_of_body(LLVMMetadataRef subprogram);
/// Replaces an alloca that is only loaded and stored by phis.
void ep_promote(LLVMValueRef variable);

/// Whether the LLVM that has loaded the plugin numbers its intrinsics as the
/// headers do. No two major versions do.
bool ep_host_has_same_intrinsics(void);

enum ep_pinning { EP_PIN_AUTO, EP_PIN_ON, EP_PIN_OFF };

/// Returns whether the function has changed.
bool ep_pin_loops(LLVMValueRef function, enum ep_pinning pinning);

enum ep_stage {
  EP_COMPILING, ///< At the end of a default pipeline.
  EP_LINKING,   ///< At the end of ThinLTO's, when symbols are already resolved.
  EP_BY_NAME,   ///< Where a pipeline says "everprof".
};

enum ep_counters {
  EP_MODULE_BIAS,
  EP_THREAD_BIAS,
  EP_NO_BIAS,
  EP_HITS,
  EP_HITS_WITH_NO_BIAS
};

static inline bool ep_are_hits(enum ep_counters counters) {
  return counters == EP_HITS || counters == EP_HITS_WITH_NO_BIAS;
}

static inline bool ep_has_bias(enum ep_counters counters) {
  return counters != EP_NO_BIAS && counters != EP_HITS_WITH_NO_BIAS;
}

struct ep_options {
  enum ep_stage stage;
  enum ep_counters counters;
};

struct ep_outcome {
  bool changed;
  const char *error; ///< Null, or the cause and the remedy.
};

/// Rewrites counter addresses and has the module register with the runtime.
struct ep_outcome ep_run(LLVMModuleRef module, struct ep_options options);

#ifdef __cplusplus
}
#endif

#endif

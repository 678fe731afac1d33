// The passes that run after optimisation, as one step for plugin.cpp.

#ifndef EVERPROF_PIPELINE_H
#define EVERPROF_PIPELINE_H

#include "late/options.h"

#include <llvm-c/Types.h>

enum ep_stage {
  EP_COMPILING, ///< At the end of a default pipeline.
  EP_LINKING,   ///< At the end of ThinLTO's, when symbols are already resolved.
  EP_BY_NAME,   ///< Where a pipeline says "everprof".
};

struct ep_outcome {
  bool changed;
  const char *error; ///< Null, or the cause and the remedy.
};

/// Rewrites counter addresses and has the module register with the runtime.
struct ep_outcome ep_run(LLVMModuleRef module, enum ep_stage stage,
                         struct ep_options options);

#endif

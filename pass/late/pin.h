#ifndef EVERPROF_LATE_PIN_H
#define EVERPROF_LATE_PIN_H

#include <llvm-c/Types.h>
#include <stdbool.h>

enum ep_pinning { EP_PIN_AUTO, EP_PIN_ON, EP_PIN_OFF };

/// Returns whether the function has changed.
bool ep_pin_loops(LLVMValueRef function, enum ep_pinning pinning);

#endif

// The variables that instrumented code adds to the address of a counter or of
// an MC/DC bitmap. They are 0 until published, so that code which runs before
// the module has loaded counts in the sections themselves.

#ifndef EVERPROF_BIAS_H
#define EVERPROF_BIAS_H

#include "writer.h"

/// Notes where the plugin's code reads the biases. Either may be null.
EP_PRIVATE void ep_bias_register(intptr_t *counter_bias, intptr_t *bitmap_bias);

/// Points code at the writer's counts, or at the sections if `writer` is null.
/// A function that is already running may keep the bias that it has loaded.
EP_PRIVATE void ep_bias_publish(const struct ep_writer *writer,
                                const struct ep_image *image);

/// Whether the biases may change once they have been published. From LLVM 19
/// on, code without the plugin takes them for constants. It could read a
/// counter by the old one and write it by the new.
EP_PRIVATE bool ep_bias_can_change(void);

#endif

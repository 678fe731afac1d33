#include "bias.h"

#include "thread_table.h"

EP_HIDDEN EP_ANY_COPY intptr_t EP_COUNTER_BIAS = 0;
EP_HIDDEN EP_ANY_COPY intptr_t EP_BITMAP_BIAS = 0;

/// Where code reads the bias of each part: the symbol, and the address that the
/// pass has registered. They differ if objcopy has made the latter local.
/// Being volatile keeps the address out of the runtime's own code. There,
/// `everprof doctor` would take it for a use, and under -mcmodel=large it may
/// be out of reach.
static intptr_t *volatile biases[EP_VALUES][2] = {{&EP_COUNTER_BIAS},
                                                  {&EP_BITMAP_BIAS}};

static bool has_plugin;

void ep_bias_register(intptr_t *counter_bias, intptr_t *bitmap_bias) {
  has_plugin = true;
  biases[EP_COUNTERS][1] = counter_bias;
  biases[EP_BITMAP][1] = bitmap_bias;
}

void ep_bias_publish(const struct ep_writer *writer,
                     const struct ep_image *image) {
  for (enum ep_part part = 0; part < EP_VALUES; ++part) {
    intptr_t bias = writer ? ep_writer_bias(writer, image, part) : 0;
    if (part == EP_COUNTERS)
      __atomic_store_n(&EP_THREADS.module_half_bias, ep_half_bias(bias),
                       __ATOMIC_RELEASE);
    for (size_t i = 0; i < EP_LENGTH(biases[part]) && biases[part][i]; ++i)
      __atomic_store_n(biases[part][i], bias, __ATOMIC_RELEASE);
  }
}

bool ep_bias_can_change(void) { return EP_RAW_VERSION < 10 || has_plugin; }

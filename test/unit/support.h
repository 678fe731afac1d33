// A made-up module, and cmocka with the headers that it needs.

#ifndef EVERPROF_TEST_SUPPORT_H
#define EVERPROF_TEST_SUPPORT_H

#include "profile/image.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { FAKE_FUNCTIONS = 3, FAKE_COUNTERS_EACH = 2 };

/// Its last function has a call site and a memop site.
struct fake_module {
  struct ep_image image;
  uint64_t counters[FAKE_FUNCTIONS * FAKE_COUNTERS_EACH];
  uint8_t records[FAKE_FUNCTIONS * EP_RECORD_MAX];
  uint8_t names[5];
};

/// Modules with different seeds have different identities.
void fake_module_init(struct fake_module *module, uint64_t seed, uint64_t kind);

/// The profile of `image` with the counts of `counts`; the caller frees it.
struct ep_span plain_profile(const struct ep_image *image,
                             const uint8_t *counts);

#endif

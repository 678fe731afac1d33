#include "support.h"

#include "profile/emit.h"
#include "profile/values.h"

#include <stdlib.h>

void fake_module_init(struct fake_module *module, uint64_t seed,
                      uint64_t kind) {
  *module = (struct fake_module){.names = {3, 0, 'f', 1, 'g'}};
  size_t bytes_each = FAKE_COUNTERS_EACH * ep_counter_size(kind);
  module->image = (struct ep_image){
      .sections.records = {module->records,
                           (size_t)FAKE_FUNCTIONS * EP_RECORD.size},
      .sections.counters = {(uint8_t *)module->counters,
                            FAKE_FUNCTIONS * bytes_each},
      .sections.names = {module->names, sizeof module->names},
      .path = "/fake/module.so",
      .version = EP_RAW_VERSION | kind,
      .call_slots = EP_DEFAULT_CALL_SLOTS,
      .page = ep_os_page_size(),
  };

  for (size_t i = 0; i < FAKE_FUNCTIONS; ++i) {
    uint8_t *record = ep_image_record(&module->image, i);
    ep_store64(record + EP_RECORD_NAME, 100 + i);
    ep_store64(record + EP_RECORD_HASH, seed);
    ep_store64(record + EP_RECORD_COUNTERS, (uintptr_t)module->counters +
                                                i * bytes_each -
                                                (uintptr_t)record);
    record[EP_RECORD.num_counters] = FAKE_COUNTERS_EACH;
    if (i == FAKE_FUNCTIONS - 1)
      record[EP_RECORD.num_sites] = record[EP_RECORD.num_sites + 2] = 1;
  }
  assert_null(ep_image_measure(&module->image));
}

struct ep_span plain_profile(const struct ep_image *image,
                             const uint8_t *counts) {
  struct ep_span memory = {malloc(ep_plain_size(image)), ep_plain_size(image)};
  struct ep_sink sink = ep_memory_sink(&memory);
  ep_emit_plain(&sink, image, counts);
  assert_int_equal(ep_sink_flush(&sink), EP_OK);
  assert_int_equal(sink.offset, memory.size);
  return memory;
}

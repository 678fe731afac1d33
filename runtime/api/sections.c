// Stock's functions that describe the calling module's sections.

#include "../module/call.h"
#include "../module/exchange.h"

typedef void *bound;

static bound end_of(struct ep_span span) {
  return span.size ? span.start + span.size : span.start;
}

#define BOUNDS(stock_name, section)                                            \
  EP_HIDDEN bound __llvm_profile_begin_##stock_name(void) {                    \
    return (section).start;                                                    \
  }                                                                            \
  EP_HIDDEN bound __llvm_profile_end_##stock_name(void) {                      \
    return end_of(section);                                                    \
  }

/// Whoever asks for the records may be about to walk their values.
EP_HIDDEN void *__llvm_profile_begin_data(void) {
  struct ep_module *module = ep_this_module();
  struct ep_call call;
  if (ep_is_counting(ep_module_peek(module)) &&
      module->image.parts[EP_VALUES].size && ep_call_begin(&call)) {
    ep_show_values(module);
    ep_call_end(&call);
  }
  return ep_os_sections().records.start;
}

EP_HIDDEN void *__llvm_profile_end_data(void) {
  return end_of(ep_os_sections().records);
}

BOUNDS(counters, ep_os_sections().counters)
BOUNDS(bitmap, ep_os_sections().bitmap)
BOUNDS(names, ep_os_sections().names)
BOUNDS(vtables, ep_os_sections().vtables)
BOUNDS(vtabnames, ep_os_sections().vtable_names)
BOUNDS(covinit, ep_os_gcov_section())
// The runtime has no pool of nodes, and no order file.
BOUNDS(vnodes, (struct ep_span){0})
EP_HIDDEN void *__llvm_profile_begin_orderfile(void) { return NULL; }

EP_HIDDEN uint64_t __llvm_profile_get_magic(void) { return EP_RAW_MAGIC; }

EP_HIDDEN uint64_t __llvm_profile_get_version(void) {
  return ep_compiled_version();
}

EP_HIDDEN size_t __llvm_profile_counter_entry_size(void) {
  return ep_counter_size(ep_compiled_version());
}

/// Defines a function that measures the range between two pointers.
#define MEASURE(stock_name, unit)                                              \
  EP_HIDDEN uint64_t __llvm_profile_get_##stock_name(const void *begin,        \
                                                     const void *end) {        \
    return ((uintptr_t)end - (uintptr_t)begin + (unit) - 1) / (unit);          \
  }

MEASURE(num_data, EP_RECORD.size)
MEASURE(data_size, 1)
MEASURE(num_counters, __llvm_profile_counter_entry_size())
MEASURE(counters_size, 1)
MEASURE(num_bitmap_bytes, 1)
MEASURE(name_size, 1)
MEASURE(num_vtable, sizeof(struct ep_vtable_record))
MEASURE(vtable_section_size, 1)

EP_HIDDEN uint8_t __llvm_profile_get_num_padding_bytes(uint64_t size) {
  return (uint8_t)(-size % 8);
}

EP_HIDDEN const void *__llvm_profile_iterate_data(const void *record) {
  return (const uint8_t *)record + EP_RECORD.size;
}

EP_HIDDEN void *__llvm_get_function_addr(const void *record) {
  return (void *)ep_load64((const uint8_t *)record + EP_RECORD.function);
}

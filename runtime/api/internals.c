// Functions that stock's runtime has for its own use, and that a few programs
// call all the same. Each works, or fails with a message that names it.

#include "../module/call.h"
#include "../module/lifetime.h"
#include "../module/requests.h"

static int refuse_call(const char *function, const char *reason) {
  struct ep_call call;
  if (ep_call_begin(&call)) {
    ep_say(
        &call.process->log,
        (struct ep_message){ep_this_module()->placement.path, function, EP_OK},
        "%s has failed: %s", function, reason);
    ep_call_end(&call);
  }
  return -1;
}

#define REFUSE(function, reason)                                               \
  EP_HIDDEN int function(void) { return refuse_call(#function, reason); }

#define USE_STOCK "link this module with stock's runtime"

REFUSE(__llvm_profile_set_num_value_sites,
       "a function's sites are fixed when it is compiled; " USE_STOCK)
REFUSE(__llvm_write_custom_profile,
       "everprof does not record code for GPUs; " USE_STOCK)
REFUSE(__llvm_orderfile_dump, "everprof writes no order files; " USE_STOCK)
REFUSE(__llvm_orderfile_write_file,
       "everprof writes no order files; " USE_STOCK)

/// In every version, the bounds of the other sections follow these two.
static ep_error export_if_own(const char *function, const void *records,
                              const void *end, struct ep_export *export) {
  struct ep_span own = ep_os_sections().records;
  if (records != own.start || (uintptr_t)end - (uintptr_t)records != own.size) {
    refuse_call(function, "it takes only all of the calling module's sections; "
                          "call it from the module that they are in");
    return EP_FOREIGN;
  }
  struct ep_call call;
  if (!ep_call_begin(&call))
    return EP_BUSY;
  ep_error error = ep_perform(EP_EXPORT, export);
  ep_call_end(&call);
  return error;
}

EP_HIDDEN uint64_t __llvm_profile_get_size_for_buffer_internal(
    const void *records, const void *end) {
  struct ep_export export = {0};
  return export_if_own(__func__, records, end, &export) ? 0 : export.size;
}

EP_HIDDEN int __llvm_profile_write_buffer_internal(char *buffer,
                                                   const void *records,
                                                   const void *end) {
  struct ep_span memory = {(uint8_t *)buffer, SIZE_MAX};
  struct ep_sink sink = ep_memory_sink(&memory);
  if (export_if_own(__func__, records, end, &(struct ep_export){.sink = &sink}))
    return -1;
  ep_os_hand_over(buffer, sink.offset);
  return 0;
}

// Each version adds sections. These are the paddings of a profile in a buffer.
#if EP_RAW_VERSION > 10
REFUSE(__llvm_profile_get_padding_sizes_for_counters,
       "everprof does not know this LLVM's form of it; use "
       "__llvm_profile_get_num_padding_bytes")
#else
#if EP_RAW_VERSION >= 9
#define SINCE_9(...) __VA_ARGS__
#else
#define SINCE_9(...)
#endif
#if EP_RAW_VERSION >= 10
#define SINCE_10(...) __VA_ARGS__
#else
#define SINCE_10(...)
#endif

// clang-format off
EP_HIDDEN int __llvm_profile_get_padding_sizes_for_counters(
    uint64_t records, uint64_t counters, SINCE_9(uint64_t bitmap,) uint64_t names,
    SINCE_10(uint64_t vtables, uint64_t vtable_names,)
    uint64_t *before_counters, uint64_t *after_counters,
    SINCE_9(uint64_t *after_bitmap,) uint64_t *after_names
    SINCE_10(, uint64_t *after_vtables, uint64_t *after_vtable_names)) {
  (void)records;
  *before_counters = 0;
  *after_counters = -counters % 8;
  *after_names = -names % 8;
  SINCE_9(*after_bitmap = -bitmap % 8;)
  SINCE_10(if (after_vtables) *after_vtables = -vtables % 8;)
  SINCE_10(if (after_vtable_names) *after_vtable_names = -vtable_names % 8;)
  return 0;
}
// clang-format on
#endif

/// What stock writes through: `count` items of `size` bytes, or zeros for null.
struct stock_piece {
  const void *bytes;
  size_t size, count;
  int is_padding;
};

struct stock_writer {
  uint32_t (*write)(struct stock_writer *, struct stock_piece *,
                    uint32_t count);
};

/// Returns the size of the build ID as a profile has it, or -1. Without a
/// writer, it only measures.
EP_HIDDEN int __llvm_write_binary_ids(struct stock_writer *writer) {
  ep_load();
  struct ep_span id = ep_this_module()->placement.build_id;
  uint64_t size = id.size;
  struct stock_piece pieces[] = {{&size, sizeof size, 1, false},
                                 {id.start, 1, size, false},
                                 {NULL, 1, -size % 8, true}};
  if (!size)
    return 0;
  if (writer && writer->write(writer, pieces, EP_LENGTH(pieces)))
    return -1;
  return (int)(sizeof size + ep_align(size, 8));
}

// What instrumented code and the runtime agree on. Raise the number in
// EP_REGISTER with any change to it.

#ifndef EVERPROF_ABI_H
#define EVERPROF_ABI_H

#ifndef EP_RAW_VERSION
#error "define EP_RAW_VERSION as INSTR_PROF_RAW_VERSION of the matching LLVM"
#endif

#include <stdint.h>

// The upper half of a profile's version says how the code was instrumented.
#define EP_KIND_IR (UINT64_C(1) << 56)
#define EP_KIND_CONTEXT_SENSITIVE (UINT64_C(1) << 57)
#define EP_KIND_DEBUG_CORRELATED (UINT64_C(1) << 59)
#define EP_KIND_BYTE_COVERAGE (UINT64_C(1) << 60)
#define EP_KIND_TEMPORAL (UINT64_C(1) << 63)

/// The upper half of the hash of each function that has hit counters.
#define EP_HIT_HASH_TAG UINT64_C(0x0e7e1175)

#define EP_PASTE_(a, b) a##b
#define EP_PASTE(a, b) EP_PASTE_(a, b)
#define EP_QUOTE_(name) #name
#define EP_QUOTE(name) EP_QUOTE_(name)

/// void EP_REGISTER(intptr_t *counter_bias, intptr_t *bitmap_bias);
///
/// Called by each module's constructor; a bias that no code uses may be null.
/// The name carries both versions, so that a missing or mismatched runtime is
/// a link error.
#define EP_REGISTER EP_PASTE(__everprof_register_abi2_raw, EP_RAW_VERSION)

// For `everprof doctor`, which cannot count on symbols: a string in the
// runtime, with the number after it; and on Windows, the section of the
// constructor.
#define EP_RAW_VERSION_STAMP "everprof runtime for raw version "
#define EP_PLUGIN_SECTION ".evpass"

/// Added to every counter and MC/DC bitmap address. The names are LLVM's, so
/// they also serve objects built with -runtime-counter-relocation.
#define EP_COUNTER_BIAS __llvm_profile_counter_bias
#define EP_BITMAP_BIAS __llvm_profile_bitmap_bias

/// With per-thread counters, code finds its bias in the table EP_THREADS. That
/// takes the place of thread-local storage, which in a library costs a call,
/// may call malloc, or else limits how many libraries can be loaded.
#define EP_THREADS __everprof_threads

enum { EP_THREAD_SLOTS = 4096 };

struct ep_threads {
  /// Where libc keeps a thread's ID, counted from the thread pointer.
  intptr_t id_offset;
  /// A thread's slot is its ID modulo EP_THREAD_SLOTS.
  uint32_t ids[EP_THREAD_SLOTS];
  intptr_t biases[EP_THREAD_SLOTS];
};

/// On Windows, `id_offset` is always this, counted from the gs segment.
enum { EP_WINDOWS_ID_OFFSET = 0x48 };

/// intptr_t EP_CLAIM_THREAD(void);
///
/// Returns the bias of a thread whose slot does not hold its ID. A loop asks
/// again for as long as its bias has EP_SHARED_LANE.
#define EP_CLAIM_THREAD __everprof_claim_thread

/// Added to the bias of a thread that must update counters atomically.
enum { EP_SHARED_LANE = 1 };

#endif

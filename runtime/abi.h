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
#define EP_REGISTER EP_PASTE(__everprof_register_abi3_raw, EP_RAW_VERSION)

// For `everprof doctor`, which cannot count on symbols: a string in the
// runtime, with the number after it; and on Windows, the section of the
// constructor. Where there are symbols, one more says that code has thread
// counters.
#define EP_RAW_VERSION_STAMP "everprof runtime for raw version "
#define EP_PLUGIN_SECTION ".evpass"
#define EP_THREAD_MARK "everprof.thread_counters"

/// Added to every counter and MC/DC bitmap address. The names are LLVM's, so
/// they also serve objects built with -runtime-counter-relocation.
#define EP_COUNTER_BIAS __llvm_profile_counter_bias
#define EP_BITMAP_BIAS __llvm_profile_bitmap_bias

/// uint64_t EP_FIND_LANE(void);
///
/// With thread counters, code asks here where its thread counts. That takes the
/// place of thread-local storage, which in a library may call malloc, or else
/// limits how many libraries can be loaded.
///
/// The result is the *half bias*: twice that, added to a counter's address,
/// leads into the lane. Doubling drops the top bit, which is EP_SHARED_LANE.
/// The result holds until the next call, which may fork, or come back on
/// another thread.
#define EP_FIND_LANE __everprof_find_lane

/// Says that other threads count in the lane too, so updates must be atomic. A
/// loop that is told so asks again in each round.
#define EP_SHARED_LANE (UINT64_C(1) << 63)

// On x86-64, code calls through these two pointers instead. The functions leave
// the half bias in r11, and keep every other register but rax and the flags.
// The second also adds 1 to the counter whose address is in r10.
#define EP_QUICK_FIND __everprof_find
#define EP_QUICK_COUNT __everprof_count

#endif

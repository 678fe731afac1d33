// Small things that every file of the runtime uses.

#ifndef EVERPROF_BASE_H
#define EVERPROF_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

_Static_assert(sizeof(void *) == 8, "everprof supports 64-bit targets only");

/// Marks a function that only other files of the runtime call. In the
/// single-object build it is static, and so cannot clash with a user's name. A
/// variable is declared likewise, and defined with EP_PRIVATE_DEFINITION.
#ifdef EP_SINGLE_OBJECT
#define EP_PRIVATE static __attribute__((unused))
#define EP_PRIVATE_DEFINITION static
#else
#define EP_PRIVATE extern
#define EP_PRIVATE_DEFINITION
#endif

/// Marks a symbol that the rest of the module uses, and no other module sees.
#define EP_HIDDEN __attribute__((visibility("hidden")))
#define EP_WEAK __attribute__((weak))
#define EP_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))

#define EP_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/// States an invariant. Builds for the tests trap if it does not hold; in all
/// others the condition is not evaluated.
#ifdef EP_ASSERTIONS
#define EP_ASSERT(condition) ((condition) ? (void)0 : __builtin_trap())
#else
#define EP_ASSERT(condition) ((void)sizeof(!(condition)))
#endif

#include "string.h"

#ifdef _WIN32
#include "windows_traits.h"
#else
#include "linux_traits.h"
#endif

enum { EP_PATH_MAX = 4096 };

struct ep_span {
  uint8_t *start;
  size_t size;
};

static inline uint64_t ep_min(uint64_t a, uint64_t b) { return a < b ? a : b; }
static inline uint64_t ep_max(uint64_t a, uint64_t b) { return a > b ? a : b; }

/// Rounds up to a multiple of `unit`, a power of two.
static inline uint64_t ep_align(uint64_t value, uint64_t unit) {
  return (value + unit - 1) & ~(unit - 1);
}

static inline uint64_t ep_load64(const void *from) {
  uint64_t value;
  memcpy(&value, from, sizeof value);
  return value;
}

static inline uint32_t ep_load32(const void *from) {
  uint32_t value;
  memcpy(&value, from, sizeof value);
  return value;
}

static inline void ep_store64(void *to, uint64_t value) {
  memcpy(to, &value, sizeof value);
}

/// One step of a 64-bit hash. File names and lane labels hold its results, so
/// it must not change.
static inline uint64_t ep_hash(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
  return (hash ^ (hash >> 29)) + 1;
}

static inline uint64_t ep_hash_bytes(uint64_t hash, const void *bytes,
                                     size_t size) {
  for (size_t i = 0; i < size; ++i)
    hash = ep_hash(hash, ((const uint8_t *)bytes)[i]);
  return hash;
}

static inline uint64_t ep_hash_string(uint64_t hash, const char *string) {
  return ep_hash_bytes(hash, string, strlen(string));
}

#endif

// Arrays that grow. Like LLVM itself, they end the process when memory runs
// out.

#ifndef EVERPROF_COMMON_LIST_H
#define EVERPROF_COMMON_LIST_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/// In place of an index.
#define EP_NONE UINT32_MAX

/// It starts as zeros, and `items` is the caller's to free.
#define EP_LIST(type)                                                          \
  struct {                                                                     \
    type *items;                                                               \
    size_t count, capacity;                                                    \
  }

/// This may move the items, so the new one must not be read from the list.
#define EP_APPEND(list, ...)                                                   \
  ((list).items = ep_make_room((list).items, (list).count, &(list).capacity,   \
                               sizeof(__typeof__(*(list).items))),             \
   (list).items[(list).count++] = (__VA_ARGS__))

/// Past the last item. Not even 0 may be added to the null of an empty list.
#define EP_END(list) ((list).count ? (list).items + (list).count : (list).items)

/// `it` points at each item in turn. The list must not grow meanwhile.
#define EP_FOR_EACH(it, list)                                                  \
  for (__typeof__(*(list).items) *(it) = (list).items; (it) != EP_END(list);   \
       ++(it))

#define EP_SORT(list, compare)                                                 \
  ep_sort((list).items, (list).count, sizeof(__typeof__(*(list).items)),       \
          compare)

/// For comparison functions: -1, 0 or 1.
#define EP_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/// A program may define this, to say so in its own way.
__attribute__((weak, visibility("hidden"))) void ep_out_of_memory(void);

static inline void *ep_check_memory(void *memory) {
  if (memory)
    return memory;
  if (ep_out_of_memory)
    ep_out_of_memory();
  abort();
}

/// Zeros; never null.
static inline void *ep_allocate(size_t count, size_t size) {
  return ep_check_memory(calloc(count ? count : 1, size));
}

/// Indexes that are all EP_NONE; never null.
static inline uint32_t *ep_nones(size_t count) {
  return (uint32_t *)memset(ep_allocate(count, sizeof(uint32_t)), 0xff,
                            count * sizeof(uint32_t));
}

/// Returns the items, with room for one more than `count`.
void *ep_make_room(void *items, size_t count, size_t *capacity, size_t size);

/// qsort must not be given the null of an empty list.
static inline void ep_sort(void *items, size_t count, size_t size,
                           int (*compare)(const void *, const void *)) {
  if (count)
    qsort(items, count, size, compare);
}

/// How many of the sorted items come before `key`.
static inline size_t
ep_lower_bound(const void *key, const void *items, size_t count, size_t size,
               int (*compare)(const void *, const void *)) {
  size_t low = 0;
  for (size_t high = count; low < high;) {
    size_t middle = low + (high - low) / 2;
    if (compare((const char *)items + middle * size, key) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

#endif

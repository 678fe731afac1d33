// A program reads its own counters and values through the records, whether
// they are recorded or not.
//
// RUN: flags="-DRAW=%raw %cflags -mllvm -enable-value-profiling %s %link"
// RUN: clang $flags -o main && silent ./main && LLVM_PROFILE_FILE=/dev/null silent ./main
// RUN: clang -DMANUAL $flags -o main && silent ./main

#include <assert.h>
#include <stdint.h>

struct node {
  uint64_t value, count;
  struct node *next;
};

/// The start of one.
struct record {
  uint64_t name, hash;
  intptr_t counters;
#if RAW >= 9
  intptr_t bitmap;
#endif
  void (*function)(void);
  struct node **values;
};

const struct record *__llvm_profile_begin_data(void);
const struct record *__llvm_profile_iterate_data(const struct record *);
void __llvm_profile_reset_counters(void);
int __llvm_profile_write_buffer(char *);

#ifdef MANUAL
int __llvm_profile_runtime;
#endif

void target(void) {}
void (*volatile pointer)(void) = target;
void caller(void) { pointer(); }

int main(void) {
  static char buffer[1 << 16];
  caller();
  __llvm_profile_reset_counters();
  caller(), caller(), caller();
  __llvm_profile_write_buffer(buffer);

  const struct record *first = __llvm_profile_begin_data();
  assert(first->function == target);
  assert(*(const uint64_t *)((const char *)first + first->counters) == 3);
  const struct node *node = *__llvm_profile_iterate_data(first)->values;
  assert(node->value == (uintptr_t)target && node->count == 3 && !node->next);
}

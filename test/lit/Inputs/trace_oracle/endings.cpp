// usage: PROGRAM return | exit N | throw N
//
// Runs the program's `run`, and ends it in its Nth allocation. With `return`, it
// prints how many there were. This file is neither instrumented nor traced.
//
// Memory comes from a fixed address and is never reused, so that code which hashes
// or compares addresses takes the same way in every build.

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <sys/mman.h>

extern "C" void run();

static long allocations, last;
static bool is_running, throws;

extern "C" void *allocate(size_t size) {
  enum { ALIGNMENT = 16 };
  static char *next = static_cast<char *>(mmap(
      reinterpret_cast<void *>(1UL << 33), 1UL << 30, PROT_READ | PROT_WRITE,
      MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE | MAP_NORESERVE, -1,
      0));
  if (is_running && ++allocations == last) {
    if (throws)
      throw std::bad_alloc();
    exit(0);
  }
  memcpy(next, &size, sizeof size);
  char *block = next + ALIGNMENT;
  next = block + (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  return block;
}

extern "C" void *reallocate(void *old, size_t size) {
  size_t old_size = old ? static_cast<size_t *>(old)[-2] : 0;
  void *block = allocate(size);
  return old ? memcpy(block, old, old_size < size ? old_size : size) : block;
}

void *operator new(size_t size) { return allocate(size); }
void operator delete(void *) noexcept {}
void operator delete(void *, size_t) noexcept {}

int main(int argc, char **argv) {
  throws = argc > 2 && !strcmp(argv[1], "throw");
  last = argc > 2 ? strtol(argv[2], nullptr, 10) : 0;
  is_running = true;
  try {
    run();
  } catch (const std::bad_alloc &) {
    return 0;
  }
  fprintf(stderr, "%ld allocations\n", allocations);
}

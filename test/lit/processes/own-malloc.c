// The program has its own, instrumented, malloc. A library's constructor calls
// it before the program's module has started. That call is counted, and the
// runtime makes none.
//
// RUN: echo 'void *malloc(unsigned long); void *volatile kept; __attribute__((constructor)) void early(void) { kept = malloc(1); }' > early.c
// RUN: clang -fPIC -shared %cflags early.c %link -o early.so
// RUN: for link in '%link' '%link-gold'; do rm -rf p && \
// RUN:   clang -O2 -fno-builtin %cflags %s ./early.so $link -o main && \
// RUN:   LLVM_PROFILE_FILE=p/all.profraw killed ./main > calls && \
// RUN:   test $(cat calls) = 1 && expect-counts early=1 allocate=$(cat calls) || exit; done

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static _Alignas(16) char heap[1 << 20];
static size_t used;
static int calls;

void *allocate(size_t size) {
  ++calls;
  used += (size + 15) & ~(size_t)15;
  return heap + used - ((size + 15) & ~(size_t)15);
}

void *malloc(size_t size) { return allocate(size); }
void *calloc(size_t count, size_t size) { return allocate(count * size); }
void free(void *block) {}
void *realloc(void *block, size_t size) {
  return block ? memmove(allocate(size), block, size) : allocate(size);
}

int main(void) {
  char line[16];
  if (write(1, line, (size_t)snprintf(line, sizeof line, "%d\n", calls)) > 0)
    raise(SIGKILL);
}

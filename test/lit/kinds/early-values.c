// An indirect call made before the module has started is recorded too.
//
// RUN: clang -O2 %cflags-pgo %s %link -o main
// RUN: killed ./main && values p/* | grep -x 'call 0.0 target 4'

#include <signal.h>

static volatile int sink;

__attribute__((noinline)) void target(void) { sink = 1; }
__attribute__((noinline)) void call(void (*callee)(void)) { callee(); }

static void (*volatile pointer)(void) = target;

static void early(void) {
  call(pointer);
  call(pointer);
  call(pointer);
}

__attribute__((used,
               section(".preinit_array"))) static void (*entry)(void) = early;

int main(void) {
  call(pointer);
  raise(SIGKILL);
}

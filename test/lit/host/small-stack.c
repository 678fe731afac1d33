// A thread claims a lane in the middle of a function, on whatever stack it has.
// That takes no more than docs/how-it-works.md says.
//
// RUN: make-libs a -DEARN_LANE %cflags %link
// RUN: clang %s -o main && silent ./main && expect-counts a=1
// RUN: test $(lanes p/*) = 2

#include <dlfcn.h>
#include <string.h>
#include <ucontext.h>

enum { MOST_BYTES = 1024, UNTOUCHED = 0xa5 };

int main(void) {
  static unsigned char stack[1 << 16];
  memset(stack, UNTOUCHED, sizeof stack);
  ucontext_t caller, fiber;
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  fiber.uc_link = &caller;
  makecontext(&fiber, (void (*)(void))dlsym(dlopen("./a.so", RTLD_LAZY), "a"),
              0);
  swapcontext(&caller, &fiber);
  size_t unused = 0;
  while (stack[unused] == UNTOUCHED)
    ++unused;
  return sizeof stack - unused > MOST_BYTES;
}

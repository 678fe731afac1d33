// Calls a function on another stack. The frame pointer leads debuggers back.

#include "linux.h"
#include "valgrind.h"

#if defined(__x86_64__)
#define SWITCH_AND_CALL                                                        \
  "push %rbp; .cfi_def_cfa_offset 16; .cfi_offset %rbp, -16\n"                 \
  "mov %rsp, %rbp; .cfi_def_cfa_register %rbp\n"                               \
  "mov %rdx, %rsp; call *%rsi\n"                                               \
  "leave; .cfi_def_cfa %rsp, 8\n"
#elif defined(__aarch64__)
#define SWITCH_AND_CALL                                                        \
  "stp x29, x30, [sp, -16]!; .cfi_def_cfa_offset 16\n"                         \
  ".cfi_offset x29, -16; .cfi_offset x30, -8\n"                                \
  "mov x29, sp; .cfi_def_cfa_register x29\n"                                   \
  "mov sp, x2; blr x1; mov sp, x29\n"                                          \
  "ldp x29, x30, [sp], 16; .cfi_def_cfa sp, 0\n"
#endif

#ifdef SWITCH_AND_CALL
// The symbol is local.
EP_HIDDEN void ep_switch_and_call(void *argument, void (*function)(void *),
                                  void *top);
__asm__(".pushsection .text\n"
        ".balign 4\n"
        ".type ep_switch_and_call, %function\n"
        "ep_switch_and_call: .cfi_startproc\n" SWITCH_AND_CALL "ret\n"
        ".cfi_endproc\n"
        ".size ep_switch_and_call, . - ep_switch_and_call\n"
        ".popsection");
#else
#define ep_switch_and_call(argument, function, top) (function)(argument)
#endif

void ep_os_call_on_stack(struct ep_span stack, void (*function)(void *),
                         void *argument) {
  uint8_t *top = stack.start + stack.size - 16;
  uintptr_t number = ep_tell_valgrind(EP_ADD_STACK, (uintptr_t)stack.start,
                                      (uintptr_t)top + 15);
  ep_switch_and_call(argument, function, top);
  ep_tell_valgrind(EP_REMOVE_STACK, number, 0);
}
